// Cross-validates naive Bayes, as learners/bayes.py does for `evaluate`.

import { most, remembered, sum, upTo } from "./arrays.js";
import { data } from "./data.js";
import { cellsOf } from "./features.js";
import { likelihoodsOf } from "./likelihoods.js";
import { placesOf } from "./task.js";

export const FOLDS = most(data.rows.folds) + 1;

// A fold's `y` hides the labels of its own rows, and its `places` number those that it tests.
export function foldsOf(task) {
  return upTo(FOLDS).map((fold) => {
    const y = task.y.map((label, row) => (data.rows.folds[row] === fold ? -1 : label));
    const sizes = new Float64Array(task.classes.length);
    for (const label of y) if (label >= 0) sizes[label]++;
    const tested = task.tested.filter((row) => data.rows.folds[row] === fold);
    const places = placesOf(tested);
    const fitted = { y, sizes, tested, places, guards: data.rows.guards?.[fold] ?? {} };
    return { ...fitted, likelihoods: remembered((feature) => likelihoodsOf(feature, fitted)) };
  });
}

// Being missing counts where it tells the class, and once for columns that mostly lack together.
function tellingByMissing(selection, { missingTells = [], twins }) {
  const firsts = [];
  missingTells.forEach((feature, at) => {
    const isTwin = (first) => twins[at * missingTells.length + first];
    if (selection.includes(feature) && !firsts.some(isTwin)) firsts.push(at);
  });
  return firsts.map((at) => missingTells[at]);
}

// Returns the scores of a row of zeros, and how each tested row's stored cells correct those.
function scoresOf(selection, fold) {
  const { sizes, places, tested } = fold;
  const classes = sizes.length;
  const base = sizes.map(Math.log);
  const corrections = new Float64Array(tested.length * classes);
  const telling = tellingByMissing(selection, fold.guards);
  const nothing = new Float64Array(classes);
  for (const feature of selection) {
    const { indices, values } = cellsOf(feature);
    const { ofValue, ofZero, ofKnown, ofMissing } = fold.likelihoods(feature);
    const tells = telling.includes(feature);
    const ifKnown = tells ? ofKnown : nothing;
    const ifMissing = tells ? ofMissing.map((log, label) => log - ofKnown[label]) : nothing;
    for (let label = 0; label < classes; label++) base[label] += ifKnown[label] + ofZero[label];
    for (let cell = 0; cell < indices.length; cell++) {
      const first = places[indices[cell]] * classes;
      if (first < 0) continue;
      const logs = Number.isNaN(values[cell]) ? ifMissing : ofValue(values[cell]);
      for (let label = 0; label < classes; label++) {
        corrections[first + label] += logs[label] - ofZero[label];
      }
    }
  }
  return { base, corrections };
}

// Of classes that only rounding sets apart, the first wins.
function predictions(selection, fold) {
  const { base, corrections } = scoresOf(selection, fold);
  return fold.tested.map((_, place) => {
    let [best, bestScore] = [0, -Infinity];
    for (let label = 0; label < base.length; label++) {
      const score = base[label] + corrections[place * base.length + label];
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
  const [right, rows] = [task.classes.map(() => 0), task.classes.map(() => 0)];
  for (const fold of FOLDS > 1 ? folds : []) {
    predictions(selection, fold).forEach((predicted, place) => {
      const label = task.y[fold.tested[place]];
      rows[label]++;
      right[label] += predicted === label;
    });
  }
  const recalls = right.map((count, label) => count / rows[label]).filter((recall) => recall >= 0);
  return { accuracy: sum(right) / sum(rows), balanced: sum(recalls) / recalls.length };
}
