import re
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import textfss
from tests.support import BUGS, BUILDS, PRECISE, PROGRAM, corpus, fails, public, run


def hits(term, texts, *options):
    rows = run("concordance", term, corpus(texts), *PRECISE, *options).rows
    return [f"{row['before']}[{row['match']}]{row['after']}" for row in rows]


@pytest.mark.parametrize(
    ("term", "text", "expected"),
    [
        ("crashes", "It CRASHED;\n\n a crash", ["It [CRASHED]; a crash", "It CRASHED; a [crash]"]),
        ("dog", "hotdog, the dog’s", ["hotdog, the [dog]’s"]),
        ("loss of data", "Losses in\ndata. A loss, data", ["[Losses in data]. A loss, data"]),
        ("loss data", "loss of old data", []),
        ("the end", "an end, The End", ["an end, [The End]"]),
        ("error 404", "error 500, error 404", ["error 500, [error 404]"]),
        ("node.js", "Node.js node, no js", ["[Node.js] node, no js"]),
        ("plan B failed", "plan A failed; plan B fails", ["plan A failed; [plan B fails]"]),
        ("c++", "c or C++", ["c or [C++]"]),
        ("#fun", "fun #Fun", ["fun [#Fun]"]),
        ("❤", "so❤️good", ["so[❤️]good"]),
        ("café", "“Ｂｉｇ—Cafe\u0301s”", ["“Ｂｉｇ—[Cafe\u0301s]”"]),
        ("喜欢猫", "好！我喜欢猫，喜欢", ["好！我[喜欢猫]，喜欢"]),
        ("猫", "好！！猫咪", ["好！！[猫]咪"]),
    ],
)
def test_hits(term, text, expected):
    assert hits(term, [text]) == expected


def test_a_stem_is_understood_unless_the_text_has_it_as_a_word():
    assert hits("agre", ["agr", "Agreed"]) == ["[Agreed]"]
    assert hits("government", ["governmental", "governs", "government"]) == [
        "[governs]",
        "[government]",
    ]


def test_a_stem_that_is_far_commoner_than_the_word_is_meant():
    path = corpus(["no response"] * 30 + ["no respons"])
    result = run("concordance", "no respons", path)
    assert result.column("match") == ["no response"] * 30
    assert "could also mean 'no respons'" in result.err
    Path("drop.txt").write_text("respons")
    assert set(run("rank", path, "--by", "tfidf", "--drop", "drop.txt").scores) == {"no", "respon"}


def test_context_is_cut_at_words():
    text = "alpha beta gamma hit delta epsilon zeta"
    assert hits("hit", [text], "--width", 13) == ["…beta gamma [hit] delta…"]
    assert hits("hit", [text], "--width", 17) == ["alpha beta gamma [hit] delta epsilon…"]
    assert hits("猫", ["一二三猫四五六"], "--width", 2) == ["…二三[猫]四五…"]


@settings(max_examples=150)
@given(
    st.lists(
        st.sampled_from(["Cats", "cat", "ｃａｔ", "é", "ß", "猫", *" \n—’，.½🔥"]), max_size=12
    )
)
def test_the_three_parts_are_the_text(parts):
    text = "".join(parts)
    data = textfss.read([text])
    found = data.concordance("cat", width=1000).rows()
    assert len(found) == data.tokens()[0].count("cat")
    for row in found:
        assert row["before"] + row["match"] + row["after"] == re.sub(r"\s+", " ", text).strip()
        assert row["match"] in ("Cats", "cat", "ｃａｔ")


@pytest.mark.parametrize("column", ["word", "feature"])
def test_each_top_term_has_hits_in_as_many_documents_as_are_listed(column):
    data = textfss.read(BUGS)
    for row in data.tokenize(ngrams=2).reduce(top=40).rows():
        assert len(set(data.concordance(row[column])["id"])) == row["docs"]


def test_hits_in_chinese_reviews():
    data = textfss.read(public("text/waimai_10k.csv"), text="review")
    for row in data.tokenize(ngrams=2).reduce(top=30).rows()[::3]:
        found = data.concordance(row["word"])
        assert (len(set(found["id"])), set(found["match"])) == (row["docs"], {row["word"]})


def test_columns_where_and_strip():
    path = corpus(["`bug` one", "a bug", "bug"], [["a", "b"], ["a", "b"], "c"])
    result = run("concordance", "bugs", path, "--strip", "code", "--where", "label=a")
    expected = {
        "id": "corpus.jsonl:2",
        "label": "a, b",
        "before": "a ",
        "match": "bug",
        "after": "",
    }
    assert result.rows == [expected]


def test_no_hit_and_bad_input():
    result = run("concordance", "unicorn", BUGS)
    assert result.out == "id\tlabel\tbefore\tmatch\tafter\n"
    assert "no document holds 'unicorn'" in result.err
    assert "holds no word" in fails("concordance", "...", BUGS, status=2)
    assert "it is a table" in fails("concordance", "x", BUILDS)


def test_top_stops_reading_an_endless_stream():
    command = [*PROGRAM, "concordance", "hits", "--from", "lines", "--top", "2"]
    with subprocess.Popen(["yes", "one hit here"], stdout=subprocess.PIPE) as endless:
        done = subprocess.run(command, stdin=endless.stdout, capture_output=True, timeout=100)
        endless.kill()
    assert (done.returncode, len(done.stdout.splitlines())) == (0, 3)
