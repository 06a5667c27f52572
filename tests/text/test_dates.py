from datetime import UTC, date, datetime, timedelta, timezone
from email.utils import format_datetime

import numpy as np
import pandas as pd
import pytest
from babel.dates import format_date

from sknlpsim.text import Document, read_dates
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
        ([2024], "neither a date nor a string"),
    ],
)
def test_unreadable_dates_get_one_warning_with_the_first_row(value, cause):
    with pytest.warns(UserWarning, match=rf"dates\[1\].*{cause}.*1 more") as caught:
        assert days(*["2024-03-02", value] * 2) == ["2024-03-02", "NaT"] * 2
    assert len(caught) == 1


def test_a_column_that_mostly_cannot_be_read_is_refused():
    with pytest.raises(ValueError, match=r"dates\[1\] is 'soon'.*most other"):
        days("2024-03-02", "soon", "later")


@pytest.mark.parametrize(
    "value",
    [1715679000000, 1715679000, "1715679000", 1715679e3, 45426, "45426.4", 20240514],
)
def test_a_number_as_a_date(value):
    assert days(value) == ["2024-05-14"]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["04. 03. 2024", "14. 03. 2024"], ["2024-03-04", "2024-03-14"]),
        (
            ["24/03/01", "24/03/02", "24/03/15"],
            ["2024-03-01", "2024-03-02", "2024-03-15"],
        ),
        (["01/03/24", "15/03/24"], ["2024-03-01", "2024-03-15"]),
    ],
)
def test_a_column_settles_its_order(values, expected):
    assert days(*values) == expected


def test_a_year_that_may_be_a_day_is_reported():
    with pytest.warns(UserWarning, match="the year or the day"):
        assert days("24/03/01") == ["NaT"]


def read(texts, lang):
    return read_dates([Document("", date=text, lang=lang) for text in texts])[
        0
    ].tolist()


@pytest.mark.parametrize(
    ("text", "lang", "expected"),
    [
        ("Sat Mar 02 2024 10:00:00 GMT+0900", "ja", datetime(2024, 3, 2, 1)),
        ("2024-03-02 10:00 JST", "fr", datetime(2024, 3, 2, 1)),
        ("2024-03-02 10:00 IST", "en", datetime(2024, 3, 2, 4, 30)),
        ("mar. 14 mai 2024, 09:30", "fr", datetime(2024, 5, 14, 9, 30)),
        ("14 de mayo de 2024", "es", datetime(2024, 5, 14)),
        ("14. Mai 2024", "de", datetime(2024, 5, 14)),
    ],
)
def test_zones_and_languages(text, lang, expected):
    assert read([text], lang) == [expected]


def moments(seed):
    seconds = np.random.default_rng(seed).integers(1.68e9, 1.73e9, 12).tolist()
    return [datetime.fromtimestamp(second, UTC) for second in seconds]


@pytest.mark.parametrize(
    "write",
    [
        str,
        datetime.isoformat,
        datetime.timestamp,
        format_datetime,
        lambda moment: moment.astimezone(UTC).ctime(),
        lambda moment: f"{moment:%a %b %d %Y %H:%M:%S GMT%z} (Local Standard Time)",
        lambda moment: f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%S}.000Z",
        lambda moment: f"{moment.astimezone(UTC):%m/%d/%Y, %I:%M:%S %p}",
        lambda moment: f"{moment:%d/%m/%Y %H:%M:%S %z}",
    ],
)
@pytest.mark.parametrize("hours", [0, 9, -3.5])
def test_what_python_and_javascript_print_is_read_back(write, hours):
    zone, expected = timezone(timedelta(hours=hours)), moments(0)
    found = read([write(moment.astimezone(zone)) for moment in expected], "en")
    assert found == [moment.replace(tzinfo=None) for moment in expected]


LOCALES = "ar bg cs da de el en en_GB es fi fr he hi hu id it ja ko nl no pl pt ro ru"
LOCALES += " sv tr uk vi zh fa sr sr_Latn th"


@pytest.mark.parametrize("locale", LOCALES.split())
@pytest.mark.parametrize("style", ["short", "medium", "long", "full"])
def test_what_a_locale_prints_is_read_back(locale, style):
    expected = [moment.date() for moment in moments(1)]
    found = read([format_date(day, style, locale) for day in expected], locale[:2])
    assert [moment and moment.date() for moment in found] == expected


