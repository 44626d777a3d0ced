from pathlib import Path

import pytest

from tests.support import BUGS, BUILDS, corpus, public, run

PRESENCE = "--learner", "logistic", "--weight", "binary", "--no-normalize"


@pytest.mark.parametrize(
    "label", [lambda name: name, lambda name: [name, "all" if name < "c" else "x"]]
)
def test_it_passes_over_a_near_duplicate_for_a_neglected_class(label):
    kinds = [("hong kong", "a")] * 10 + [("zebra", "b")] * 3 + [("", "c")] * 3 + [("", "b")] * 1
    path = corpus([text for text, _ in kinds] * 300, [label(name) for _, name in kinds] * 300)
    assert run("reduce", path, "--top", 2).column("feature") == ["hong", "kong"]
    assert set(run("reduce", path, "--top", 2, "--by", "joint").scores) == {"hong", "zebra"}


def test_kept_words_come_first():
    Path("keep.txt").write_text("printing\n")
    assert (
        run("reduce", BUGS, "--by", "joint", "--top", 3, "--keep", "keep.txt").column("feature")[0]
        == "print"
    )


def test_it_ranks_a_table_too():
    last = run("rank", BUILDS, "--by", "joint").column("feature")[-3:]
    assert set(last) == {"hour", "queue_s", "memory_mb"}  # The last only repeats `tests`.


@pytest.mark.parametrize(("name", "slack"), [("20ng", 0.01), ("reuters-r8", 0)])
def test_fifty_terms_do_as_well_as_infogain_s_hundred(name, slack):
    options = "--split", "split", "--by", "infogain,joint", "--top", "50,100", *PRESENCE
    _, _, infogain_100, joint_50, joint_100 = run(
        "evaluate", public(f"text/{name}.jsonl.gz"), *options
    ).column("accuracy", float)
    assert joint_50 >= infogain_100 - slack
    assert joint_100 >= max(infogain_100, 0.62)
