import pytest

from tests.cluster.support import documents, shard_files
from tests.support import fails, run


@pytest.fixture
def files():
    texts, labels = documents(120, unique_words=5)
    labels[:10] = ["only in the first"] * 10
    labels[100:] = [None] * 20
    return shard_files(texts, labels, [40, 100])


def tokenized(files, *options):
    for file in files:
        run("tokenize", file, *options, "-o", f"{file}.tfss")
    return [f"{file}.tfss" for file in files]


@pytest.mark.parametrize("command", ["tfidf", "select", "reduce"])
@pytest.mark.parametrize("memory", ["1G", "0.1M"])
def test_shards_give_the_bytes_of_one_run(files, command, memory):
    shards = tokenized(files, "--ngrams", 2)
    assert (
        run(command, *shards, "--memory", memory).data == run(command, *files, "--ngrams", 2).data
    )


def test_the_order_of_shards_changes_no_term(files):
    shards = tokenized(files)
    assert run("reduce", *shards).out == run("reduce", *reversed(shards)).out


def test_apply_takes_shards(files):
    run("select", *files, "-o", "top.tfss")
    assert run("apply", "top.tfss", *tokenized(files)).data == run("apply", "top.tfss", *files).data


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (["--ngrams", 2], "ngrams"),
        (["--stemmer", "none"], "stemmer"),
        (["--stopwords", "none"], "stopwords"),
        (["--min-length", 3, "--strip", "urls"], "min length, strip"),
    ],
)
def test_shards_with_other_settings_are_refused(files, options, named):
    shards = tokenized(files[:2]) + tokenized(files[2:], *options)
    message = fails("reduce", *shards)
    assert f"{shards[2]}: it cannot join {shards[0]}" in message
    assert f"tokenised with different settings ({named})" in message
