import json
import pickle

import pytest

from sknlpsim.cli import _cluster, main
from sknlpsim.datasets import load_news

NEWS = load_news().data


@pytest.fixture
def day(tmp_path, capsys):
    """Run on one day's articles, and return the printed stories."""

    def run(date, articles, *options, status=0):
        path = tmp_path / "day.jsonl"
        path.write_text("\n".join(json.dumps({**a, "date": date}) for a in articles))
        arguments = ["cluster", str(path), "--json", "--state", str(tmp_path / "state")]
        assert main([*arguments, *options]) == status
        out, err = capsys.readouterr()
        return err if status or err else json.loads(out)

    return run


def summary(stories):
    return [(s["story"], s["size"], len(s["documents"])) for s in stories]


def test_stories_and_options_carry_over(day):
    day("2024-03-01", NEWS[:4] + NEWS[6:10], "--window", "7", "--time-scale", "none")
    second = day("2024-03-02", NEWS[10:15] + NEWS[:1])
    assert summary(second) == [(1, 6, 2), (0, 5, 1), (2, 3, 3)]
    assert second[1]["documents"][0]["duplicate_of"] == NEWS[0]["id"]
    assert second[1]["central"] in [item["id"] for item in NEWS[:4]]
    assert second[0]["first_date"] == "2024-03-01T00:00:00Z"
    assert summary(day("2024-03-20", NEWS[4:5])) == [(3, 1, 1)]


def test_a_run_that_dies_leaves_the_state_as_it_was(day, tmp_path, monkeypatch):
    day("2024-03-01", NEWS[:12])
    before = (tmp_path / "state").read_bytes()

    def fail(*arguments):
        raise OSError("No space left on device")

    for owner, name in [(pickle, "dump"), (_cluster, "show_stories")]:
        with monkeypatch.context() as patch:
            patch.setattr(owner, name, fail)
            assert "No space" in day("2024-03-02", NEWS[12:18], status=1)
        assert (tmp_path / "state").read_bytes() == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["day.jsonl", "state"]


@pytest.mark.parametrize(
    "data", [b"my notes", pickle.dumps([1]), pickle.dumps({})[:-2]]
)
def test_another_file_is_refused_and_left_alone(day, tmp_path, data):
    (tmp_path / "state").write_bytes(data)
    assert "is no state" in day("2024-03-01", NEWS[:2], status=1)
    assert (tmp_path / "state").read_bytes() == data


def test_a_bad_date_is_named_by_its_article(day):
    assert f"{NEWS[0]['id']}: date is 'soon'" in day("soon", NEWS[:1])


def test_titles_are_read(day):
    titled = [{"title": item["text"].partition("\n")[0]} for item in NEWS[:1]]
    [story] = day("2024-03-01", titled)
    assert story["headline"] == story["documents"][0]["title"] == titled[0]["title"]
