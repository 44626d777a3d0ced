// Cross-validates naive Bayes, as learners/bayes.py does for `evaluate`.

import { most, sum, upTo } from "./arrays.js";
import { data } from "./data.js";
import { cellsOf, levelsOf } from "./features.js";

export const FOLDS = most(data.rows.folds) + 1;

// A fold's `y` hides the labels of its own rows, and its `places` number those that it tests.
export function foldsOf(task) {
  return upTo(FOLDS).map((fold) => {
    const y = task.y.map((label, row) => (data.rows.folds[row] === fold ? -1 : label));
    const sizes = new Float64Array(task.classes.length);
    for (const label of y) if (label >= 0) sizes[label]++;
    const tested = task.tested.filter((row) => data.rows.folds[row] === fold);
    const places = new Int32Array(y.length).fill(-1);
    for (const [place, row] of tested.entries()) places[row] = place;
    return { y, sizes, tested, places, guards: data.rows.foldGuards?.[fold] };
  });
}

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

// Numbers are measured in the least deviation that a class may have.
function numberModel({ indices, values }, { y }, known, unit) {
  const [means, variances, zeros] = [known.map(() => 0), known.map(() => 0), known.slice()];
  for (let cell = 0; cell < indices.length; cell++) {
    const label = y[indices[cell]];
    if (label < 0 || Number.isNaN(values[cell])) continue;
    means[label] += values[cell] / unit / known[label];
    zeros[label]--;
  }
  for (let cell = 0; cell < indices.length; cell++) {
    const label = y[indices[cell]];
    if (label < 0 || Number.isNaN(values[cell])) continue;
    variances[label] += (values[cell] / unit - means[label]) ** 2 / known[label];
  }
  const shares = known.map((count) => count / (sum(known) || 1));
  const overall = sum(shares.map((share, label) => share * means[label]));
  const own = variances.map((part, at) => part + (zeros[at] * means[at] ** 2) / (known[at] || 1));
  const spread = sum(shares.map((share, at) => share * (own[at] + (means[at] - overall) ** 2)));
  const centres = means.map((mean, label) => (known[label] ? mean : overall));
  const sharpness = own.map((variance, at) => 0.5 / Math.max(known[at] ? variance : spread, 1));
  const peaks = sharpness.map((sharp) => 0.5 * Math.log(sharp));
  const logs = new Float64Array(known.length);
  return (value) => {
    for (let label = 0; label < logs.length; label++) {
      logs[label] = peaks[label] - sharpness[label] * (value / unit - centres[label]) ** 2;
    }
    return logs;
  };
}

function modelOf(feature, fold, known) {
  const cells = cellsOf(feature);
  if (data.isText) return levelModel(cells, fold, known, 2, (count) => +(count > 0));
  const levels = levelsOf(feature);
  if (!levels) return numberModel(cells, fold, known, fold.guards.leastDeviation[feature]);
  const nothing = known.map(() => 0);
  if (fold.guards.isNoise[feature]) return () => nothing;
  return levelModel(cells, fold, known, levels.length || 1, (code) => code);
}

// Being missing counts where it tells the class, and once for columns that mostly lack together.
function tellingByMissing(selection, { y, guards }) {
  const firsts = new Map();
  for (const feature of selection.filter((one) => guards?.missingTells[one])) {
    const { indices, values } = cellsOf(feature);
    const rows = indices.filter((row, cell) => y[row] >= 0 && Number.isNaN(values[cell]));
    const isApart = (other) => {
      const both = rows.filter((row) => other.has(row)).length;
      return 2 * both <= rows.length + other.size - both;
    };
    if ([...firsts.values()].every(isApart)) firsts.set(feature, new Set(rows));
  }
  return firsts;
}

// Every row starts from the scores of a row of zeros, and its stored cells correct those.
function predictions(selection, fold) {
  const { sizes, places, tested } = fold;
  const classes = sizes.length;
  const base = sizes.map(Math.log);
  const scores = new Float64Array(tested.length * classes);
  const telling = tellingByMissing(selection, fold);
  const nothing = new Float64Array(classes);
  for (const feature of selection) {
    const { indices, values } = cellsOf(feature);
    const missing = data.isText ? nothing : missingCounts({ indices, values }, fold);
    const model = modelOf(
      feature,
      fold,
      sizes.map((size, label) => size - missing[label]),
    );
    const shares =
      telling.has(feature) && missing.map((count, at) => (count + 1) / (sizes[at] + 2));
    const ifKnown = shares ? shares.map((share) => Math.log(1 - share)) : nothing;
    const ifMissing = shares ? shares.map((share, at) => Math.log(share) - ifKnown[at]) : nothing;
    const ifZero = indices.length < places.length ? model(0).slice() : nothing;
    for (let label = 0; label < classes; label++) base[label] += ifKnown[label] + ifZero[label];
    for (let cell = 0; cell < indices.length; cell++) {
      const first = places[indices[cell]] * classes;
      if (first < 0) continue;
      const logs = Number.isNaN(values[cell]) ? ifMissing : model(values[cell]);
      for (let label = 0; label < classes; label++)
        scores[first + label] += logs[label] - ifZero[label];
    }
  }
  return tested.map((_, place) => {
    let [best, bestScore] = [0, -Infinity];
    for (let label = 0; label < classes; label++) {
      const score = base[label] + scores[place * classes + label];
      if (score > bestScore + 1e-9) {
        best = label;
        bestScore = score;
      }
    }
    return best;
  });
}

// Returns the share of rows that are right, and the mean of that over the classes.
export function crossValidated(selection, task, folds) {
  const [right, rows] = [0, 0].map(() => new Float64Array(task.classes.length));
  for (const fold of folds) {
    predictions(selection, fold).forEach((predicted, place) => {
      const label = task.y[fold.tested[place]];
      rows[label]++;
      right[label] += predicted === label;
    });
  }
  const recalls = right.map((count, label) => count / rows[label]).filter((recall) => recall >= 0);
  return { accuracy: sum(right) / sum(rows), balanced: sum(recalls) / recalls.length };
}
