import csv
import json

import lxml.html
import pytest

from sknlpsim.cli import main

ROWS = """Product,Stars,Text
kettle,1,The lid is awful. Too expensive.
kettle,2,I don&#39;t like the price.
kettle,5,The lid is great.
lamp,5,Great price.
"""


@pytest.fixture
def themes(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, rows=ROWS, status=0):
        (tmp_path / "r.csv").write_text(rows, "utf-8")
        assert main(["themes", "r.csv", *arguments]) == status
        return capsys.readouterr()

    return run


def test_the_table_is_ranked_by_complaints(themes):
    lines = themes().out.splitlines()
    assert lines[:3] == ["4 reviews", "", "Theme  Reviews  Praise  Complaints  Words"]
    rows = [line.split()[:4] for line in lines[3:] if line[0] != " "]
    assert rows == [["price", "3", "1", "2"], ["lid", "2", "1", "1"]]
    assert "    - I don't like the price. [r.csv:3]" in lines


def test_json_has_a_table_for_each_group(themes):
    kettle, lamp = json.loads(themes("--group-by", "product", "--json").out)
    assert (kettle["group"], len(kettle["themes"])) == ("kettle", 2)
    quote = {"side": "positive", "text": "Great price.", "source": "r.csv:5"}
    assert lamp["themes"] == [
        {"theme": "price", "words": ["price"], "reviews": 1, "praise": 1}
        | {"complaints": 0, "quotes": [quote | {"start": 0, "end": 12}]}
    ]


def test_themes_are_named_in_a_list_or_a_file(themes, tmp_path):
    (tmp_path / "own.json").write_text('{"cover": ["lid"]}', "utf-8-sig")
    for given, expected in [
        ("noise, lid", {"lid": 2, "noise": 0}),
        ("own.json", {"cover": 2}),
    ]:
        found = json.loads(themes("--themes", given, "--json").out)
        assert {row["theme"]: row["reviews"] for row in found} == expected
    found = json.loads(themes("--ignore", "kettle,lid", "--json").out)
    assert [row["theme"] for row in found] == ["price"]


def test_users_text_stays_text(themes):
    rows = 'product,text\n<i>x</i>,"=1+1 is the awful price <script>x()</script>"\n'
    page = lxml.html.fromstring(
        themes("--html", "--group-by", "product", rows=rows).out
    )
    assert page.findtext(".//h2") == "<i>x</i>"
    assert "<script>x" in page.findtext(".//q")
    assert not page.xpath("//script | //link | //img")
    [row] = csv.DictReader(themes("--csv", rows=rows).out[1:].splitlines())
    assert row["complaint_quote"].startswith("'=1+1")


def test_no_theme_is_an_empty_table_with_a_reason(themes):
    output = themes("--json", rows="text\nLove it!\n")
    assert json.loads(output.out) == []
    assert "Found no theme" in output.err


def test_a_group_without_a_theme_is_named(themes):
    rows = "product,text\na,Love it!\nb,Bad price.\n"
    assert (
        "the table for 'a' is empty" in themes("--group-by", "product", rows=rows).err
    )


def test_one_group_that_cannot_be_judged_does_not_stop_the_others(themes):
    rows = "product,lang,text\na,pl,Bateria jest okropna.\nb,en,Bad price.\n"
    output = themes("--group-by", "product", rows=rows)
    assert "left out 'a'" in output.err
    assert "== b" in output.out
    assert "2 reviews, of which 1 could not be judged" in themes(rows=rows).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            ["--group-by", "shop"],
            "no \"shop\"; its other columns are 'Product', 'Stars'",
        ),
        (["--n-themes", "0"], "--n-themes must be at least 1"),
        (["--themes", "r.json"], "r.json"),
        (["--themes", ","], "themes is empty"),
    ],
)
def test_a_wrong_option_is_one_line(themes, arguments, message):
    assert message in themes(*arguments, status=1).err


