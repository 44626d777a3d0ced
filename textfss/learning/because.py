"""Name the features that did most for each row's class."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.offsets import offsets_of
from textfss.arrays.sparse import Sparse
from textfss.arrays.strings import string_array
from textfss.native import Array, kernel

_SHARES = [f" ({share}%)" if share else " (under 1%)" for share in range(101)]


def because(parts: Sparse, count: int, names_of: Callable[[Array], pa.Array]) -> pa.Array:
    """List each row's `count` largest positive parts of its score, with their shares of all those.

    `names_of` names some of the stored cells, given their positions.
    """
    count = min(count, int(np.diff(parts.indptr).max(initial=0)))
    best, totals = np.full((len(parts), count + 1), -1, np.int32), np.zeros(len(parts))
    _largest(parts.indptr, np.asarray(parts.data, float), best, totals)
    is_listed = best[:, :count] >= 0
    cells, lengths = best[:, :count][is_listed], is_listed.sum(axis=1)
    shares = np.rint(100 * parts.data[cells] / totals.repeat(lengths)).astype(int)
    reasons = pc.binary_join_element_wise(names_of(cells), string_array(_SHARES).take(shares), "")
    return pc.binary_join(pa.ListArray.from_arrays(offsets_of(lengths), reasons), ", ")


@kernel
def _largest(indptr: Array, data: Array, best: Array, totals: Array) -> None:
    """Keep each row of `best` sorted as cells come. Its last place takes what drops out."""
    for row, places in enumerate(best):
        held = 0
        for cell in range(indptr[row], indptr[row + 1]):
            if data[cell] > 0:
                totals[row] += data[cell]
                at = held
                while at and data[places[at - 1]] < data[cell]:
                    places[at] = places[at - 1]
                    at -= 1
                places[at], held = cell, min(held + 1, len(places) - 1)
