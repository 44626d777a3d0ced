"""Test the types and roles of a table's columns."""

import pandas as pd
import pytest
from openpyxl import Workbook

from tests.io.samples import Plain, file, load
from tests.support import fails, run, table

ARFF = "@relation r\n@attribute x numeric\n@attribute class {spam,ham}\n@data\n"


def section(name, *arguments):
    rows = run("info", *arguments).rows
    return {row["name"]: row["value"] for row in rows if row["section"] == name}


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save("in.xlsx")
    return "in.xlsx"


@pytest.mark.parametrize(
    ("path", "save"),
    [
        ("in.csv", lambda frame, path: frame.to_csv(path)),
        ("in.tsv", lambda frame, path: frame.to_csv(path, sep="\t")),
        ("in.parquet", lambda frame, path: frame.to_parquet(path, index=True)),
        ("in.xlsx", lambda frame, path: frame.to_excel(path)),
        ("in.json", lambda frame, path: frame.reset_index().to_json(path, orient="records")),
    ],
)
def test_tables_from_pandas(path, save):
    columns = {"n": [1, 2, 3], "x.y": [0.5, None, -1e-3], "c": ["p", None, "p"], "y": [7, 8, 7]}
    save(pd.DataFrame(columns), path)
    rows = [[1, 0.5, "p"], [2, None, None], [3, -1e-3, "p"]]
    assert load(path) == Plain(["0", "1", "2"], [["7"], ["8"], ["7"]], rows, ["n", "x.y", "c"])
    assert "the label is the last column, 'y'" in run("info", path).err


def test_missing_values():
    found = load(table(x=[1, "", "?", "NA", "NaN"], c=["a", "", "?", "NA", "a"], label="ppqqq"))
    assert found.rows == [[1, "a"], [None, None], [None, None], [None, "NA"], [None, "a"]]


@pytest.mark.parametrize("ending", ["csv", "tfss", "arff", "parquet", "mtx", "npz", "svm"])
def test_nominal_and_numeric_override_types(ending):
    source = table(a=[0, 5, None], b=[10, 20, 10], label=list("pqq"))
    run("convert", source, "--nominal", "b", "-o", path := f"in.{ending}")
    assert load(path, nominal=["a"], numeric=["b"]).rows == [["0", 10], ["5", 20], [None, 10]]
    assert section("column", path, "--nominal", "a,b") == {"a": "nominal", "b": "nominal"}
    assert section("column", path, "--ignore", "b") == {"a": "numeric"}
    assert load(path, no_label=True).labels == [[], [], []]


@pytest.mark.parametrize("ending", ["csv", "tfss", "arff", "parquet"])
def test_numeric_refuses_words(ending):
    run("convert", table(a=["x", "y"], label=["p", "q"]), "-o", f"in.{ending}")
    assert "'x' in column 'a' is not a number" in fails("info", f"in.{ending}", "--numeric", "a")


@pytest.mark.parametrize("word", ["oops", "inf", "1e999", "#DIV/0!", "1.2.3"])
def test_a_stray_word_names_its_cell(word):
    source = table(x=[1, 2, word, 4], label=list("ppqq"))
    message = fails("info", source)
    assert f"table.csv, line 4: {word!r} in column 'x' is not a number" in message
    assert "--nominal 'x'" in message
    assert load(source, nominal=["x"]).rows == [["1"], ["2"], [word], ["4"]]


def test_infinity_in_json_is_not_a_missing_value():
    lines = "".join(f'{{"x": {x}, "label": "a"}}\n' for x in ("1", "NaN", "Infinity", "2"))
    assert "row 3: 'Infinity' in column 'x'" in fails("info", file("in.jsonl", lines))


def test_a_stored_number_never_has_a_thousands_point():
    source = workbook(Data=[["x", "y", "label"], [1.234, "1,5", "a"]])
    assert load(source).rows == [[1.234, 1.5]]


def test_a_short_scale_is_nominal():
    source = table(doors=[2, 3, 4, "more"] * 3, label=list("pq") * 6)
    assert section("column", source) == {"doors": "nominal"}


def test_a_column_of_distinct_names_is_an_id():
    source = table(who=["Al", "Bo", "Cy", "Di"], x=[1, 2, 3, 4], label=list("ppqq"))
    assert (load(source).ids, load(source).names) == (["Al", "Bo", "Cy", "Di"], ["x"])
    assert "set aside as an id" in run("info", source).err


