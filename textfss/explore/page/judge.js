// Works out a selection's figures for the chosen classes, and remembers them.

import { latestOnly, remembered } from "./arrays.js";
import { crossValidated, FOLDS, foldsOf } from "./bayes.js";
import { cellsOf } from "./features.js";
import { projectionCoordinates, treeCoordinates, valuesAt } from "./points.js";
import { principalPlaces } from "./projection.js";
import { placesOf, taskOf } from "./task.js";
import { spanningTree, treeMerits } from "./tree.js";

export const keyOf = (selection) => [...selection].sort((a, b) => a - b).join();

// The order of ticking changes no figure.
function forAnyOrder(work) {
  const byKey = remembered((key) => work(key ? key.split(",").map(Number) : []));
  return (selection) => byKey(keyOf(selection));
}

export const judgeOf = latestOnly((chosen) => {
  const task = taskOf(chosen);
  const folds = foldsOf(task);
  const count = task.drawn.length;
  const y = task.drawn.map((row) => task.y[row]);
  const places = placesOf(task.drawn);
  const valuesOf = remembered((feature) => valuesAt(feature, places, count));
  const tree = latestOnly((selection) => spanningTree(treeCoordinates(selection, valuesOf), count));
  return {
    task,
    y, // of the drawn rows
    valuesOf,
    canTest: FOLDS > 1 && task.tested.length > 0,
    // A term of every document weighs 0, so this goes by the cells that are stored.
    holdersOf: remembered((term) => new Set(cellsOf(term).indices.map((row) => places[row]))),
    tree,
    figures: forAnyOrder((selection) => crossValidated(selection, task, folds)),
    merits: (selection) => treeMerits(tree(selection), y),
    principal: latestOnly((selection) =>
      principalPlaces(projectionCoordinates(selection, valuesOf), count),
    ),
  };
});
