"""Makes the benchmark's inputs. Each is made once, from the public data or from a seed."""

import gzip
import json
import os
from functools import wraps
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import pandas as pd

DATA = Path(os.environ["TEXTFSS_DATA"])
_LATIN, _CYRILLIC = "abcdefghijklmnopqrstuvwxyz", "абцдефгхийклмнопярстувшжыз"


def made_once(name):
    """The decorated function writes to a path. Callers give the work folder, and get the path."""

    def decorate(make):
        @wraps(make)
        def cached(work, *arguments):
            path = work / name.format(*arguments)
            if not path.exists():
                draft = path.with_name(f"draft-{path.name}")
                make(draft, *arguments)
                draft.rename(path)
            return path

        return cached

    return decorate


def records(name):
    with gzip.open(DATA / f"text/{name}.jsonl.gz", "rt") as file:
        return [json.loads(line) for line in file]


def newsgroups():
    return records("20ng")


def write_records(path, records):
    with open(path, "w") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


@made_once("20ng-x{}.jsonl")
def repeated(path, times):
    text = gzip.decompress((DATA / "text/20ng.jsonl.gz").read_bytes())
    with open(path, "wb") as file:
        file.writelines([text] * times)


@made_once("20ng-x{}.csv")
def repeated_csv(path, times):
    pd.DataFrame(newsgroups() * times).to_csv(path, index=False)


@made_once("20ng-x{}.parquet")
def repeated_parquet(path, times):
    pd.DataFrame(newsgroups() * times).to_parquet(path, index=False)


@made_once("20ng.fasttext")
def for_fasttext(path):
    lines = (f"__label__{r['label']} {' '.join(r['text'].lower().split())}\n" for r in newsgroups())
    path.write_text("".join(lines))


@made_once("cyrillic.jsonl")
def cyrillic(path):
    """Writes the newsgroups three times over, in Russian letters, quotes and dashes."""
    table = str.maketrans(_LATIN + _LATIN.upper() + '"-', _CYRILLIC + _CYRILLIC.upper() + "»—")
    write_records(path, [r | {"text": r["text"].translate(table)} for r in newsgroups()] * 3)


@made_once("messages.jsonl")
def messages(path):
    """Writes a million single lines of the newsgroups."""
    lines = ((r["label"], line) for r in newsgroups() for line in r["text"].splitlines())
    records = ({"label": label, "text": line} for label, line in lines if len(line) > 20)
    write_records(path, islice(cycle(records), 1_000_000))


@made_once("zipf.jsonl")
def zipf(path):
    """Writes 300 MB of text, with two million distinct words."""
    random = np.random.default_rng(0)
    letters = random.integers(97, 123, (2_300_000, 11), np.uint8)
    letters[np.arange(11) >= random.integers(5, 12, (len(letters), 1))] = 0
    words = np.unique(letters.view("S11"))
    words = random.permutation(words)[:2_150_000].astype(str).astype(object)
    shares = np.cumsum(1 / (np.arange(len(words)) + 10) ** 0.92)

    def records():
        for number in range(165_000):
            ranks = np.searchsorted(shares, random.random(200) * shares[-1])
            ranks[:10] += number % 20  # a little of each text depends on its class
            yield {"label": f"c{number % 20}", "text": " ".join(words[ranks % len(words)])}

    write_records(path, records())


@made_once("table-{}x{}.csv")
def table(path, rows, columns):
    """Writes a table with five classes. A tenth of the columns carry signal."""
    random = np.random.default_rng(0)
    y = random.integers(0, 5, rows)
    values = random.normal(size=(rows, columns))
    values[:, ::10] += random.normal(size=(5, values[:, ::10].shape[1]))[y] * 0.6
    frame = pd.DataFrame(values.round(4), columns=[f"x{n}" for n in range(columns)])
    frame.assign(label=[f"c{n}" for n in y]).to_csv(path, index=False)
