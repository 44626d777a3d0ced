// Looks up what is known of a feature. Each goes by its place among the best ranks.

import { remembered, upTo } from "./arrays.js";
import { data, sparseRows } from "./data.js";
import { brief, dateText, isDate } from "./format.js";

const { names, words, types, ranges, implicit, q } = data.features;
const quoted = new Map(data.features.quoted);
const firstRanges = [0];
for (const some of ranges ?? []) firstRanges.push(firstRanges.at(-1) + some.length);

export const allFeatures = upTo(names.length);
export const nameOf = (feature) => (words ?? names)[feature];
export const argumentOf = (feature) => `--feature ${quoted.get(feature) ?? names[feature]}`;
export const levelsOf = (feature) => data.rows.levels?.[feature];
export const cellsOf = remembered(sparseRows(data.rows.cells));
export const couldBeChance = (feature) => q[feature] >= data.chance;

// In counts, all the rows are one more class.
export const EVERYONE = data.classes.length;
const sizeOf = (number) => data.sizes[number] ?? data.rowCount;

const explicitCounts = remembered(sparseRows(data.features.counts));

function explicitCount(value, number) {
  const { indices, values } = explicitCounts(value);
  return values[indices.indexOf(number)] ?? 0;
}

// Counts a class's rows in each of a feature's ranges. A term's are absent and present.
export function countsOf(feature, number) {
  const counts = ranges
    ? ranges[feature].map((_, code) => explicitCount(firstRanges[feature] + code, number))
    : [0, explicitCount(feature, number)];
  counts[implicit?.[feature] ?? 0] = counts.reduce((rest, n) => rest - n, sizeOf(number));
  return counts;
}

export const classesHolding = (term) =>
  [...explicitCounts(term).indices].filter((number) => number !== EVERYONE);

export function valueText(feature, value) {
  if (Number.isNaN(value)) return "missing";
  const type = types?.[feature];
  return levelsOf(feature)?.[value] ?? (isDate(type) ? dateText(value, type) : brief(value, 10));
}

// Each method's rank and score for the features that it ranks.
export const methods = data.methods.map((method) => {
  const [ranks, scores] = [[], []];
  let rank = 0;
  method.order.forEach((feature, at) => {
    rank += 1 + method.skipped[at];
    [ranks[feature], scores[feature]] = [rank, method.scores[at]];
  });
  return { ...method, ranks, scores };
});
