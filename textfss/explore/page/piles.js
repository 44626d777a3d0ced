// Gathers the rows that share a spot, and draws them as one pie of their classes.

import { falling, most, noise, tally } from "./arrays.js";
import { svg } from "./dom.js";
import { colourOf, marker } from "./looks.js";

const MARKER_RADIUS = 3.4;
export const LARGEST_RADIUS = 24;
const FEW_PLACES = 12;

// Against an axis of many values, a level's rows would form a line. So they are spread out.
export function spreadPlaces(axis, other) {
  const isLine = axis.hasLevels && !other.hasLevels && new Set(other.places).size > FEW_PLACES;
  return isLine ? axis.places.map((place, row) => place + 0.6 * noise(row, 0)) : axis.places;
}

// Returns {rows, across, up} for each spot, with the largest first so that it hides no other.
export function pilesOf(axes) {
  const piles = new Map();
  const cell = ({ places, low, high }, row) =>
    Math.round((1e6 * (places[row] - low)) / (high - low || 1));
  axes[0].places.forEach((across, row) => {
    const key = axes.map((axis) => cell(axis, row)).join();
    if (!piles.has(key)) piles.set(key, { key, rows: [], across, up: axes[1].places[row] });
    piles.get(key).rows.push(row);
  });
  return falling(piles.values(), ({ rows }) => rows.length);
}

// A pile's area grows with its rows, from a marker's up to that of `largest`.
export function radiusFor(piles, largest) {
  const extra = Math.max(most(piles.map(({ rows }) => rows.length)) - 1, 1);
  const area = Math.min(Math.max(largest ** 2 - MARKER_RADIUS ** 2, 0) / extra, MARKER_RADIUS ** 2);
  return ({ rows }) => Math.sqrt(MARKER_RADIUS ** 2 + area * (rows.length - 1));
}

// `classes` has the class of each row in the pile.
export function pileMark({ x, y, radius }, classes) {
  const counts = [...tally(classes)].sort(([a], [b]) => a - b);
  const transform = `translate(${x.toFixed(1)} ${y.toFixed(1)})`;
  if (counts.length === 1)
    return marker(classes[0], { transform: `${transform} scale(${radius / MARKER_RADIUS})` });
  const rim = (rows) => {
    const angle = (2 * Math.PI * rows) / classes.length;
    return `${radius * Math.sin(angle)} ${-radius * Math.cos(angle)}`;
  };
  let done = 0;
  const slices = counts.map(([number, count]) => {
    const start = rim(done);
    done += count;
    const d = `M0 0L${start}A${radius} ${radius} 0 ${+(2 * count > classes.length)} 1 ${rim(done)}z`;
    return svg("path", { d, fill: colourOf(number) });
  });
  return svg("g", { transform }, ...slices, svg("circle", { r: radius, class: "rim" }));
}
