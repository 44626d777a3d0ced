// Grows a minimum spanning tree by Prim's method, and judges it, as spanning.py and trees.py do.

import { nonZero, sum, tally, upTo } from "./arrays.js";

// Squares that differ only in their last 20 bits tie, and then the earlier row wins.
function coarse(square) {
  const spread = square * (2 ** 20 + 1);
  return spread - (spread - square);
}

// Returns the edges. A column adds at most 1 to a squared distance.
export function spanningTree(columns, count) {
  const holders = columns.map(nonZero);
  const outside = Int32Array.from(upTo(count).slice(1));
  const [squares, nearest] = [new Float64Array(count), new Float64Array(count).fill(Infinity)];
  const parents = new Int32Array(count);
  const edges = [];
  let newest = 0;
  for (let left = count - 1; left > 0; left--) {
    squares.fill(0);
    for (let column = 0; column < columns.length; column++) {
      const values = columns[column];
      const own = values[newest];
      const rows = own || holders[column].length > left ? outside : holders[column];
      const end = rows === outside ? left : rows.length;
      for (let at = 0; at < end; at++) {
        const square = (values[rows[at]] - own) * (values[rows[at]] - own);
        const isFar = Number(square > 1); // Math.min would branch, and often guess wrong.
        squares[rows[at]] += square * (1 - isFar) + isFar;
      }
    }
    let best = 0;
    for (let at = 0; at < left; at++) {
      const row = outside[at];
      const square = coarse(squares[row]);
      if (square < nearest[row] || (square === nearest[row] && newest < parents[row])) {
        nearest[row] = square;
        parents[row] = newest;
      }
      const rival = outside[best];
      if (nearest[row] < nearest[rival] || (nearest[row] === nearest[rival] && row < rival))
        best = at;
    }
    newest = outside[best];
    outside[best] = outside[left - 1];
    edges.push({ from: parents[newest], to: newest, length: Math.sqrt(nearest[newest]) });
  }
  return edges;
}

// Returns the share of edges within a class, and Farah and Ray's J, which adds their lengths.
export function treeMerits(edges, y) {
  const sizes = tally(y);
  const between = edges.filter(({ from, to }) => y[from] !== y[to]);
  const within = edges.filter(({ from, to }) => y[from] === y[to]);
  const share = within.length / (edges.length || 1);
  const meritJ = (weigh) => {
    const [across, inside] = [between, within].map(
      (some) => sum(some.map((edge) => weigh(edge) * edge.length)) / sum(some.map(weigh)),
    );
    return (share + (across + inside > 0 ? across / (across + inside) : 0.5)) / 2;
  };
  return {
    "friedman-rafsky": share,
    mst: meritJ(() => 1),
    "mst-weighted": meritJ(({ from, to }) => 1 / sizes.get(y[from]) + 1 / sizes.get(y[to])),
  };
}

// Returns the share of any tree's edges that shuffled labels would leave within a class.
export function shareByChance(y) {
  const pairs = sum([...tally(y).values()].map((size) => size * (size - 1)));
  return pairs / (y.length * (y.length - 1) || 1);
}