def test_prose_is_listed_in_full():
    prose = [f"a sentence of several words, number {n}" for n in "abcd"]
    keys = [f"Project - TIM - {n}" for n in range(4)]
    source = table(key=keys, title=prose, grade=[1, 2, 1, 2], body=prose)
    assert "pass --text 'title,body'" in fails("info", source)


def test_roles_by_name_or_number():
    source = table(a=["u", "v"], b=[1, 2], c=["p", "q"], d=[3, 4], e=[5, 6])
    expected = Plain(["u", "v"], [["p"], ["q"]], [[1, 5], [2, 6]], ["b", "e"])
    assert load(source, id="1", label="C", ignore=["4"]) == expected
    assert "no column 'z' for --label; the columns are 'a'," in fails(
        "info", source, "--label", "z"
    )
    assert "two roles" in fails("info", source, "--label", "c", "--ignore", "3", status=2)


def test_another_label_for_our_own_export():
    source = file("in.csv", "_id,a,b,_label\nu,1,p,x\n")
    assert load(source, label="b") == Plain(["u"], [["p"]], [[1]], ["a"])


def test_labels_that_the_format_declares_nominal_are_classes():
    labels = [f"{number}.5" for number in range(8)]
    file(
        "in.arff", ARFF.replace("spam,ham", ",".join(labels)) + "".join(f"1,{y}\n" for y in labels)
    )
    frame = pd.DataFrame({"text": "cat", "label": pd.Categorical(labels)})
    frame.to_parquet("corpus.parquet")
    frame.rename(columns={"text": "x", "label": "y"}).to_parquet("table.parquet")
    for label in labels:
        file(f"folder/{label}/a", "cat")
    for source in "in.arff", "corpus.parquet", "table.parquet", "folder":
        assert "quantity" not in run("rank", source).err
    frame.to_csv("in.csv")
    assert "quantity" in run("rank", "in.csv").err
    assert "quantity" not in run("rank", "in.csv", "--nominal", "label").err


def test_sparse_arff_leaves_out_the_first_class():
    found = load(file("in.arff", ARFF + "{0 1}\n{1 ham}\n{}\n{0 ?, 1 ?}\n3,ham\n"))
    assert found.labels == [["spam"], ["ham"], ["spam"], [], ["ham"]]
    assert found.rows == [[1], [0], [0], [None], [3]]


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_a_nominal_attribute_without_values_is_all_missing(ending):
    run("convert", file("in.arff", ARFF.replace("numeric", "{}") + "{}\n"), "-o", f"out.{ending}")
    assert load(f"out.{ending}").rows == [[None]]


def test_arff_as_people_write_it():
    header = (
        "% note\n@RELATION 'a b'\n@ATTRIBUTE\t'x y' INTEGER [0,9]\n@attribute c{ '?', \"b c\"}\n"
    )
    rest = "@attribute d date 'yyyy'\n@attribute k {p}\n@Data\n1, '?',2020,p % why\n\n? \"b c\" ? p"
    found = load(file("in.arff", header + rest))
    assert (found.names, found.rows) == (
        ["x y", "c", "d"],
        [[1, "?", 1577836800], [None, "b c", None]],
    )


