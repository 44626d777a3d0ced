// Says which axes the scatter plot can have, and where each drawn row lies on one.

import { least, mean, most, upTo } from "./arrays.js";
import { className } from "./classes.js";
import { data } from "./data.js";
import { levelsOf, nameOf, valueText } from "./features.js";
import { brief, isDate } from "./format.js";
import { knownOf, missingAs } from "./points.js";

const SKEW = 12; // times the typical size that the largest value may have on a plain scale

const plainAxis = (title, places) => ({ title, places, low: least(places), high: most(places) });

// A few large values would squash the rest. They get a scale that is logarithmic far from 0.
function numberAxis(title, values, known = values) {
  const sizes = known.map(Math.abs).filter(Boolean).sort();
  const [typical, largest] = [sizes[Math.floor(sizes.length / 2)], sizes.at(-1)];
  if (!(largest > SKEW * typical)) return plainAxis(title, values);
  const placeOf = (value) => Math.asinh(value / typical);
  const axis = plainAxis(`${title} (log scale)`, values.map(placeOf));
  const powers = upTo(12).map((step) => 10 ** (Math.floor(Math.log10(largest)) - step));
  const round = [1, -1, 3, -3].flatMap((factor) => powers.map((power) => factor * power));
  const ticks = [0, ...round.filter((value) => Math.abs(value) > typical / 2)].map((value) => [
    placeOf(value),
    brief(value),
  ]);
  return { ...axis, ticks: ticks.filter(([place]) => axis.low <= place && place <= axis.high) };
}

// Only the levels that some row has get a place.
function levelAxis(title, codes, nameOfCode) {
  const used = [...new Set(codes)].sort((a, b) => a - b);
  const placeOf = new Map(used.map((code, place) => [code, place]));
  const places = Float64Array.from(codes, (code) => placeOf.get(code));
  const ticks = used.map((code, place) => [place, nameOfCode(code)]);
  return { title, places, ticks, low: -0.5, high: used.length - 0.5, hasLevels: true };
}

function featureAxis(feature, values) {
  const [name, levels, known] = [nameOf(feature), levelsOf(feature), knownOf(values)];
  if (levels)
    return levelAxis(name, missingAs(values, levels.length), (code) => levels[code] ?? "missing");
  const title = known.length < values.length ? `${name} (missing at the mean)` : name;
  const places = missingAs(values, mean(known));
  if (!isDate(data.features.types?.[feature])) {
    return numberAxis(data.isText ? `weight of ${name}` : title, places, known);
  }
  const axis = plainAxis(title, places);
  const spots = [axis.low, (axis.low + axis.high) / 2, axis.high];
  return { ...axis, ticks: spots.map((spot) => [spot, valueText(feature, spot)]) };
}

// Each choice has an `id` that holds for any selection, a `title`, and a function for its `axis`.
export function axisChoices(selection, judge) {
  const principal = (selection.length > 2 ? [0, 1] : []).map((at) => {
    const title = `principal axis ${at + 1}`;
    return {
      id: `axis${at + 1}`,
      title,
      axis: () => numberAxis(title, judge.principal(selection)[at]),
    };
  });
  const own = selection.map((feature) => ({
    id: `feature:${data.features.names[feature]}`,
    title: nameOf(feature),
    axis: () => featureAxis(feature, judge.valuesOf(feature)),
  }));
  const classAxis = () =>
    levelAxis("class", judge.y, (label) => className(judge.task.classes[label]));
  return [...principal, ...own, { id: "class", title: "class", axis: classAxis }];
}
