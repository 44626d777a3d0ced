"""Compares `--by joint` with InfoGain, by the accuracy of logistic regression on term presence."""

import numpy as np
from bench import inputs

import textfss

SIZES = [25, 50, 100]
PITS = {"text": ["Subject", "Description"], "label": "Severity", "encoding": "latin-1"}
SMALL = {f"pits{name}.csv": PITS for name in "ABCDE"} | {
    "SMSSpamCollection.tsv": {"header": False, "label": "1", "text": "2"},
    "ReutersCorn-train.arff": {},
    "waimai_10k.csv": {"text": "review"},
}


def newsgroup_samples():
    """Yields small corpora that, unlike the others, played no part in choosing the constants."""
    records, random = inputs.newsgroups(), np.random.default_rng(7)
    names = sorted({record["label"] for record in records})
    for number, count in enumerate([2, 2, 2, 5, 5, 5], 1):
        groups = set(random.choice(names, count, replace=False))
        posts = random.permutation([r for r in records if r["label"] in groups])[:1500]
        data = textfss.read([r["text"] for r in posts], [r["label"] for r in posts])
        yield f"1,500 posts of {count} newsgroups ({number})", data


def row(name, data, **plan):
    report = data.evaluate(
        ["infogain", "joint"], SIZES, "logistic", weight="binary", normalize=False, **plan
    )
    infogain, joint = 100 * np.array(report["accuracy"][1:]).reshape(2, -1)
    cells = (f"{b:.1f} ({a:.1f})" for a, b in zip(infogain, joint, strict=True))
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def run(bench):
    print(
        f"| joint (InfoGain) | {' | '.join(f'{size} terms' for size in SIZES)} |\n|---|---|---|---|"
    )
    for name in "20ng", "reuters-r8":
        data = textfss.read(inputs.DATA / f"text/{name}.jsonl.gz", id="split")
        row(f"{name}, published split", data, ids="split")
    for name, options in SMALL.items():
        row(name.partition(".")[0], textfss.read(inputs.DATA / "text" / name, **options), repeats=2)
    for name, data in newsgroup_samples():
        row(name, data, repeats=2)
