"""Drop the columns that do least for linear machines, and fit again (after Guyon et al. 2002)."""

import numpy as np

from textfss.learning.linear.examples import Examples, Penalty
from textfss.native import Array

MANY_COLUMNS = 4_000
KEPT_OF_MANY, KEPT_OF_FEW = 0.4, 0.75  # in each round
_TOLERANCE = 0.1  # The order of the weights is settled long before the weights are.


def eliminate(
    examples: Examples,
    penalty: Penalty,
    top: int,
    sources: Array,
    kept: Array,
) -> tuple[Array, Array]:
    """Return the columns in order, the last to go first, and the merit that each had in the end.

    Rounds stop at `top` columns, and their sizes do not depend on that. `sources` names the column
    of each input, and the columns in `kept` go last. A column has the merits of its inputs.
    """
    count = int(sources.max()) + 1
    order, merits, left = np.arange(count), np.zeros(count), count
    while True:
        found = np.bincount(sources, merits_of(examples, penalty), count)
        standing = np.sort(order[:left])
        merits[standing] = found[standing]
        order[:left] = standing[np.lexsort((-found[standing], ~np.isin(standing, kept)))]
        left = int(left * (KEPT_OF_MANY if left > MANY_COLUMNS else KEPT_OF_FEW))
        if left <= top:
            return order, merits
        stays = np.flatnonzero(np.isin(sources, order[:left]))
        examples, sources = examples.take_columns(stays), sources[stays]
        penalty = penalty.take(stays)


def merits_of(examples: Examples, penalty: Penalty) -> Array:
    """Return each input's length times the sum of its squared weights."""
    blocks = examples.each_block(lambda w: np.square(w[:-1]).sum(axis=1), penalty, _TOLERANCE)
    return sum(blocks, np.zeros(examples.cells.width)) * np.sqrt(examples.squares)
