"""Order features and rows so that neither rounding nor the input's order changes the result."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from textfss.arrays.sparse import Sparse
from textfss.data.dataset import Batch
from textfss.data.labels import Classes
from textfss.native import Array, kernel
from textfss.runtime.parallel import ordered_map, slices

ROUNDING = 1e-12  # scores closer than this share of the largest are tied
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_NAN, _INFINITY = np.uint64(0x7FF8 << 48), np.uint64(0x7FF << 53)  # infinity without its sign bit


def best_first(
    scores: Array, names: pa.Array, top: int | None = None, keep: Array | None = None
) -> Array:
    """Return the positions of the `top` scores, falling, with ties by name. -inf is never chosen.

    `scores` and `names` are (features,). The positions in `keep` are always among those returned,
    and take the places of the weakest others.
    """
    candidates = np.flatnonzero(scores > -np.inf)
    top = len(candidates) if top is None else top
    keep = np.zeros(0, int) if keep is None else keep
    finite = scores[np.isfinite(scores)]
    tolerance = ROUNDING * np.abs(finite).max(initial=0)
    if top < len(candidates):
        threshold = -np.partition(-scores[candidates], top)[top]
        candidates = np.union1d(np.flatnonzero(scores >= threshold - 2 * tolerance), keep)
    candidates = candidates[np.argsort(-scores[candidates], kind="stable")]
    falling = scores[candidates]
    tier = np.cumsum(np.append(False, falling[1:] < falling[:-1] - tolerance))[: len(falling)]
    keys = pa.table({"tier": tier, "name": names.take(candidates)})
    order = pc.sort_indices(keys, [("tier", "ascending"), ("name", "ascending")]).to_numpy()
    ranked = candidates[order]
    kept = np.isin(ranked, keep)
    return ranked[kept | (np.cumsum(~kept) <= top - len(keep))]


def tied_for_best(scores: Array) -> Array:
    """Return the positions of the largest score, and of any that only rounding sets apart."""
    return np.flatnonzero(scores >= scores.max() - ROUNDING * abs(scores.max()))


def row_order(batches: Sequence[Batch], seed: int) -> Array:
    """Order rows by a seeded hash of their cells, labels and number among identical rows."""
    return order_of(row_hashes(batches), seed)


def row_hashes(batches: Iterable[Batch]) -> Array:
    parts = (batch[rows] for batch in batches for rows in slices(len(batch), 1 << 15))
    return np.concatenate([np.zeros(0, np.uint64), *ordered_map(_row_hashes, parts)])


def order_of(hashes: Array, seed: int) -> Array:
    order = np.argsort(keys := shuffled(hashes, seed))
    if (is_first := np.append(True, np.diff(keys[order]) != 0)).all():
        return order
    order, places = np.argsort(keys, kind="stable"), np.arange(len(order))
    occurrence = places - np.maximum.accumulate(np.where(is_first, places, 0))
    return order[np.argsort(shuffled(hashes[order] + occurrence.astype(np.uint64), seed))]


def _row_hashes(batch: Batch) -> Array:
    classes = Classes()
    offsets, codes = classes.add(batch.labels)
    names = np.array([xxhash.xxh3_64_intdigest(name.encode()) for name in classes.names], np.uint64)
    labels = np.diff(np.append(np.uint64(0), np.cumsum(names[codes]))[offsets])
    return content_hashes(batch.cells) + labels


def content_hashes(cells: Sparse | Array) -> Array:
    """Hash cells (rows, columns) to (rows,). Equal rows hash alike, however they are stored."""
    rows = Sparse.over(cells)
    hashes = np.zeros(len(rows), np.uint64)
    bits = np.asarray(rows.data, float).view(np.uint64)
    _hash_rows(rows.indptr, rows.indices, bits, hashes)
    return hashes


def shuffled(hashes: Array, seed: int) -> Array:
    """Mix `hashes` (rows,) with a seed, into keys whose sorted order is a shuffle."""
    return _mixed(_mixed(hashes) + np.uint64(seed % 2**64))


def _mixed(bits: Any) -> Any:
    """Scramble the bits with the finaliser of SplitMix64."""
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)


@kernel
def _hash_rows(indptr: Array, indices: Array, bits: Array, hashes: Array) -> None:
    for row in range(len(hashes)):
        total = np.uint64(0)
        for cell in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            size = bits[cell] << np.uint64(1)
            value = _NAN if size > _INFINITY else bits[cell]  # NaN has many bit patterns
            total += _mixed(value + np.uint64(indices[cell] + 1) * _GOLDEN) * np.uint64(size != 0)
        hashes[row] = total
