"""Test which column gets which role, what is said of that, and how options beat guesses."""

import pytest

import textfss
from tests.io.samples import Plain, file, load, save
from tests.support import fails, run, table

REVIEWS = ["good film", "bad film", "good plot", "bad plot"]
FLAGS = "id,comment,rude,spam\n1,you fool,1,0\n2,thanks,0,0\n3,buy fool,TRUE,1.0\n4,hello,,\n"
SINGLE_QUOTES = (
    'Sport;\'er sagt "nein"; Spiel\'\nWetter;\'Regen; "viel" Wind\'\nSport;"Sieg" Spiel\n'
)
BY_NUMBER = "--no-header", "--label", 1, "--text", 2


def test_a_label_that_was_not_named_is_said():
    path = table(**{"class": [1, 2], "age": [3, 4], "survived": "ab"})
    assert "the label is the column 'class'" in run("info", path).err
    assert run("info", path, "--label", "class").err == ""
    assert "the label is the column 'Labels'" in run("info", table(x=[1, 2], Labels="ab")).err


def test_the_only_column_beside_the_text_is_the_label():
    path = table(id=range(4), review=REVIEWS, mood="pnpn")
    result = run("reduce", path, "--text", "review")
    assert (result.scores["good"], result.scores["film"]) == (1, 0)
    assert "the label is the only other column, 'mood'" in result.err
    assert run("reduce", stdin=run("tokenize", path, "--text", "review").data).out == result.out
    assert load(path, text=["review"], no_label=True).labels == [[]] * 4
    # Alone, this file's column would pass for an id.
    more = table("more.csv", review=REVIEWS, mood="pqrs")
    other = table("other.csv", review=REVIEWS, source="wwmm")
    assert load(path, other, text=["review"]).labels[4:] == [[]] * 4
    assert load(path, more, text=["review"]).labels[4:] == [["p"], ["q"], ["r"], ["s"]]


@pytest.mark.parametrize(
    "others", [{"key": "abcd"}, {"empty": [""] * 4}, {"mood": "pnpn", "year": [1, 1, 2, 2]}]
)
def test_no_label_is_guessed_among_ids_or_several_columns(others):
    assert "this needs labels; pass --label" in fails("reduce", table(text=REVIEWS, **others))


def test_text_names_the_columns_that_it_leaves():
    path = table(id=range(4), body=REVIEWS, a=range(4), b="pqrs", c="pqrs", label="pnpn")
    assert "left unused: 'a', 'c'\n" in run("info", path, "--text", "body", "--ignore", "b").err


@pytest.mark.parametrize("values", [[0, 1, 0, None], ["TRUE", "FALSE"] * 2, [1.5, 2, 3, 4]])
def test_a_column_named_text_that_holds_none(values):
    path = table(stripes=range(4), text=values, label="abab")
    assert load(path).names == ["stripes", "text"]
    assert load(path, text=["text"]).names == []


def test_a_type_makes_a_feature_of_a_column_named_text():
    assert load(table(text=["red", "blue"], label="ab"), nominal=["text"]).names == ["text"]


def test_with_header_the_first_row_is_never_a_title():
    path = file("in.csv", "name,,\nann,red,yes\nbob,blue,no\ncy,green,no\ndi,blue,no\n")
    assert load(path, header=True).ids == ["ann", "bob", "cy", "di"]
    assert load(file("in.csv", "Title\nx,label\n1,a\n"), header=True).rows == [[1]]


def test_a_row_without_a_flag_counts_against_each_class():
    options = {"text": "comment", "label": ["rude", "spam"]}
    data = textfss.read(file("in.csv", FLAGS), **options)
    assert data.labels == [["rude"], [], ["rude", "spam"], None]
    figures = {row["name"]: row["value"] for row in data.info().rows()}
    assert figures.items() >= {"classes": 2, "unlabelled rows": 1, "rows of no class": 1}.items()
    # Of three rows, "fool" parts {rude} from the rest, H(1/3), and leaves 2/3 bit of {spam}.
    scores = dict(zip(*map(data.rank().get, ("feature", "score")), strict=True))
    assert scores["fool"] == pytest.approx((0.918296 + 0.251629) / 2)


@pytest.mark.parametrize("ending", ["tfss", "csv", "arff", "parquet", "mtx", "svm"])
def test_such_a_row_survives_every_export(ending):
    path = file("in.csv", "x,a,b\n1,1,0\n2,0,0\n3,,\n4,0,1\n")
    expected = load(path, label="a,b")
    assert expected.labels == [["a"], [""], [], ["b"]]
    assert load(save(textfss.read(path, label="a,b").dataset, f"out.{ending}")) == expected


