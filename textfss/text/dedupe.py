"""Drop repeated documents from a corpus."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np
import pyarrow as pa
import xxhash

from textfss.arrays.interning import StringTable
from textfss.data.dataset import Batch, Dataset, Shards
from textfss.data.spelling import Key, label_key
from textfss.runtime import notes
from textfss.runtime.errors import UsageError, counted


def dedupe(corpus: Dataset) -> Dataset:
    """Keep the first of the rows that have the same text and the same labels.

    A text that comes with two different labels stays twice, so row order cannot pick its class.
    """
    if isinstance(corpus.batches, Shards):
        raise UsageError("--dedupe needs all the documents on one machine; leave out --scheduler")

    def batches() -> Iterator[Batch]:
        seen, key = StringTable(), cache(label_key(corpus.recipe.roles))
        rows = 0
        for batch in corpus.batches:
            known = len(seen)
            numbers, first = np.unique(seen.add(_digests(batch, key)), return_index=True)
            kept = first[numbers >= known]
            rows += len(batch)
            yield batch.take(kept)
        if rows > len(seen):
            notes.notice(f"{corpus.name}: dropped {counted(rows - len(seen), 'repeated document')}")

    return replace(corpus, batches=batches())


def _digests(batch: Batch, key: Key) -> pa.Array:
    texts, labels = batch.cells.view(pa.binary()).to_pylist(), batch.labels.to_pylist()
    digests = [
        xxhash.xxh3_128_digest(repr(sorted(map(str, map(key, names)))).encode() + text.strip())
        for text, names in zip(texts, labels, strict=True)
    ]
    return pa.array(digests, pa.binary())
