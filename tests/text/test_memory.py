import json
import math
import tracemalloc
from collections import Counter
from pathlib import Path

import pytest

from tests.cluster.support import documents, shard_files
from tests.support import corpus, fails, run
from tests.text.support import AS_WRITTEN, report
from textfss.data import presence
from textfss.learning import problem
from textfss.runtime.spool import Spool
from textfss.text import symbols, tokenizer

TIGHT = ("--memory", "0.1M")


@pytest.fixture
def spilled(monkeypatch):
    """Count the items that go to a temporary file, by the name of their type."""
    kinds, append = Counter(), Spool.append

    def counting(self, item):
        kinds[type(item).__name__] += 1
        append(self, item)

    monkeypatch.setattr(Spool, "append", counting)
    return kinds


@pytest.mark.parametrize(
    "arguments",
    [
        ["tfidf", "--top", 50],
        ["tfidf", "--top", 900],  # the cut falls among thousands of ties
        ["tfidf", "--top", 400, "--ngrams", 2, "--min-docs", 2, "--max-docs", "20%"],
        ["tfidf", "--top", 20, "--keep", "keep.txt", "--drop", "drop.txt"],
        ["reduce"],
        ["tokenize", "--to", "svmlight"],
    ],
)
def test_a_tight_budget_changes_no_byte(arguments, spilled):
    texts, labels = documents(200)
    files = shard_files(texts, labels, [50, 100, 150])
    Path("keep.txt").write_text(f"{texts[7].split()[-1]}\nnowhere\n")
    Path("drop.txt").write_text("\n".join(texts[0].split()[:5]))
    ample = run(*arguments, *files)
    assert not spilled["Symbols"]
    assert run(*arguments, *files, *TIGHT) == ample
    assert spilled["Symbols"]


def test_counts_stay_exact_when_partitions_are_split_again(spilled, monkeypatch):
    monkeypatch.setattr(symbols, "_PARTITIONS", 3)
    texts, labels = documents(400)
    files = shard_files(texts, labels, [200])
    found = report("reduce", *files, *AS_WRITTEN, "--by", "tfidf", "--top", 40, *TIGHT)
    assert spilled["Symbols"] > 20
    tokens = Counter(word for text in texts for word in text.split())
    docs = Counter(word for text in texts for word in set(text.split()))
    scores = {word: tokens[word] / tokens.total() * math.log(400 / docs[word]) for word in docs}
    assert list(found) == sorted(scores, key=lambda word: (-scores[word], word))[:40]
    for word, row in found.items():
        assert (row["docs"], row["tfidf"]) == (docs[word], pytest.approx(scores[word]))


def test_text_without_spaces_is_analysed_a_little_at_a_time():
    texts = ["".join(chr(0x4E00 + n * k % 997) for k in range(300)) + "。dogs" for n in range(300)]
    assert run("tokenize", corpus(texts), *TIGHT).data == run("tokenize", corpus(texts)).data


@pytest.mark.parametrize("window", [1, 13, 100])
def test_long_documents_are_analysed_in_windows(window, monkeypatch):
    long = (
        "The dog's 内存泄漏。running DOGS、ภาษาไทย don't，e\u0301te\u0301.dogs,日本のテスト\n"
        "red-fox NET \nShr hen\n\nowl\n" * 20
    )
    file = corpus(["", "cats", long, "", "x" * 900 + " cat", long[9:]], list("ababab"))
    jobs = [["tokenize", "--to", "tokens"], ["tfidf"], ["concordance", "running dog"]]
    whole = [run(*job, file, "--ngrams", 3) for job in jobs]
    monkeypatch.setattr(tokenizer, "WINDOW_BYTES", window)
    assert [run(*job, file, "--ngrams", 3, *TIGHT) for job in jobs] == whole


@pytest.mark.parametrize("several", [False, True])
def test_terms_are_scored_the_same_in_blocks(several, monkeypatch):
    texts, labels = documents(90, unique_words=2)
    if several:
        labels = [[label, f"d{n % 4}"][: n % 3] for n, label in enumerate(labels)]
    files = shard_files(texts, labels, [30, 60])
    whole = run("rank", *files)
    monkeypatch.setattr(problem, "_BLOCK_CELLS", 100)
    monkeypatch.setattr(presence, "_FEWEST_TO_SUM", 0)
    assert run("rank", *files) == whole


def test_many_classes_need_no_table_of_all_terms_by_all_classes(monkeypatch):
    monkeypatch.setattr(problem, "_BLOCK_CELLS", 1 << 19)
    texts, _ = documents(1000, unique_words=10)
    run("tfidf", corpus(texts, [f"c{n}" for n in range(1000)]), "-o", "terms.tfss")
    run("rank", "terms.tfss", "--top", 1)  # loads the kernels
    tracemalloc.start()
    best = json.loads(run("rank", "terms.tfss", "--top", 1, "--to", "jsonl").out)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1000 * 10_000 * 8 / 2
    # Each document is a class, so the gain is the entropy of the term itself.
    share = best["docs"] / 1000
    assert best["score"] == pytest.approx(-sum(p * math.log2(p) for p in (share, 1 - share)))


@pytest.mark.parametrize("size", ["1", "G", "0M", "-1G", "1.2.3G", "lots"])
def test_a_bad_size_is_refused(size):
    assert "not a size such as" in fails("reduce", corpus(["dog"]), "--memory", size, status=2)
