import math

import pytest
import Stemmer

from tests.support import BUGS, corpus, fails, run, table
from tests.text.support import matrix


@pytest.mark.parametrize("command", ["tokenize", "tfidf", "select"])
@pytest.mark.parametrize("options", [[], ["--ngrams", 2, "--strip", "urls", "--stemmer", "porter"]])
def test_a_recipe_on_its_training_data_gives_the_same_matrix(command, options):
    run(command, BUGS, *options, "-o", "fit.tfss")
    assert run("apply", "fit.tfss", BUGS, "--to", "csv").out == (
        run("convert", "fit.tfss", "--to", "csv").out
    )


def test_new_data_gets_the_fitted_columns_and_idf():
    run("tfidf", corpus(["ant bee", "ant", "ant"]), "--no-normalize", "-o", "fit.tfss")
    for texts in ["bee cow"], ["bee cow", "bee bee ant", "yak"]:
        result = run("apply", "fit.tfss", corpus(texts), "-o", "new.tfss")
        names, values, *_ = matrix("new.tfss")
        assert names == ["bee", "ant"]
        assert values[0] == pytest.approx([math.log(3), 0])
    assert "2 of 6 tokens (33.3%) are unseen" in result.err


def test_the_recipe_alone_serves_text_and_counts():
    run("select", BUGS, "--top", 10, "-o", "fit.tfss")
    run("convert", "fit.tfss", "--no-rows", "-o", "model.tfss")
    expected = run("convert", "fit.tfss", "--to", "csv").out
    assert run("apply", "model.tfss", BUGS, "--to", "csv").out == expected
    assert (
        run("apply", "model.tfss", "--to", "csv", stdin=run("tokenize", BUGS).data).out == expected
    )
    other = run("tokenize", BUGS, "--stemmer", "none").data
    assert "other steps" in fails("apply", "model.tfss", stdin=other)


@pytest.mark.parametrize(("text", "rows"), [("", 0), ("text\n", 0), ("text\nthe\n", 1)])
def test_nothing_to_count_is_a_valid_result(text, rows):
    run("tfidf", corpus(["ant", "bee"]), "-o", "fit.tfss")
    result = run("apply", "fit.tfss", "--from", "csv", "--to", "csv", stdin=text)
    assert len(result.out.splitlines()) == 1 + rows
    assert "ant,bee" in result.out


def test_column_roles_come_from_the_recipe():
    run("tfidf", table(body=["ant", "bee"], kind="ab"), "--text", "body", "-o", "fit.tfss")
    run("apply", "fit.tfss", table(text=["ant"], body=["bee"]), "-o", "new.tfss")
    assert matrix("new.tfss")[1].tolist() == [[0, 1]]


def test_a_changed_stemmer_is_reported(monkeypatch):
    path = corpus(["generously", "cats"])
    run("tfidf", path, "-o", "fit.tfss")
    for module in "tokenize", "tfidf":
        monkeypatch.setattr(f"textfss.text.{module}.stemmer_release", lambda: "99.0")
    assert "99.0 is installed" in run("apply", "fit.tfss", path).err
    porter = Stemmer.Stemmer("porter")
    monkeypatch.setattr(Stemmer, "Stemmer", lambda *_, **__: porter)
    message = fails("apply", "fit.tfss", path)
    assert "made 'generous' of 'generously', but the installed 99.0 makes 'gener'" in message
