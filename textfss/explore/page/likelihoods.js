// Fits naive Bayes to one feature in one fold, as learners/bayes.py does.

import { sum } from "./arrays.js";
import { data } from "./data.js";
import { cellsOf, levelsOf } from "./features.js";

const hasZeros = ({ indices }, { y }) => indices.length < y.length;

function missingCounts({ indices, values }, { y, sizes }) {
  const counts = new Float64Array(sizes.length);
  for (let cell = 0; cell < indices.length; cell++) {
    if (Number.isNaN(values[cell]) && y[indices[cell]] >= 0) counts[y[indices[cell]]]++;
  }
  return counts;
}

// Each model is a function from a known value to its log probability in each class.
function levelModel({ indices, values }, { y, places }, known, levels, levelOf) {
  const counts = [known.slice()];
  // Of very many levels, only those that will be asked for are worth their memory.
  for (let cell = 0; cell < indices.length; cell++) {
    if (places[indices[cell]] >= 0 && values[cell] > 0) {
      counts[levelOf(values[cell])] ??= new Float64Array(known.length);
    }
  }
  for (let cell = 0; cell < indices.length; cell++) {
    const label = y[indices[cell]];
    if (label < 0 || !(values[cell] > 0)) continue;
    const ofLevel = counts[levelOf(values[cell])];
    counts[0][label]--;
    if (ofLevel) ofLevel[label]++;
  }
  const logs = counts.map((ofLevel) =>
    ofLevel.map((count, label) => Math.log((count + 1) / (known[label] + levels))),
  );
  return (value) => logs[levelOf(value)];
}

// Numbers are measured in the least deviation that a class may have, from a point among them.
function numberModel({ indices, values }, { y }, known, unit) {
  const origin = hasZeros({ indices }, { y }) ? 0 : (values.find(Number.isFinite) ?? 0);
  const measured = (value) => (value - origin) / unit;
  const [means, variances, zeros] = [known.map(() => 0), known.map(() => 0), known.slice()];
  for (let cell = 0; cell < indices.length; cell++) {
    const label = y[indices[cell]];
    if (label < 0 || Number.isNaN(values[cell])) continue;
    means[label] += measured(values[cell]) / known[label];
    zeros[label]--;
  }
  for (let cell = 0; cell < indices.length; cell++) {
    const label = y[indices[cell]];
    if (label < 0 || Number.isNaN(values[cell])) continue;
    variances[label] += (measured(values[cell]) - means[label]) ** 2 / known[label];
  }
  const total = sum(known) || 1;
  const shares = known.map((count) => count / total);
  const overall = sum(shares.map((share, label) => share * means[label]));
  const own = variances.map((part, at) => part + (zeros[at] * means[at] ** 2) / (known[at] || 1));
  const spread = sum(shares.map((share, at) => share * (own[at] + (means[at] - overall) ** 2)));
  const centres = means.map((mean, label) => (known[label] ? mean : overall));
  const sharpness = own.map((variance, at) => 0.5 / Math.max(known[at] ? variance : spread, 1));
  const peaks = sharpness.map((sharp) => 0.5 * Math.log(sharp));
  const logs = new Float64Array(known.length);
  return (value) => {
    const place = measured(value);
    for (let label = 0; label < logs.length; label++) {
      logs[label] = peaks[label] - sharpness[label] * (place - centres[label]) ** 2;
    }
    return logs;
  };
}

function modelOf(feature, fold, known) {
  const cells = cellsOf(feature);
  if (data.isText) return levelModel(cells, fold, known, 2, (count) => +(count > 0));
  if (!levelsOf(feature))
    return numberModel(cells, fold, known, fold.guards.leastDeviation[feature]);
  const nothing = known.map(() => 0);
  if (fold.guards.isFlat[feature]) return () => nothing;
  return levelModel(cells, fold, known, data.rows.levelCounts[feature], (code) => code);
}

// Returns the feature's log probabilities in each class: of a known value, of a zero that is not
// stored, and of being known or missing.
export function likelihoodsOf(feature, fold) {
  const cells = cellsOf(feature);
  const missing = missingCounts(cells, fold);
  const known = fold.sizes.map((size, label) => size - missing[label]);
  const ofValue = modelOf(feature, fold, known);
  const shares = missing.map((count, label) => (count + 1) / (fold.sizes[label] + 2));
  return {
    ofValue,
    ofZero: hasZeros(cells, fold) ? ofValue(0).slice() : known.map(() => 0),
    ofKnown: shares.map((share) => Math.log(1 - share)),
    ofMissing: shares.map(Math.log),
  };
}
