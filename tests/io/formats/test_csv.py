"""Read CSV and TSV as people save them."""

import csv

import pytest

from tests.io.samples import Plain, file, load
from tests.support import fails, run

TABLE = "id,age,pay,city,label\na,23,1200.5,Köln,yes\nb,45,3400.25,New York,no\nc,,15000,Köln,no\n"
ROWS = [[23, 1200.5, "Köln"], [45, 3400.25, "New York"], [None, 15000, "Köln"]]
CLEAN = Plain(["a", "b", "c"], [["yes"], ["no"], ["no"]], ROWS, ["age", "pay", "city"])
SEMICOLONS = TABLE.replace(",", ";")
SAVED_AS = {
    "a BOM": "\ufeff" + TABLE,
    "CR LF": TABLE.replace("\n", "\r\n"),
    "CR": TABLE.replace("\n", "\r"),
    "no last line end": TABLE.strip(),
    "blank rows": "\n" + TABLE.replace("\n", "\n  \n,,,,\n"),
    "semicolons": SEMICOLONS,
    "tabs": TABLE.replace(",", "\t"),
    "bars": TABLE.replace(",", "|"),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "thousands points": SEMICOLONS.replace(".", ",")
    .replace("1200", "1.200")
    .replace("15000", "15.000"),
    "thousands commas": TABLE.replace("1200.5", '"1,200.5"').replace("15000", '"15,000"'),
    "thousands spaces": SEMICOLONS.replace("1200.5", "1\xa0200.5"),
    "spaces": TABLE.replace(",", " , "),
    "all quoted": '"' + TABLE.replace(",", '","').replace("\n", '"\n"')[:-1],
    "a closing delimiter": TABLE.replace("\n", ",\n"),
    "header case": TABLE.replace("id,", "ID,").replace("label", " Label "),
    "a NUL in a name": TABLE.replace("pay", "pay\0"),
    "decomposed accents": TABLE.replace("ö", "o\u0308", 1),
    "a title": "Staff list\n\n" + TABLE,
    "a padded title": "Staff list,,,,\nExported:,2024-01-05,,,\n" + TABLE,
    "a sep line": "sep=;\n" + SEMICOLONS,
    "joined with cat": TABLE.replace("c,,", TABLE.splitlines()[0] + "\nc,,"),
    "NA for a missing value": TABLE.replace("c,,", "c,NA,"),
}


@pytest.mark.parametrize("size", [90, 1 << 20])
@pytest.mark.parametrize("form", SAVED_AS)
def test_the_way_it_is_saved_changes_nothing(form, size, block_size):
    block_size(size)
    assert load(file("in.csv", SAVED_AS[form])) == CLEAN


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('text,label\nfine,a\n"open,b\nmore,c\n', "in.csv, line 3: a quote opens here"),
        ('text,label\n"two\nlines",a\n"open,b\n"more",c\n', "in.csv, line 4: a quote opens here"),
        ("a,b\n1,2\n1,2,3\n", "in.csv, line 3: 3 fields, but the header has 2"),
        (b"text\nfine\ncaf\xe9\n", "line 3: byte 0xe9 is not valid utf-8; name the file's"),
        (TABLE.encode("utf-16"), "--encoding utf-16"),
        ("1,2,a\n3,4,b\n5,6,a\n", "pass --no-header"),
        ('a,label\n"1,234",x\n"5,678",y\n', "line 2: is the comma in '1,234', column 'a', a dec"),
        (f"```csv\n{TABLE}```\n", "code fence"),
        (TABLE.replace("\n", "\n,years,EUR,,\n", 1), "line 2: 'years' in column 'age'"),
        ("id,id,text\na,b,c\n", "several columns are named 'id'"),
        ("", "it is empty"),
    ],
)
@pytest.mark.parametrize("size", [12, 1 << 20])
def test_errors_name_the_place_and_cause(content, message, size, block_size):
    block_size(size)
    assert message in fails("info", file("in.csv", content))


def test_a_row_of_totals_is_pointed_out():
    said = run("info", file("in.csv", TABLE + "Total,68,19600.75,,\n")).err
    assert "line 5: this looks like a row of totals" in said


def test_labels_stay_text():
    source = file("in.csv", "text,label\na,01\nb,1\nc,NA\nd, 1 \ne,\nf,e\u0301\n")
    assert load(source).labels == [["01"], ["1"], ["NA"], ["1"], [], ["é"]]


@pytest.mark.parametrize("size", [16, 1 << 20])
@pytest.mark.parametrize(
    ("name", "content", "notice"),
    [
        ("in.csv", "a,label\n1,x\n,\n\n2,y\n,\n3,x\n,\n,\n", "line 3: skipped 2 empty rows"),
        ("in.csv", "a\n1\n\n2\n\n", "line 3: skipped 1 empty row"),
        ("in.csv", '\ntext\n"a\n\ncat"\n \ndog\n', "line 6: skipped 1 empty row"),
        ("in.txt", "cat\n\ndog\n\n", "line 2: skipped 1 empty row"),
        ("in.csv", ",\na,label\n1,x\n\n2,y\n,\n", None),
        ("in.csv", 'text\ncat\n""\ndog\n', None),
    ],
)
def test_empty_rows_among_the_data_are_counted(name, content, notice, size, block_size):
    block_size(size)
    said = run("info", file(name, content)).err
    assert notice in said if notice else "empty row" not in said


def test_a_short_row_is_padded_and_counted():
    source = file("in.csv", "label,a,b\nx,1,2\ny,3\n")
    assert load(source).rows == [[1, 2], [3, None]]
    assert "padded 1 short row" in run("info", source).err


@pytest.mark.parametrize("last", ["last", 'ends with a quote"'])
def test_in_tsv_a_quote_that_never_closes_is_a_character(last):
    source = file("in.tsv", f'label\ttext\na\t"open\nb\tnext\nc\t{last}\n')
    assert load(source).rows == ['"open', "next", last]


def test_in_tsv_from_pandas_a_quoted_cell_spans_lines():
    source = file("in.tsv", 'label\ttext\na\t"two\nlines"\nb\t"say ""hi"""\n')
    assert load(source).rows == ["two\nlines", 'say "hi"']


def test_a_document_of_3_mb_with_line_breaks_is_read_whole(block_size):
    block_size(1 << 20)
    text = 'a line, with "quotes"\n' * 140_000
    with open("in.csv", "w", newline="") as out:
        csv.writer(out).writerows([["text", "label"], [text, "a"], ["short", "b"]])
    assert load("in.csv").rows == [text, "short"]


def test_one_column_of_text_may_hold_other_delimiters():
    assert load(file("in.csv", "text\na;b;c\nd;e;f\n")).rows == ["a;b;c", "d;e;f"]


@pytest.mark.parametrize("encoding", ["latin-1", "cp1252", "utf-16", "utf-16-be", "utf-32"])
def test_encoding(encoding):
    assert load(file("in.csv", TABLE.encode(encoding)), encoding=encoding) == CLEAN


def test_options_override_the_guesses():
    source = file("in.csv", "'a:b':1,234:x\n'c':5,678:y\n")
    options = {"delimiter": ":", "quote": "'", "header": False, "id": "1"}
    expected = Plain(["a:b", "c"], [["x"], ["y"]], [[1234], [5678]], ["column2"])
    assert load(source, decimal=".", **options) == expected
    assert load(source, decimal=",", **options).rows == [[1.234], [5.678]]
