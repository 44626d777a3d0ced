// Finds the first two principal axes by power iteration.

import { mean, most, noise, sum } from "./arrays.js";

const PRODUCTS = 5e6; // for each axis; two axes that tie take longer, and either will do
const [LEAST_STEPS, MOST_STEPS] = [20, 1000];

const dot = (one, other) => one.reduce((total, value, at) => total + value * other[at], 0);

function placesOn(axis, columns, count) {
  const places = new Float64Array(count);
  columns.forEach(({ rows, cells }, column) => {
    const weight = axis[column];
    for (let at = 0; at < rows.length; at++) places[rows[at]] += weight * cells[at];
  });
  const centre = mean(places);
  for (let row = 0; row < count; row++) places[row] -= centre;
  return places;
}

function weightsFor(places, columns) {
  return Float64Array.from(columns, ({ rows, cells }) => {
    let weight = 0;
    for (let at = 0; at < rows.length; at++) weight += places[rows[at]] * cells[at];
    return weight;
  });
}

// Returns the unit vector along what `earlier` leaves, or zeros if that is only rounding.
function unitApartFrom(earlier, vector) {
  const along = earlier ? dot(earlier, vector) : 0;
  const left = vector.map((value, at) => value - along * (earlier?.[at] ?? 0));
  const length = Math.sqrt(dot(left, left));
  return left.map((value) => (length > 1e-9 * (1 + Math.abs(along)) ? value / length : 0));
}

function strongestAxis(columns, count, earlier) {
  const cells = count + sum(columns.map(({ rows }) => rows.length));
  const steps = Math.min(Math.max(PRODUCTS / cells, LEAST_STEPS), MOST_STEPS);
  let axis = unitApartFrom(
    earlier,
    Float64Array.from(columns, (_, at) => noise(at, earlier ? 0 : 1)),
  );
  for (let step = 0, settled = false; step < steps && !settled; step++) {
    const next = unitApartFrom(earlier, weightsFor(placesOn(axis, columns, count), columns));
    settled = Math.abs(dot(axis, next)) > 1 - 1e-10 || !next.some(Boolean);
    axis = next;
  }
  // As in `pca`, the largest weight is positive.
  const largest = most(axis.map(Math.abs));
  const sign = Math.sign(axis.find((weight) => Math.abs(weight) >= largest * (1 - 1e-6)) ?? 1);
  return axis.map((weight) => weight * sign);
}

// Returns each row's place on each axis.
export function principalPlaces(columns, count) {
  const first = strongestAxis(columns, count, null);
  return [first, strongestAxis(columns, count, first)].map((axis) =>
    placesOn(axis, columns, count),
  );
}
