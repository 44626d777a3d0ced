// Turns the drawn rows' values into coordinates, as spanning.py and views.py do.

import { least, mean, most, nonZero } from "./arrays.js";
import { data } from "./data.js";
import { cellsOf, levelsOf } from "./features.js";

const APART = -2; // at least 1 from every level and every scaled number
const WEIGHTS = {
  tfidf: (count, idf) => count * idf,
  "log-tfidf": (count, idf) => (1 + Math.log(count)) * idf,
  count: (count) => count,
  binary: () => 1,
};

// Returns a feature's value in each row that `places` numbers. A term has its weight.
export function valuesAt(feature, places, count) {
  const { indices, values } = cellsOf(feature);
  const { weight, documents, lengths } = data.rows;
  const idf = data.isText && Math.log(documents / data.features.docs[feature]);
  const found = new Float64Array(count);
  indices.forEach((row, cell) => {
    if (places[row] < 0) return;
    const value = values[cell];
    found[places[row]] = data.isText ? WEIGHTS[weight](value, idf) / (lengths[row] || 1) : value;
  });
  return found;
}

export function knownOf(values) {
  return values.includes(NaN) ? values.filter((value) => !Number.isNaN(value)) : values;
}

export function missingAs(values, standIn) {
  return values.includes(NaN)
    ? values.map((value) => (Number.isNaN(value) ? standIn : value))
    : values;
}

// Gives numbers a range of 1. A column whose many levels tell nothing has just one.
function scaled(feature, values) {
  if (data.rows.isFlat[feature]) return values.map((code) => (Number.isNaN(code) ? code : 0));
  if (levelsOf(feature)) return values;
  const [low, high] = [least(knownOf(values)), most(knownOf(values))];
  const anchor = Math.min(Math.max(0, low), high);
  return values.map((value) => (value - anchor) / (high - low || 1));
}

// Terms share one scale, or else the shortest documents would be the nearest to all the others.
function onOneScale(columns) {
  const largest = most(columns.map(most)) || 1;
  return columns.map((weights) => weights.map((weight) => weight / largest));
}

export function treeCoordinates(selection, valuesOf) {
  if (data.isText) return onOneScale(selection.map(valuesOf));
  return selection.map((feature) => {
    const values = scaled(feature, valuesOf(feature));
    const isLevel = levelsOf(feature) || data.rows.missingTells[feature];
    return missingAs(values, isLevel ? APART : mean(knownOf(values)));
  });
}

function sparseColumn(values) {
  const rows = nonZero(values);
  const cells = new Float64Array(rows.length);
  for (let at = 0; at < rows.length; at++) cells[at] = values[rows[at]];
  return { rows, cells };
}

function indicators(codes) {
  const [holders, missing] = [[], []];
  codes.forEach((code, row) => {
    if (!Number.isNaN(code)) holders[code] ??= [];
    (holders[code] ?? missing).push(row);
  });
  return holders.filter(Boolean).map((own) => {
    const share = own.length / (codes.length - missing.length);
    const cells = new Float64Array(own.length + missing.length).fill(1).fill(share, own.length);
    return { rows: Int32Array.from([...own, ...missing]), cells };
  });
}

// Returns sparse columns, with one for each level of a nominal, and missing values at the mean.
export function projectionCoordinates(selection, valuesOf) {
  if (data.isText) return onOneScale(selection.map(valuesOf)).map(sparseColumn);
  return selection.flatMap((feature) => {
    const values = scaled(feature, valuesOf(feature));
    if (levelsOf(feature)) return indicators(values);
    return sparseColumn(missingAs(values, mean(knownOf(values))));
  });
}