def test_the_sample_shows_each_product(capsys):
    assert main(["themes", "--sample", "--group-by", "product", "--json"]) == 0
    kettle, headphones = json.loads(capsys.readouterr().out)
    assert {"lid", "leaks"} <= {row["theme"] for row in kettle["themes"][:4]}
    assert {"battery", "connectivity"} <= {
        row["theme"] for row in headphones["themes"][:4]
    }


def test_a_rating_without_words_is_counted_as_blank_in_its_group(themes):
    out, err = themes("--group-by", "product", rows=ROWS + "lamp,4,\nlamp,3, \n")
    assert "== lamp\n1 review; not counted: 2 blank\n" in out
    assert not err


def test_a_group_is_one_however_its_accents_are_encoded(themes):
    rows = "product,text\ncaf\xe9,Great price.\ncafe\u0301,Too expensive.\n"
    [group] = json.loads(themes("--group-by", "product", "--json", rows=rows).out)
    assert group["themes"][0]["reviews"] == 2


def sheet(output):
    return [*csv.DictReader(output.out[1:].splitlines(keepends=True))]


def test_a_corrected_sheet_of_mentions_comes_back_as_labels(themes):
    rows = ROWS + "lamp,1,- Daylight robbery; awful.\nlamp,3,N/A\n"
    printed = themes("--mentions", "--group-by", "product", rows=rows)
    assert [(row["id"], row["theme"], row["side"]) for row in sheet(printed)][-3:] == [
        ("r.csv:5", "price", "positive"),
        ("r.csv:6", "", ""),
        ("r.csv:7", "", "blank"),
    ]
    corrected = printed.out.replace("r.csv:6,,", "r.csv:6,Price,").replace(
        "r.csv:3,price", "r.csv:3,"
    )
    options = "--labels-column", "theme", "--group-by", "product", "--json"
    kettle, lamp = json.loads(themes(*options, rows=corrected).out)
    assert {row["theme"]: row["reviews"] for row in kettle["themes"]} == {
        "lid": 2,
        "price": 1,
    }
    assert [(row["theme"], row["reviews"]) for row in lamp["themes"]] == [("price", 2)]
    assert (kettle["review_counts"]["counted"], lamp["review_counts"]["blank"]) == (
        3,
        1,
    )


def test_an_empty_label_of_ones_own_table_is_not_read(themes):
    rows = "text,tags\nBad price.,\nThe price of fame.,none\nRobbery.,price; crime\n"
    found = sheet(themes("--labels-column", "tags", "--mentions", rows=rows))
    assert sorted(row["theme"] for row in found) == ["", "crime", "price", "price"]


def test_every_output_says_what_could_not_be_judged(themes):
    rows = "product,lang,text\n" + "a,en,Great price.\n" * 3 + "b,sv,Dålig hiss.\n" * 4
    assert sheet(themes("--csv", rows=rows))[0]["total_unjudged"] == "4"
    assert (
        json.loads(themes("--json", rows=rows).out)[0]["review_counts"]["unjudged"] == 4
    )
    assert sheet(themes("--mentions", rows=rows))[-1]["side"] == "unjudged"
    grouped = sheet(themes("--csv", "--group-by", "product", rows=rows))
    assert [(row["group"], row["total_unjudged"]) for row in grouped] == [
        ("a", "0"),
        ("b", "4"),
    ]
    page = lxml.html.fromstring(
        themes("--html", "--group-by", "product", rows=rows).out
    )
    links = page.xpath("//nav//a")
    assert [link.text_content() for link in links] == ["b", "a"]
    assert (
        "4 could not be judged"
        in page.get_element_by_id(links[0].get("href")[1:]).text_content()
    )


def test_a_survey_has_a_question_titles_and_words_of_its_own(themes, tmp_path):
    (tmp_path / "words").mkdir()
    (tmp_path / "words" / "en.txt").write_text("[0.8]\nzorby")
    rows = "title,text\nBetter pay,\n,The pay is zorby.\n"
    options = "--question", "What should we improve?", "--lexicon", "words"
    found = sheet(themes(*options, "--themes", "pay", "--mentions", rows=rows))
    assert [row["side"] for row in found] == ["negative", "positive"]
