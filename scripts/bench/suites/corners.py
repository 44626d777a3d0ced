"""Times whole processes on inputs of unusual shape, and on a tenth of each to show the growth."""

import re
from itertools import cycle, islice

import numpy as np
import pandas as pd
from bench.inputs import DATA, made_once, newsgroups, table, write_records
from bench.timing import PEER, TEXTFSS


def write_corpus(path, labelled_texts):
    write_records(path, ({"label": label, "text": text} for label, text in labelled_texts))


@made_once("chinese-{}.jsonl")
def chinese(path, documents):
    """Each clause joins the start of one review's clause to the end of another's, so few recur."""
    reviews = pd.read_csv(DATA / "text/waimai_10k.csv")
    clauses = {
        str(label): re.findall(r"\w{4,}", " ".join(group["review"]))
        for label, group in reviews.groupby("label")
    }
    random = np.random.default_rng(0)

    def text(pool):
        pairs = random.integers(len(pool), size=(random.integers(2, 16), 2)).tolist()
        return "，".join(pool[a][:-1] + pool[b][1:] for a, b in pairs) + "。"

    write_corpus(path, ((n, text(pool)) for n, pool in islice(cycle(clauses.items()), documents)))


@made_once("huge-documents-{}.jsonl")
def huge_documents(path, posts):
    """Writes four documents, each of this many posts from five newsgroups."""
    records = newsgroups()
    groups = sorted({record["label"] for record in records})
    texts = ([r["text"] for r in records if r["label"] in groups[n::4]] for n in range(4))
    joined = ("\n".join(islice(cycle(pool), posts)) for pool in texts)
    write_corpus(path, zip("aabb", joined, strict=True))


def paragraphs(count):
    parts = ((r["label"], part) for r in newsgroups() for part in r["text"].split("\n\n"))
    return enumerate(islice(cycle(part for part in parts if len(part[1]) > 80), count))


@made_once("folder-of-{}")
def folder(path, files):
    for number, (label, text) in paragraphs(files):
        (path / label).mkdir(parents=True, exist_ok=True)
        (path / label / f"{number}.txt").write_text(text, "utf-8")


@made_once("classes-{}.jsonl")
def many_classes(path, classes):
    """A class is a hundred paragraphs in a row."""
    write_corpus(path, ((f"c{n // 100}", text) for n, (_, text) in paragraphs(100 * classes)))


@made_once("keys-{}-{}.csv")
def keys(path, values, classes):
    """Each value of a nominal column has two rows. It tells the class, and so does a number."""
    random = np.random.default_rng(0)
    key = random.permutation(2 * values) % values
    label = key % (classes or values)
    columns = {"key": np.char.add("k", key.astype(str)), "x": label + 1.2 * random.random(len(key))}
    pd.DataFrame(columns | {"label": np.char.add("c", label.astype(str))}).to_csv(path, index=False)


# The job, its command, its peer, the maker of its input, and that input's size and a tenth of it.
CORNERS = [
    ("Chinese, 100,000 documents", "reduce", "characters", chinese, [100_000], [10_000]),
    ("four huge documents", "reduce", "sklearn", huge_documents, [10_000], [1000]),
    ("a folder of 100,000 files", "reduce", "sklearn", folder, [100_000], [10_000]),
    ("1,000 classes", "reduce", "sklearn", many_classes, [1000], [100]),
    ("1,000,000 x 20", "rank", "anova", table, [1_000_000, 20], [100_000, 20]),
    ("200 x 20,000", "rank", "anova", table, [200, 20_000], [200, 2000]),
]
WITH_MANY_CLASSES = "ranges", "nomogram", "evaluate", "lda --dims 10", "rules"
# A command, and its number of classes, where 0 is one for each value.
WITH_MANY_VALUES = ("rank --by cfs", 2), ("rank --by mrmr", 2), ("rules", 2), ("rank", 0)


def run(bench):
    for corner, command, peer, make, size, tenth in CORNERS:
        if bench.wants(job := f"`{command}`, {corner}"):
            path = make(bench.work, *size)
            peers = {
                "scikit-learn": f"{PEER} {peer} {path}",
                "a tenth of the input": f"{TEXTFSS} {command} {make(bench.work, *tenth)}",
            }
            bench.compare(job, f"{TEXTFSS} {command} {path}", peers)
    for command in WITH_MANY_CLASSES:
        if bench.wants(job := f"`{command}`, 1,000 classes"):
            large, tenth = (
                f"{TEXTFSS} {command} {many_classes(bench.work, n)}" for n in (1000, 100)
            )
            bench.compare(job, large, {"a tenth of the rows and classes": tenth})
    for command, classes in WITH_MANY_VALUES:
        if bench.wants(job := f"`{command}`, 70,000 values and {classes or 70_000:,} classes"):
            large, tenth = (
                f"{TEXTFSS} {command} {keys(bench.work, n, classes)}" for n in (70_000, 7000)
            )
            bench.compare(job, large, {"a tenth of the rows and values": tenth})
