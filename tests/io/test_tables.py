"""Tables give back the cells that were written, as their owner sees them."""

import csv

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import CoveredTableCell, Table, TableCell, TableColumn, TableRow
from odf.text import P
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from sknlpsim.io import read_documents
from sknlpsim.text import read_dates

PARTS = [
    "Good",
    " ",
    '"',
    '""',
    ",",
    ";",
    "\t",
    "|",
    "\n",
    "'",
    "\\",
    "é",
    "text",
    "13",
]


def with_csv(path, table, separator):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(
            [table, *zip(*table.values(), strict=True)]
        )


WRITERS = {
    "csv": with_csv,
    "pandas": lambda path, t, sep: pd.DataFrame(t).to_csv(path, sep=sep, index=False),
    "polars": lambda path, t, sep: pl.DataFrame(t).write_csv(path, separator=sep),
}


def random_table(seed, n_plain):
    """Plain rows, as many as any sample would read, and then awkward ones."""
    rng = np.random.default_rng(seed)
    names = rng.permutation(["text", "a", "b"][: 1 + seed % 3]).tolist()
    return {
        name: ["Fine"] * n_plain
        + [f"{''.join(rng.choice(PARTS, rng.integers(6)))}x" for _ in range(30)]
        for name in names
    }


def assert_reads(path, table):
    others = [name for name in table if name != "text"]
    documents = read_documents(path, columns=others)
    found = {name: [d.columns[name] for d in documents] for name in others}
    assert found | {"text": [d.text for d in documents]} == table


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("seed", range(6))
def test_random_delimited_tables(tmp_path, writer, separator, seed):
    table = random_table(seed, 1500 * (seed % 2))
    path = tmp_path / ("a.tsv" if separator == "\t" else "a.csv")
    WRITERS[writer](path, table, separator)
    assert_reads(path, table)


@pytest.mark.parametrize("seed", range(3))
def test_random_workbooks(tmp_path, seed):
    table = random_table(seed, 200)
    pd.DataFrame(table).to_excel(tmp_path / "a.xlsx", index=False, engine="openpyxl")
    assert_reads(tmp_path / "a.xlsx", table)


@pytest.fixture
def read(tmp_path):
    def call(name, data, **options):
        (tmp_path / name).write_text(data, "utf-8")
        return read_documents(tmp_path / name, **options)

    return call


@pytest.mark.parametrize(
    ("name", "data", "texts"),
    [
        ("a.tsv", "text\tn\n" + '"One.\nTwo."\t1\n' * 500, ["One.\nTwo."] * 500),
        ("a.tsv", "price, usd\ttext\n1,5\tGood\n", ["Good"]),
        ("a.csv", "Preis, netto;text\n1,5;Gut\n", ["Gut"]),
        ("a.tsv", 'text\n"Great\nBad\n', ['"Great', "Bad"]),
        ("a.csv", "My reviews\ntext\nGood\n", ["Good"]),
    ],
    ids=["lines", "tsv header", "csv header", "open quote", "title"],
)
def test_the_texts_of_a_table(read, name, data, texts):
    assert [document.text for document in read(name, data)] == texts


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.tsv", 'text\n"Great\nBad\nIt is 13"\n', "a.tsv:2: the quote here"),
        ("a.csv", "type,said\nText,Bad\nVideo,Good\n", "columns are 'type', 'said'"),
        ("a.csv", "content,body\na,b\n", "'content' and 'body' may both be the text"),
        ("a.csv", f"title,story\nA,{'word ' * 30}\n", "'story' holds prose"),
    ],
    ids=["quote", "header", "two names", "body"],
)
def test_a_table_in_doubt_is_refused(read, name, data, message):
    with pytest.raises(ValueError, match=message):
        read(name, data)


def test_usual_names_are_taken_and_stated(read):
    with pytest.warns(UserWarning, match="'content' as the text and 'published' as"):
        [article] = read("a.csv", "Title,Content,Published\nA,B,2024-03-01\n")
    assert (article.title, article.text, article.date) == ("A", "B", "2024-03-01")


def test_binary_strings_in_parquet_are_text(tmp_path):
    pl.DataFrame({"text": ["Café".encode()]}).write_parquet(tmp_path / "a.parquet")
    assert read_documents(tmp_path / "a.parquet")[0].text == "Café"


# The kettle's cell is merged down over three rows, of which the second is hidden.
ROWS = [["product", "text"], ["Kettle", "One"], [None, "Secret"], [None, "Two"]]


def write_xlsx(path):
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.active.merge_cells("A2:A4")
    book.active.row_dimensions[3].hidden = True
    book.save(path)