@pytest.mark.parametrize(
    ("path", "content", "message"),
    [
        ("in.arff", ARFF + "1,spam\n2,eggs\n", "line 6: 'eggs' in column 'class' is not one of"),
        ("in.arff", ARFF + "x,spam\n", "line 5: 'x' in column 'x' is not a number"),
        ("in.arff", ARFF + "1,spam,3\n", "line 5: more values than the 2 attributes"),
        ("in.arff", ARFF + "{2 1}\n", "line 5: an index is not a number from 0 to 1"),
        ("in.arff", ARFF + "{0 1, 0 2}\n", "line 5: an index comes twice"),
        ("in.arff", ARFF + "{0 1\n", "line 5: row weights and stray braces"),
        ("in.arff", ARFF + "1,'spam\n", "line 5: a quote is never closed"),
        ("in.arff", ARFF.replace("numeric", "relational"), "line 2: attributes of type"),
        ("in.svm", "1 1:2\n1 x:2\n", "line 2: 'x:2' is not index:value"),
        ("in.svm", "1 1:2\n1 1:y\n", "line 2: 'y' is not a number"),
        ("in.svm", "1 1:2 1:3\n", "line 1: an index comes twice"),
        ("in.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 1\n", "not valid"),
        ("in.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 1\n3 1 1\n", "not valid"),
        ("in.mtx", "%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 1,5", "line 3 has"),
        ("in.mtx", "%%MatrixMarket matrix array real symmetric\n1 2\n1\n2\n", "not square"),
        ("in.mtx", "%%MatrixMarket matrix array real general\n0 0\n", "no columns"),
        ("in.csv", "x,label\n$5.00,a\n$7.10,b\n", "line 2: '$5.00' in column 'x' is not a number"),
        ("in.jsonl", '{"x": [1, 2], "label": "a"}', "column 'x' holds lists"),
        ("in.npz", "PK", "not a sparse matrix"),
        ("in.parquet", "PAR1", "not Parquet"),
        ("in.xlsx", "a,b\n", "not an Excel workbook"),
    ],
)
def test_errors_name_the_place_and_cause(path, content, message):
    assert message in fails("info", file(path, content))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_matrix_market_with_any_line_end(end):
    lines = ["%%MatrixMarket matrix coordinate real general", "1 2 1", "1 2 4"]
    assert load(file("in.mtx", end.join(lines))).rows == [[0, 4]]


def test_a_workbook_gives_its_first_sheet_of_data():
    rows = [[None, 1.5, True, 1], [], [None, 2, False, 2]]
    data = [[], [None, "Survey"], [None, "x", "ok", "label"], *rows]
    source = workbook(Notes=[["Read me"], ["Made in May"]], Data=data, More=[["text"], ["hi"]])
    found = load(source)
    assert (found.rows, found.labels) == ([[1.5, "TRUE"], [2, "FALSE"]], [["1"], ["2"]])
    assert "read sheet 'Data'" in run("info", source).err
    assert load(source, sheet="more").rows == ["hi"]
    assert "the sheets are 'Notes'" in fails("info", source, "--sheet", "Other")


@pytest.mark.parametrize("word", ["oops", "#DIV/0!"])
def test_a_stray_word_in_a_workbook_names_its_row(word):
    source = workbook(Data=[[], ["x", "label"], [1, "a"], [2, "a"], [word, "b"]])
    assert f"in.xlsx, row 5: {word!r}" in fails("info", source)


def test_several_tables_join_by_name():
    first = table("a.csv", x=[1], c=["v"], label=["q"])
    second = table("b.csv", Label=["p"], C=["u"], x=[2])
    expected = Plain(["a.csv:1", "b.csv:1"], [["q"], ["p"]], [[1, "v"], [2, "u"]], ["x", "c"])
    assert load(first, second) == expected
    assert "lacks the columns 'c'" in fails("info", first, table("c.csv", x=[1], label=["p"]))
    assert "lacks its columns 'c'" in fails("info", "c.csv", first)
    assert "one is a table" in fails("info", first, table("d.csv", text=["hi"]))


def test_svmlight_files_of_different_widths_join():
    found = load(file("a.svm", "1 1:5\n"), file("b.svm", "2 3:7\n"))
    assert found.rows == [[5, 0, 0], [0, 0, 7]]


def test_names_are_no_feature_if_all_differ():
    names = [f"user_{letter}" for letter in "abcdefghijklmnopqrs"]
    result = run("rank", table(name=[*names, "user_t"], x="pq" * 10, label="ab" * 10))
    assert result.scores == {"x": 1}
    assert "set aside as an id" in result.err
    for last in names[0], None:
        path = table(name=[*names, last], x="pq" * 10, label="ab" * 10)
        assert run("rank", path).scores == {"x": 1, "name": 0}


def test_measures_with_a_unit_are_refused_but_a_short_scale_is_nominal():
    path = table(weight=[f"{n % 15}.5 kg" for n in range(30)], label="ab" * 15)
    assert "'0.5 kg' in column 'weight' is not a number" in fails("rank", path)
    assert run("rank", table(ram=["4 GB", "8 GB"] * 15, label="ab" * 15)).scores == {"ram": 1}
