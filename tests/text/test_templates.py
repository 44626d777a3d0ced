"""Code, quotes and boilerplate can be taken out, and templates among the top terms are named."""

import random
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import textfss
from tests.support import BUGS, corpus, fails, public, run
from tests.text.support import AS_WRITTEN, matrix, tokens
from textfss.text import boilerplate

STRIP = "--strip", "boilerplate"
FORM = "Kindly describe your trouble below"


def reports(count=60):
    """Every second report is a bug, and most bugs were written into a form."""
    rng = random.Random(1)
    own = [" ".join(f"word{rng.randrange(300)}" for _ in range(6)) for _ in range(count)]
    texts = [f"{FORM}\n{text}" if at % 2 and at % 10 != 1 else text for at, text in enumerate(own)]
    return texts, ["idea", "bug"] * (count // 2)


@pytest.mark.parametrize(
    ("strip", "text", "expected"),
    [
        ("code", "aa\n```py\nxx\n\nyy\n```\nbb\r\n~~~\r\nzz\r\n~~~\r\ncc", "aa bb cc"),
        ("code", "aa\n````\n```\nxx\n```\nyy\n````\nbb", "aa bb"),
        ("code", "aa `xx` bb ``y`y`` cc ```zz``` dd it`s", "aa bb cc dd it"),
        ("code", "aa\n```\nnever closed", "aa"),
        ("code", "aa <DETAILS open><summary>xx</summary>\nyy</details> bb <pre>zz</pre>", "aa bb"),
        ("code", "aa\n\n    xx = 1\n\n    yy\nbb\n    cc\n\n    - dd", "aa bb cc dd"),
        ("code", "aa\n```\nxx\n```.\nbb\n```\nyy```\ncc", "aa bb cc"),
        ("code", "aa\n~~~~~\nbb\n  ~~~~^~~\nit`s not don`t", "aa bb it not don"),
        ("code", "1. aa\n\n    bb\n<pre-commit> cc <pre>xx</pre>", "aa bb pre commit cc"),
        ("code", "<pre> `x` " * 50_000, "pre " * 50_000),
        ("quotes", "aa\n--\nbb\r> xx\rSent from my server", "aa bb sent from my server"),
        ("quotes", "aa\n> xx\n>> yy\n|> zz\nJM> ww\nbb > cc", "aa bb cc"),
        ("quotes", "aa\r\nOn Monday, Ann wrote:\r\n\r\n> xx\r\nbb", "aa bb"),
        ("quotes", "She wrote:\nher own words", "she wrote her own words"),
        ("quotes", "aa\n-- \nAnn Lee\nthe firm\n", "aa"),
        ("quotes", "aa\n-- \n" + "bb\n" * 20, "aa" + " bb" * 20),
        ("quotes", "aa\nSent from my phone\n-----Original Message-----\nxx\n\nyy", "aa"),
        ("code,quotes", "```\n>>> xx\n```\naa\n> yy", "aa"),
    ],
    ids=lambda value: value[:20],
)
def test_code_and_quotes(strip, text, expected):
    assert tokens([text, "plain"], "--strip", strip, *AS_WRITTEN) == [expected.split(), ["plain"]]


LINES = st.sampled_from(["aa bb", "AA BB ", "\tcc", "dd " * 100, "éé", "", "ee", "ff"])


@settings(max_examples=100)
@given(
    st.lists(st.lists(LINES, max_size=4), min_size=1, max_size=40), st.sampled_from(["\n", "\r"])
)
def test_boilerplate_equals_brute_force(documents, line_end):
    texts = [line_end.join(lines) for lines in documents]
    keys = [[line.strip().lower() for line in lines if line] for lines in documents]
    counts = Counter(line for lines in {tuple(sorted(k)) for k in keys} for line in set(lines))
    least = min(max(len(texts) // 3, 3), 10)
    expected = []
    for text, lines in zip(texts, keys, strict=True):
        own = [line for line in lines if counts[line] < least]
        expected.append(" ".join(own if own or len(text.encode()) > 280 else lines).split())
    assert textfss.read(texts).tokens(strip="boilerplate", stemmer="none") == expected


def test_a_message_that_is_sent_often_keeps_its_text():
    texts = ["call later\nfooter"] * 30 + [f"note{at}\nfooter" for at in range(12)]
    found = tokens([*texts, "footer"], *STRIP, *AS_WRITTEN)
    assert (found[0], found[30], found[-1]) == (["call", "later"], ["note0"], ["footer"])


def test_boilerplate_is_in_the_recipe():
    run("tfidf", corpus(["kindly", *reports()[0]]), *STRIP, "-o", "fit.tfss")
    run("apply", "fit.tfss", corpus([f"new\n {FORM.upper()}", "kindly"]), "-o", "new.tfss")
    names, values, *_ = matrix("new.tfss")
    assert values[:, names.index("kind")].tolist() == [0, 1]
    assert "strip boilerplate (1 line)" in run("info", "fit.tfss").out


def test_a_lines_hash_is_as_the_format_says():
    def mixed(number):
        number = number * 0x9E3779B97F4A7C15 % 2**64
        return number ^ number >> 32

    line = FORM.lower().encode()
    expected = len(line)
    for at in range(0, len(line), 8):
        expected = mixed(expected ^ int.from_bytes(line[at : at + 8], "little"))
    [step] = textfss.read(reports()[0]).tokenize(strip="boilerplate").dataset.recipe.steps
    assert step.boilerplate.lines == [mixed(expected) | 1]


def test_standard_input_and_little_memory_give_the_same():
    path = Path(
        corpus(
            [
                text + "".join(f"\n{at} {n}" for n in range(300))
                for at, text in enumerate(reports(600)[0])
            ]
        )
    )
    whole = run("tokenize", path, *STRIP, "--to", "tokens").out
    assert "kind" not in whole
    assert (
        run("tokenize", *STRIP, "--to", "tokens", "--memory", "1M", stdin=path.read_bytes()).out
        == whole
    )


def test_each_fold_finds_its_own_boilerplate(monkeypatch):
    sizes, fit = [], boilerplate.Boilerplate.fit

    def counting(data):
        sizes.append(sum(map(len, data.batches)))
        return fit(data)

    monkeypatch.setattr(boilerplate.Boilerplate, "fit", counting)
    job = "evaluate", corpus(*reports()), "--top", 3, "--folds", 3
    assert run(*job).column("accuracy", float)[1] > 0.85
    assert run(*job, *STRIP).column("accuracy", float)[1] < 0.7
    assert sizes == [40, 40, 40]


def test_shards_must_share_one_fit():
    one, two = corpus(*reports(), "one.jsonl"), corpus(*reports(40), "two.jsonl")
    for path in one, two:
        run("tokenize", path, *STRIP, "-o", f"{path}.tfss")
    assert "all the texts" in fails("reduce", f"{one}.tfss", f"{two}.tfss")
    run("apply", f"{one}.tfss", two, "-o", "alike.tfss")
    assert run("reduce", f"{one}.tfss", "alike.tfss").out == run("reduce", one, two, *STRIP).out


def test_a_template_among_the_top_terms_is_named():
    path = corpus(*reports())
    said = run("reduce", path).err
    assert "4 of the top terms come from nearly the same documents" in said
    assert "--strip boilerplate" in said
    assert "the same documents" not in run("reduce", path, *STRIP).err


@pytest.mark.parametrize("phrase", ["hong kong", "一如既往"])
def test_a_phrase_is_no_template(phrase):
    texts, labels = reports()
    path = corpus([text.replace(FORM, phrase) for text in texts], labels)
    assert (
        "the same documents" not in run("reduce", path, "--ngrams", 2).err + run("reduce", BUGS).err
    )


def test_issue_forms():
    path = public("text/github-issues.jsonl.gz")
    assert "--strip boilerplate" in run("reduce", path, "--top", 30).err
    options = "--strip", "code,quotes,boilerplate", "--group", "repo", "--top", 30
    present = run("select", path, *options, "-o", "top.tfss") and matrix("top.tfss")[1] > 0
    repos = textfss.read(path, id="repo").ids
    counts = [present[[repo == one for repo in repos]].sum(axis=0) for one in set(repos)]
    assert sum(max(term) >= 0.75 * sum(term) for term in zip(*counts, strict=True)) <= 2
    assert run("evaluate", path, *options).column("accuracy", float)[1] >= 0.55


def test_long_logs_do_not_carry_salience():
    job, logs = (
        ("reduce", public("text/github-issues.jsonl.gz"), "--no-label"),
        {"cmakefiles", "decl"},
    )
    assert logs <= set(run(*job, "--by", "tfidf").column("word"))
    assert not logs & set(run(*job, "--by", "salience").column("word"))