def write_xls(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet")
    sheet.write(0, 0, "product")
    sheet.write_merge(1, 3, 0, 0, "Kettle")
    for index, row in enumerate(ROWS):
        sheet.write(index, 1, row[1])
    sheet.row(2).hidden = True
    book.save(path)


def write_ods(path):
    book, table = OpenDocumentSpreadsheet(), Table(name="Sheet")
    for values in ROWS:
        row = TableRow(visibility="collapse" if "Secret" in values else "visible")
        for value in values:
            cell = CoveredTableCell()
            if value:
                n_rows = 3 if value == "Kettle" else 1
                cell = TableCell(valuetype="string", numberrowsspanned=n_rows)
                cell.addElement(P(text=value))
            row.addElement(cell)
        table.addElement(row)
    book.spreadsheet.addElement(table)
    book.save(path)


@pytest.mark.parametrize("write", [write_xlsx, write_xls, write_ods])
def test_a_sheet_is_read_as_it_is_shown(tmp_path, write):
    path = tmp_path / write.__name__.replace("_", ".")
    write(path)
    with pytest.warns(UserWarning, match="left out 1 hidden row"):
        documents = read_documents(path, columns=["product"])
    found = [(d.columns["product"], d.text) for d in documents]
    assert found == [("Kettle", "One"), ("Kettle", "Two")]


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    book.active.append(["text", "date"])
    book.active.append(["Shown", 43964])
    return book


def test_a_hidden_sheet_is_left_out(tmp_path, book):
    book.copy_worksheet(book.active).sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    with pytest.warns(UserWarning, match="left out 1 hidden sheet"):
        assert len(read_documents(tmp_path / "a.xlsx")) == 1


def test_a_serial_date_counts_from_the_workbooks_epoch(tmp_path, book):
    book.epoch = CALENDAR_MAC_1904
    book.save(tmp_path / "a.xlsx")
    dates, _ = read_dates(read_documents(tmp_path / "a.xlsx"))
    assert dates[0] == np.datetime64("1904-01-01") + np.timedelta64(43964, "D")


def test_a_stray_cell_far_away_is_refused_unread(tmp_path, book):
    book.active["Z1048576"] = "x"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(ValueError, match=r"row 1,048,576.*stray cells"):
        read_documents(tmp_path / "a.xlsx")


RECORDS = '[{"text": "One."}, {"text": "Two."}]'


@pytest.mark.parametrize(
    ("data", "column"),
    [
        (f'{{"status": "ok", "articles": {RECORDS}}}', None),
        (f'{{"title": "Feed", "articles": {RECORDS}, "tags": ["a"]}}', None),
        (f'{{"data": {{"items": {RECORDS}}}, "errors": []}}', None),
        ('{"hits": [{"text": "One."}]}\n{"hits": [{"text": "Two."}]}', None),
        (f'{{"old": [{{"text": "No."}}], "new": {RECORDS}}}', "new.text"),
    ],
)
def test_wrapped_records_are_found(read, data, column):
    assert [d.text for d in read("a.json", data, text_column=column)] == [
        "One.",
        "Two.",
    ]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.json", f'{{"old": {RECORDS}, "new": {RECORDS}}}', "'old' and 'new' may"),
        (
            "a.json",
            '{"text": "Hi", "re": [{"text": "It is shut."}]}',
            "'text' may.*'re'",
        ),
        ("a.json", '{"title": "Storm", "paragraphs": ["It is shut."]}', "'paragraphs'"),
        ("a.csv", "title,正文\n风暴,港口因风暴关闭。\n", "'正文' holds prose"),
        ("a.csv", "Comment,Comment\nGood,Bad\n", "1 and 2 are both called 'Comment'"),
    ],
)
def test_no_body_is_dropped(read, name, data, message):
    with pytest.raises(ValueError, match=message):
        read(name, data)


def test_named_paragraphs_are_one_text(read):
    data = '{"title": "Storm", "paragraphs": ["One.", "Two."]}'
    assert read("a.json", data, text_column="paragraphs")[0].text == "One.\n\nTwo."


def test_two_other_columns_of_one_name_are_both_kept(read):
    [row] = read("a.csv", "text,Note,Note\nGood,a,b\n", columns=True)
    assert row.columns == {"Note": "a", "Note (2)": "b"}


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-8"])
def test_a_byte_order_mark_names_the_encoding(tmp_path, encoding):
    (tmp_path / "a.tsv").write_bytes("\ufefftext\tn\r\nCafé\t1\r\n".encode(encoding))
    assert [d.text for d in read_documents(tmp_path / "a.tsv")] == ["Café"]


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_a_hidden_column_is_left_out(tmp_path, suffix):
    rows, path = (
        [["email", "text"], ["ann@example.org", "Good"]],
        tmp_path / f"a.{suffix}",
    )
    if suffix == "xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.active.column_dimensions["A"].hidden = True
    elif suffix == "xls":
        sheet = (book := xlwt.Workbook()).add_sheet("Sheet")
        for (row, column), value in np.ndenumerate(rows):
            sheet.write(row, column, str(value))
        sheet.col(0).hidden = True
    else:
        book, table = OpenDocumentSpreadsheet(), Table(name="Sheet")
        table.addElement(TableColumn(visibility="collapse"))
        for values in rows:
            table.addElement(row := TableRow())
            for value in values:
                row.addElement(cell := TableCell(valuetype="string"))
                cell.addElement(P(text=value))
        book.spreadsheet.addElement(table)
    book.save(path)
    with pytest.warns(UserWarning, match="left out 1 hidden column"):
        [document] = read_documents(path, columns=True)
    assert (document.text, document.columns) == ("Good", {})


@pytest.mark.parametrize("table", ["text\nIt leaks.", "text,n\nIt leaks.,1"])
@pytest.mark.parametrize("above", ["```csv", "Here it is:\n\n```"])
def test_a_code_fence_around_a_table_is_no_row(tmp_path, above, table):
    (path := tmp_path / "a.csv").write_text(f"{above}\n\n{table}\n```\n\n")
    assert [row.text for row in read_documents(path, keep_blank=True)] == ["It leaks."]
    path.write_text(f"{above}\n\n{table}\n```\nEnjoy!\n")
    with pytest.raises(ValueError, match=r"a\.csv:\d: the table may end at this code"):
        read_documents(path)
