"""Build the symbol table, which merges the vocabularies of many batches and counts each term.

One merge serves batches, shard files, what was spilled to disk, and a cluster's workers.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.interning import StringTable, partitions_of
from textfss.arrays.offsets import grown, offsets_of
from textfss.arrays.strings import MAX_BYTES, string_array, take_strings
from textfss.data.dataset import Batch, Shards, Vocabulary
from textfss.native import Array, kernel
from textfss.runtime.spool import Spool, memory

_PARTITIONS = 32
_ENTRY_BYTES = 64  # a string's offset, counts and slots, with room to grow
_FEWEST_TO_SPILL = 1000


@dataclass(frozen=True)
class Symbols:
    """Symbols are distinct terms, with their spellings and their counts in some documents."""

    vocabulary: Vocabulary
    counts: Array  # (terms, 2): documents and occurrences

    @classmethod
    def of(cls, batch: Batch, columns: pa.Array) -> "Symbols":
        """Count a batch's terms. `columns` names them if the batch has no vocabulary."""
        vocabulary = batch.vocabulary or unspelled(columns)
        counts = np.zeros((len(vocabulary.terms), 2), np.int64)
        _total(batch.cells.indices.view(np.uint32), batch.cells.data, counts)
        return cls(vocabulary, counts)

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def terms(self) -> pa.Array:
        return self.vocabulary.terms

    @property
    def docs(self) -> Array:
        return self.counts[:, 0]

    @property
    def occurrences(self) -> Array:
        return self.counts[:, 1]

    def where(self, wanted: Array) -> "Symbols":
        vocabulary, chosen = self.vocabulary, np.flatnonzero(wanted)
        owners = vocabulary.spelling_terms.to_numpy()
        spelled = np.flatnonzero(wanted[owners])
        kept = Vocabulary(
            take_strings(vocabulary.terms, chosen),
            take_strings(vocabulary.spellings, spelled),
            pa.array(offsets_of(wanted)[owners[spelled]]),
            vocabulary.spelling_counts.take(spelled),
        )
        return Symbols(kept, self.counts.take(chosen, axis=0))

    def unspelled(self) -> "Symbols":
        return Symbols(unspelled(self.terms), self.counts)

    def among(self, terms: StringTable) -> "Symbols":
        return self.where(terms.find(self.terms) >= 0)

    def split(self, partitions: int, salt: int = 0) -> Iterator["Symbols"]:
        """Partition the symbols by a hash of the term, so each partition can be merged alone."""
        assigned = partitions_of(self.terms, partitions, salt)
        return (self.where(assigned == partition) for partition in range(partitions))

    def commonest_spellings(self) -> pa.Array:
        """Return each term's commonest spelling. The first by name wins a tie."""
        owners = self.vocabulary.spelling_terms.to_numpy()
        counts = self.vocabulary.spelling_counts.to_numpy()
        as_term = self.occurrences - np.bincount(owners, counts, len(self)).astype(np.int64)
        most = as_term.copy()
        np.maximum.at(most, owners, counts)
        owners = np.concatenate([np.arange(len(self)), owners])
        best = np.flatnonzero(np.concatenate([as_term, counts]) == most[owners])
        words = take_strings(pa.concat_arrays([self.terms, self.vocabulary.spellings]), best)
        order = name_order(words)
        _, first = np.unique(owners[best][order], return_index=True)
        return take_strings(words, order[first])


def unspelled(terms: pa.Array) -> Vocabulary:
    return Vocabulary(terms, string_array([]), pa.array([], pa.int32()), pa.array([], pa.int64()))


class SymbolTable:
    def __init__(self) -> None:
        self._terms, self._spellings = StringTable(), StringTable()
        self._counts = np.zeros((0, 2), np.int64)
        self._spelling_terms = np.zeros(0, np.int32)
        self._spelling_counts = np.zeros(0, np.int64)

    def add(self, symbols: Symbols) -> Array:
        """Add the counts of `symbols`, and return this table's number for each of its terms."""
        vocabulary = symbols.vocabulary
        numbers = self._terms.add(vocabulary.terms)
        self._counts = grown(self._counts, len(self._terms))
        _add_rows(symbols.counts, numbers, self._counts)
        spellings = self._spellings.add(vocabulary.spellings)
        self._spelling_terms = grown(self._spelling_terms, len(self._spellings))
        self._spelling_counts = grown(self._spelling_counts, len(self._spellings))
        self._spelling_terms[spellings] = numbers[vocabulary.spelling_terms.to_numpy()]
        np.add.at(self._spelling_counts, spellings, vocabulary.spelling_counts.to_numpy())
        return numbers

    def exceeds(self, size: int) -> bool:
        tables = self._terms, self._spellings
        used = sum(2 * table.nbytes + _ENTRY_BYTES * len(table) for table in tables)
        return used > size and len(self._terms) >= _FEWEST_TO_SPILL

    def symbols(self) -> Symbols:
        size = len(self._spellings)
        spelled = pa.array(self._spelling_terms[:size]), pa.array(self._spelling_counts[:size])
        vocabulary = Vocabulary(self._terms.view(), self._spellings.view(), *spelled)
        return Symbols(vocabulary, self._counts[: len(self._terms)])