def test_flags_go_with_a_model():
    path = table(x=[0, 0, 1, 1] * 5, y=[0, 1] * 10, a=[0, 0, 1, 1] * 5, b=[0, 1] * 10)
    assert run("rank", path, "--label", "a,b", "--by", "relieff").scores.keys() == {"x", "y"}
    result = run("evaluate", path, "--label", "a,b", "--target", "a", "--top", 1)
    assert result.column("accuracy") == ["0.5", "1"]
    run("rules", path, "--label", "a,b", "--target", "a", "--save", "model.tfss")
    assert run("predict", "model.tfss", path).column("label")[:4] == ["[]", "b", "a", '["a", "b"]']
    assert run("predict", "model.tfss", table(x=[1], y=[0])).column("predicted") == ["a"]


def test_a_flag_is_0_or_1():
    message = fails("info", table(x=[1, 2], a=[1, 2], b=[0, 0]), "--label", "a,b")
    assert "line 3: '2' in column 'a' is neither 0 nor 1" in message


@pytest.mark.parametrize(
    ("separator", "cells"),
    [
        ("|", ["a|b", " b | c |", ""]),
        ("space", ["[a b]", "b  c", "[]"]),
        (",", ["{a,b}", '["b", "c"]', "?"]),
    ],
)
def test_a_label_cell_may_be_a_list(separator, cells):
    path = table(text="xyz", tags=cells)
    run("convert", path, "--label", "tags", "--label-separator", separator, "-o", "fitted.tfss")
    run("apply", "fitted.tfss", path, "-o", "again.tfss")
    assert load("fitted.tfss").labels == load("again.tfss").labels == [["a", "b"], ["b", "c"], []]


def test_labels_that_look_like_lists_get_a_hint():
    said = run("rank", table(text=REVIEWS, label=["a|b", "b|c", "a|c", "a"])).err
    assert "--label-separator '|'" in said


@pytest.mark.parametrize("quote", [(), ("--quote", "none")])
def test_the_hint_names_the_quote_that_works(quote):
    assert fails("info", file("in.csv", SINGLE_QUOTES), *BY_NUMBER, *quote).endswith('--quote "\'"')
    assert fails("info", file("in.csv", 'text,label\n"a" b,p\n')).endswith("--quote none")


@pytest.mark.parametrize(
    ("path", "content", "ids"),
    [
        ("new.csv", "Wetter;'Regen; \"viel\"'\nSport;Spiel\n", ["new.csv:1", "new.csv:2"]),
        ("new.txt", "Wetter;'Regen; \"viel\"'\nSport;Spiel\n", ["new.txt:1", "new.txt:2"]),
        (
            "new.dat",
            "Wetter;'Regen; Böe'\nSport;Spiel\n".encode("latin-1"),
            ["new.dat:1", "new.dat:2"],
        ),
        ("new.csv", 'id,text,label\na,"Regen, Böe",Wetter\nb,\'s Spiel,Sport\n', ["a", "b"]),
    ],
)
def test_new_data_is_read_as_the_fitted_file_was_if_it_is_like_that(path, content, ids):
    source = file("in.csv", SINGLE_QUOTES * 3), "--quote", "'", "--encoding", "latin-1"
    run("rules", *source, *BY_NUMBER, "--save", "model.tfss")
    result = run("predict", "model.tfss", file(path, content))
    assert result.column("id") == ids
    assert result.column("predicted") == result.column("label") == ["Wetter", "Sport"]


def test_new_data_gets_the_fitted_decimal_mark_unless_it_shows_its_own():
    run("convert", file("in.csv", "x;label\n1.234;a\n"), "--decimal", ",", "-o", "fitted.tfss")
    for cells, numbers in ("2.500;a\n", [[2500]]), ("2.500;a\n0.5;a\n", [[2.5], [0.5]]):
        run("apply", "fitted.tfss", file("new.csv", "x;label\n" + cells), "-o", "out.tfss")
        assert load("out.tfss").rows == numbers


def test_plain_lines_stay_lines_after_a_fit_without_a_header():
    run("convert", file("in.csv", "a,one\nb,two\n"), *BY_NUMBER, "-o", "fitted.tfss")
    run("apply", "fitted.tfss", file("new.txt", "well, one\n"), "-o", "out.tfss")
    assert load("out.tfss") == Plain(["new.txt:1"], [[]], ["well, one"])


def test_a_list_of_columns_that_spells_the_whole_header():
    assert load(table(title=["one"], body=["two"]), text=["title,body"]).rows == ["one\n\ntwo"]


def test_a_slip_does_not_make_text_of_such_a_column():
    path = table(stripes=range(6), text=[0, 1, 0, "oops", 1, 0], label="ab" * 3)
    assert "'oops' in column 'text' is not a number" in fails("info", path)
