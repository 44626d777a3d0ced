import pytest

from tests.support import BUGS, BUILDS, corpus, fails, run, table


def test_kept_columns_stay_at_every_size(tmp_path):
    path = table(good="pq" * 10, idle="r" * 20, label="ab" * 10)
    (keep := tmp_path / "keep.txt").write_text("idle\n")
    result = run("evaluate", path, "--keep", keep, "--top", "1,2")
    assert result.column("accuracy", float) == [0.5, 0.5, 1]
    assert "auto chose 2" in run("select", path, "--keep", keep, "--top", "auto").err


def test_the_shortlist_reaches_joint():
    # Three copies of one column fill the shortlist, and the fourth column parts c from d.
    copies = dict.fromkeys("xyz", "pqrr" * 1000)
    path = table(**copies, w="sssu" * 1000, label="abcd" * 1000)
    found = [
        run("evaluate", path, "--by", "joint", "--top", 2, *more).column("accuracy", float)[1]
        for more in ([], ["--shortlist", 3])
    ]
    assert found == [1, 0.75]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((BUGS, "--group", "text"), "is the label or the text"),
        ((BUGS, "--split", "Label"), "is the label or the text"),
        ((BUILDS, "--search", "floating"), "needs a subset criterion"),
    ],
)
def test_options_that_cannot_be_meant(arguments, message):
    assert message in fails("evaluate", *arguments, status=2)


def test_a_fold_without_terms_says_that_it_is_the_fold():
    path = corpus(["the", "of", "and", "apple"], "abab")
    assert "only the rows that are fitted on" in fails("evaluate", path)


def test_numeric_labels_are_split_alike_in_every_command():
    texts = [f"{'apple' if n < 4 else 'pear'} w{n}" for n in range(20)]
    path, best = corpus(texts, list(map(str, range(20)))), ("--best", "low", "--top", 1)
    assert run("reduce", path, *best).column("class") == ["best"]
    assert run("compare", path, *best).column("accuracy", float)[-1] == 1
    for more in (), ("--test", path):
        assert run("evaluate", path, *best, *more).column("accuracy", float) == [0.8, 1]
