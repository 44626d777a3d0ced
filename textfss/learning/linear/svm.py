"""Fit linear support vector machines by dual coordinate descent (Hsieh et al. 2008).

Each minimises `sum(w**2 / cost) / 2 + sum(max(0, 1 - sign * (row @ w + bias))**2)`, where the bias
is one more weight. With one cost for all weights that is liblinear's L2-loss problem, with C the
cost. One pass over the rows serves a block of machines, each in its own lane of the processor's
vectors. No lane depends on another, so neither does a result on the blocks or the threads.
"""

import numpy as np

from textfss.arrays.sparse import Sparse
from textfss.native import Array, kernel
from textfss.native.primitives import (
    LANES,
    add_lanes,
    load_lanes,
    multiply_lanes,
    prefetch,
    store_lanes,
)

TOLERANCE = 1e-3  # the duality gap, as a share of the objective
MAX_PASSES = 1_000
_SUM, _STEP, _GAP, _DUAL, _IS_OPEN = range(5)  # rows of the kernel's scratch space


def solve(cells: Sparse, signs: Array, costs: Array, tolerance: float = TOLERANCE) -> Array:
    """Fit up to `LANES` machines, and return their weights as (columns + 1, machines).

    `signs` is (rows, machines), with 1 or -1. `costs` broadcasts to the shape of the weights,
    whose last row is the bias.
    """
    count = signs.shape[1]
    weights, all_costs = _lanes(cells.width + 1), _lanes(cells.width + 1)
    all_signs, scratch = _lanes(len(cells)), _lanes(5)
    all_costs[:, :count], all_signs[:, :count] = costs, signs
    order = np.arange(len(cells), dtype=np.int32)
    data = cells.data.astype(np.float32, copy=False)
    rows = cells.indptr.view(np.uint32), cells.indices.view(np.uint32), data
    curves, alphas = _lanes(len(cells)), _lanes(len(cells))
    state = curves, alphas, weights, scratch
    _measure(*rows, all_costs, curves)
    scratch[_IS_OPEN, :count] = 1
    for number in range(MAX_PASSES):
        if not _descend(*rows, all_signs, all_costs, order, number, tolerance, *state):
            break
    return weights[:, :count]


def _lanes(rows: int) -> Array:
    """Return zeros of the shape (rows, LANES), with each row in one cache line."""
    zeros = np.zeros((rows + 1) * LANES, np.float32)
    start = -zeros.ctypes.data // zeros.itemsize % LANES
    return zeros[start : start + rows * LANES].reshape(rows, LANES)


@kernel
def _measure(indptr: Array, indices: Array, data: Array, costs: Array, curves: Array) -> None:
    """Find the curvature of the dual along each row's coordinate, less the loss's own half."""
    for row in range(len(curves)):
        total = load_lanes(costs, len(costs) - 1)
        for cell in range(indptr[row], indptr[row + 1]):
            total = add_lanes(total, load_lanes(costs, indices[cell]), data[cell] * data[cell])
        store_lanes(curves, row, total)


@kernel
def _descend(
    indptr: Array,
    indices: Array,
    data: Array,
    signs: Array,
    costs: Array,
    order: Array,
    number: int,
    tolerance: float,
    curves: Array,
    alphas: Array,
    weights: Array,
    scratch: Array,
) -> int:
    """Make one pass in a new order. Close the lanes that have settled, and count the others."""
    state, bias = np.uint64(number), len(weights) - 1
    for at in range(len(order) - 1, 0, -1):
        state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
        other = ((state >> np.uint64(32)) * np.uint64(at + 1)) >> np.uint64(32)
        order[at], order[other] = order[other], order[at]
    zero, half = np.float32(0), np.float32(0.5)
    for lane in range(LANES):
        scratch[_GAP, lane] = scratch[_DUAL, lane] = zero
    for at in range(len(order)):
        row, ahead = np.uint32(order[at]), np.uint32(order[min(at + 4, len(order) - 1)])
        prefetch(indptr, order[min(at + 8, len(order) - 1)])
        prefetch(indices, indptr[ahead])
        prefetch(data, indptr[ahead])
        prefetch(signs, ahead * LANES)
        prefetch(curves, ahead * LANES)
        prefetch(alphas, ahead * LANES)
        total = load_lanes(weights, bias)
        for cell in range(indptr[row], indptr[row + 1]):
            total = add_lanes(total, load_lanes(weights, indices[cell]), data[cell])
        store_lanes(scratch, _SUM, total)
        moves = False
        for lane in range(LANES):
            sign, alpha = signs[row, lane] * scratch[_IS_OPEN, lane], alphas[row, lane]
            short = sign * (sign - scratch[_SUM, lane])
            step = max((short - half * alpha) / (curves[row, lane] + half), -alpha) * sign * sign
            loss = max(short, zero) ** 2
            scratch[_GAP, lane] += loss + alpha * (half * half * alpha - short)
            scratch[_DUAL, lane] += half * alpha
            alphas[row, lane], scratch[_STEP, lane] = alpha + step, step * sign
            moves |= step != zero
        if moves:
            steps = load_lanes(scratch, _STEP)
            for cell in range(indptr[row], indptr[row + 1]):
                column = indices[cell]
                change = multiply_lanes(steps, load_lanes(costs, column))
                store_lanes(
                    weights, column, add_lanes(load_lanes(weights, column), change, data[cell])
                )
            change = multiply_lanes(steps, load_lanes(costs, bias))
            store_lanes(weights, bias, add_lanes(load_lanes(weights, bias), change, 1.0))
    still = 0
    for lane in range(LANES):
        # At the optimum the objective is half the sum of the alphas.
        scratch[_IS_OPEN, lane] *= scratch[_GAP, lane] > tolerance * scratch[_DUAL, lane]
        still += scratch[_IS_OPEN, lane] > 0
    return still