def name_order(names: pa.Array) -> Array:
    """Return the sorting order as int64, since numpy 2.0's `take` refuses Arrow's unsigned one."""
    return pc.sort_indices(names).to_numpy().astype(np.int64)


def merge(several: Iterable[Symbols]) -> Symbols:
    table = SymbolTable()
    for symbols in several:
        table.add(symbols)
    return table.symbols()


def merge_within(size: int, several: Iterable[Symbols], depth: int = 0) -> Iterator[Symbols]:
    """Merge symbols into parts of about `size` bytes at most, which share no term.

    A full table is split into partitions on disk, and each is then merged in the same way.
    """
    table = SymbolTable()
    partitions: list[Spool[Symbols]] = []

    def spill() -> None:
        nonlocal table
        full, table = table.symbols(), SymbolTable()
        partitions[:] = partitions or [Spool() for _ in range(_PARTITIONS)]
        for partition, part in zip(partitions, full.split(_PARTITIONS, depth), strict=True):
            partition.append(part)

    for symbols in several:
        table.add(symbols)
        if table.exceeds(size):
            spill()
    if not partitions:
        yield table.symbols()
        return
    spill()
    while partitions:
        yield from merge_within(size, partitions.pop(), depth + 1)


class Census:
    """A census holds a corpus's symbols in disjoint parts: in memory, on disk or on a cluster."""

    def __init__(self, map_parts: Callable[[Callable[[Symbols], Any]], Iterable[Any]]) -> None:
        self._map = map_parts
        sizes = list(map_parts(lambda part: (len(part), int(part.occurrences.sum()))))
        self.distinct, self.tokens = map(sum, zip(*sizes, strict=True))

    @classmethod
    def of(cls, several: Iterable[Symbols]) -> "Census":
        rest = merge_within(min(memory() // 5, MAX_BYTES), several)
        first = list(islice(rest, 2))
        parts = first if len(first) == 1 else Spool(chain(iter(first), rest))
        del first
        return cls(lambda function: map(function, parts))

    @classmethod
    def of_shards(cls, shards: Shards, columns: pa.Array) -> "Census":
        def summarise(batches: Iterable[Batch]) -> Symbols:
            return merge(Symbols.of(batch, columns) for batch in batches)

        return cls(shards.fold_in_partitions(summarise, merge, Symbols.split))

    def sift(self, sieve: Callable[[Symbols], Symbols]) -> Symbols:
        """Filter part by part, so `sieve` may drop only terms that it would drop from the whole."""
        parts = iter(self._map(sieve))
        left = next(parts)
        for part in parts:
            left = sieve(merge([left, part]))
        return left

    def whole(self) -> Symbols:
        return merge(self._map(lambda part: part))

    def among(self, terms: Iterable[str]) -> Symbols:
        return self._among(StringTable.of(string_array(list(terms))))

    def _among(self, wanted: StringTable) -> Symbols:
        return merge(self._map(partial(Symbols.among, terms=wanted)) if len(wanted) else ())

    def words(self, terms: list[str], has_phrases: bool) -> list[str]:
        """Return each term's commonest spelling. N-grams that are no phrases go word by word."""
        splits = 0 if has_phrases else None
        phrases, parts = (
            pc.split_pattern(string_array(terms), " ", max_splits=splits),
            StringTable(),
        )
        numbers = parts.add(phrases.values)
        found = self._among(parts)
        chosen = np.arange(len(parts))  # a word that was never counted stays as it is
        chosen[parts.find(found.terms)] = len(parts) + np.arange(len(found))
        words = pa.concat_arrays([parts.view(), found.commonest_spellings()]).take(chosen[numbers])
        spelled = pa.ListArray.from_arrays(phrases.offsets, words)
        return list(pc.binary_join(spelled, " ").to_pylist())


@kernel
def _total(indices: Array, data: Array, totals: Array) -> None:
    """Add each term's documents and occurrences to `totals` (terms, 2)."""
    for cell in range(len(indices)):
        totals[indices[cell], 0] += 1
        totals[indices[cell], 1] += data[cell]


@kernel
def _add_rows(counts: Array, numbers: Array, totals: Array) -> None:
    for term in range(len(numbers)):
        totals[numbers[term], 0] += counts[term, 0]
        totals[numbers[term], 1] += counts[term, 1]