@pytest.mark.parametrize(
    "value",
    [
        *["Thu, 01 Jan 1970 00:00:00 GMT", "Wed, 31 Dec 1969 19:00:00 -0500"],
        *["1970-01-01T01:00:00", "01/01/1970", "January 1, 1970", "1899-12-30"],
        *["0001-01-01T00:00:00Z", "1/1/0001 12:00:00 AM", "0001-01-01T00:00:00+01:00"],
        *["Mon, 01 Jan 0001 00:00:00 +0000", "Mon, 30 Nov -0001 00:00:00 +0000"],
        *["9999-12-31T23:59:59Z", "31.12.9999", "30.12.1899", "1900-01-01"],
        *["0000-00-00", "0000-00-00 00:00:00", "00000000", "0", 0, 0.0, -1],
        *[date.min, datetime.max, pd.Timestamp(0), np.datetime64("0001-01-01")],
    ],
    ids=repr,
)
def test_a_placeholder_is_no_date_and_no_warning(value):
    assert days(*[value] * 3, "2024-03-02") == ["NaT"] * 3 + ["2024-03-02"]


@pytest.mark.parametrize(
    ("text", "lang", "expected"),
    [
        ("4 มีนาคม 2567", "th", "2024-03-04"),
        ("๔ มีนาคม ๒๕๖๗", "th", "2024-03-04"),
        ("วันจันทร์ที่ 4 มีนาคม พ.ศ. 2567 เวลา 10:15 น.", "th", "2024-03-04 10:15"),
        ("4 มี.ค. 67", "th", "2024-03-04"),
        ("4 มี.ค. 2024", "th", "2024-03-04"),
        ("04/03/2567", "th", "2024-03-04"),
        ("4/3/67", "th", "2024-03-04"),
        ("2567-02-29", "th", "2024-02-29"),
        ("2567-03-04T10:00:00+07:00", "th", "2024-03-04 03:00"),
        ("Mon, 04 Mar 2567 10:00:00 +0700", "th", "2024-03-04 03:00"),
        (date(2567, 3, 4), "th", "2024-03-04"),
        ("2567-03-04", "en", "2567-03-04"),
        ("1402/12/12", "fa", "2024-03-02"),
        ("۱۴۰۲/۱۲/۱۲ - ۱۰:۱۵", "fa", "2024-03-02 10:15"),
        ("شنبه ۱۲ اسفند ۱۴۰۲ ساعت ۱۰:۱۵", "fa", "2024-03-02 10:15"),
        ("۱ فروردين ماه ۱۴۰۳", "fa", "2024-03-20"),
        ("1403-02-31", "fa", "2024-05-20"),
        ("1403/12/30", "fa", "2025-03-20"),
        ("۱۲ حوت ۱۴۰۲", "fa", "2024-03-02"),
        ("۲ مارس ۲۰۲۴", "fa", "2024-03-02"),
        ("1 رمضان 1445 هـ", "ar", "2024-03-11"),
        ("١٠ ذو الحجة ١٤٤٥", "ar", "2024-06-16"),
        ("1445/10/01", "ar", "2024-04-10"),
        ("الاثنين 1 رمضان 1445هـ - 11 مارس 2024", "ar", "2024-03-11"),
        ("令和6年3月4日", "ja", "2024-03-04"),
        ("令和元年５月１日", "ja", "2019-05-01"),
        ("平成31年4月30日 10:15", "ja", "2019-04-30 10:15"),
        ("中華民國113年3月4日", "zh", "2024-03-04"),
        ("113年3月4日 10:15", "zh", "2024-03-04 10:15"),
        ("113/03/04", "zh", "2024-03-04"),
        ("Sat Mar 02 10:15:30 +0000 2024", "en", "2024-03-02 10:15:30"),
        ("Sat Mar 02 10:15:30 -0500 2024", "de", "2024-03-02 15:15:30"),
        ("Sat Mar  2 10:15:30 CET 2024", "en", "2024-03-02 09:15:30"),
        ("Sat, 2 Mar 2024 10:15 -0000", "en", "2024-03-02 10:15"),
        ("2024-03-02 10:15:30.0001 CET", "en", "2024-03-02 09:15:30"),
        ("14. maj 2024.", "sr", "2024-05-14"),
        ("14. мај 2024.", "sr", "2024-05-14"),
        ("utorak, 14. maj 2024. 10:15", "sr", "2024-05-14 10:15"),
        ("3. avgust 2024.", "sh", "2024-08-03"),
        ("14. svibnja 2024.", "hr", "2024-05-14"),
        ("14. мај 2024.", "bs", "2024-05-14"),
    ],
)
def test_other_calendars_scripts_and_orders(text, lang, expected):
    assert read([text], lang) == [datetime.fromisoformat(expected)]


def test_a_day_that_its_calendar_lacks_is_reported():
    with pytest.warns(UserWarning, match="no date in the calendar"):
        assert read(["1402/12/30"], "fa") == [None]
