from datetime import UTC, date, datetime, timedelta, timezone

import numpy as np
import pandas as pd
import pytest

from sknlpsim.text._dates import parse_dates


def days(*values, day_first=None):
    dates, _ = parse_dates(values, "dates[{}]".format, day_first)
    return dates.astype("datetime64[D]").astype(str).tolist()


@pytest.mark.parametrize(
    "value",
    [
        date(2024, 3, 2),
        datetime(2024, 3, 2, 23, 59, tzinfo=UTC),
        datetime(2024, 3, 3, 1, tzinfo=timezone(timedelta(hours=5))),
        np.datetime64("2024-03-02T10:00:00.123456789"),
        pd.Timestamp("2024-03-02 10:00", tz="Europe/Oslo"),
        *["2024-03-02", " 2024-03-02 10:00 ", "2024-03-02T10:00:00Z", "2024/03/02"],
        *["Sat, 02 Mar 2024 10:00:00 GMT", "Fri, 01 Mar 2024 22:00:00 EST"],
        *["2 March 2024", "March 2, 2024", "2nd Mar 2024", "02-Mar-24", "2.3.2024"],
    ],
    ids=str,
)
def test_a_date_as_feeds_and_spreadsheets_write_it(value):
    assert days(value) == ["2024-03-02"]


def test_a_missing_date_is_no_error():
    missing = None, "", " ", np.nan, pd.NaT, pd.NA, np.datetime64("NaT", "s")
    assert days(*missing) == ["NaT"] * 7


def test_another_row_settles_the_order_of_day_and_month():
    assert days("03/04/2024", "25/04/2024") == ["2024-04-03", "2024-04-25"]
    assert days("03/04/2024", "4/25/2024 9:30") == ["2024-03-04", "2024-04-25"]
    assert days("03/04/2024", day_first=True) == ["2024-04-03"]


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("03/04/2024", "day or the month"),
        *[
            (text, "no date")
            for text in ("soon", "March 2024", "2 March", "2024-02-31")
        ],
        (45353, "neither a date nor a string"),
    ],
)
def test_unreadable_dates_get_one_warning_with_the_first_row(value, cause):
    with pytest.warns(UserWarning, match=rf"dates\[1\].*{cause}.*1 more") as caught:
        assert days("2024-03-02", value, value) == ["2024-03-02", "NaT", "NaT"]
    assert len(caught) == 1
