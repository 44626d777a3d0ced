// Shows how good the selection is, and how far to believe that.

import { falling, tally } from "./arrays.js";
import { FOLDS } from "./bayes.js";
import { IS_BINARY, sidesText } from "./classes.js";
import { data } from "./data.js";
import { byId, say } from "./dom.js";
import { couldBeChance } from "./features.js";
import { counted, FEATURE, percent, ROW, whole } from "./format.js";
import { judgeOf } from "./judge.js";
import { methodOffers, offersFor } from "./offers.js";
import { state, watch } from "./state.js";
import { heldRows } from "./task.js";

function rowsText({ rows, tested }) {
  const sample = `a sample of ${whole(heldRows.length)} of the ${counted(data.rowCount, ROW)}`;
  const part = rows.length < heldRows.length ? `their ${whole(rows.length)} in ` : "";
  const held = heldRows.length < data.rowCount ? part + sample : `all ${counted(rows.length, ROW)}`;
  return tested.length < rows.length ? `${held}, testing ${whole(tested.length)}` : held;
}

function showFigures(before) {
  const { selection, classes } = state;
  const { task, canTest, figures, merits } = judgeOf(classes);
  const shown = (share) => (canTest ? percent(share) : "–");
  const { accuracy, balanced } = figures(selection);
  const gain = before?.task === task && 100 * (accuracy - before.accuracy);
  say("size", counted(selection.length, FEATURE));
  say("accuracy", shown(accuracy));
  say(
    "gain",
    gain && `${gain > 0 ? "+" : "−"}${Math.abs(gain).toFixed(Math.abs(gain) < 0.05 ? 2 : 1)}`,
  );
  say("majority", shown(figures([]).accuracy));
  say("balanced", shown(balanced));
  say("criterion", selection.length ? merits(selection)["friedman-rafsky"].toFixed(3) : "–");
  return { task, accuracy };
}

// The offer that was taken, or else the nearest in size, shows how much choosing flatters.
function nearestFairOffer() {
  const { selection, taken, classes } = state;
  const known = selection.length ? offersFor(classes).filter(({ fair }) => fair) : [];
  const nearness = (offer) => -Math.abs(Math.log(offer.selection.length / selection.length));
  return known.find(({ title }) => title === taken) ?? falling(known, nearness)[0];
}

function showDoubts() {
  const { figures } = judgeOf(state.classes);
  const offer = nearestFairOffer();
  say("fair", offer?.title === state.taken ? percent(offer.fair) : "–");
  const [seen, anew] = offer ? [figures(offer.selection).accuracy, offer.fair].map(percent) : [];
  // The test against chance is of all the classes.
  const isTested = !state.classes.length || IS_BINARY;
  const doubtful = isTested && state.selection.filter(couldBeChance).length;
  say(
    "doubts",
    state.selection.length && `A choice made on these same ${ROW}s can flatter the accuracy.`,
    offer && `“${offer.title}” gets ${seen}, and ${anew} if picked anew in each fold.`,
    doubtful && `${counted(doubtful, `ticked ${FEATURE}`)} could be chance.`,
  );
}

function showMethod() {
  const { task, canTest } = judgeOf(state.classes);
  const sizes = tally(task.rows.map((row) => task.y[row]));
  const left = task.sides?.map((_, side) => whole(sizes.get(side) ?? 0));
  say(
    "method",
    task.sides && `${sidesText(task.sides)}:`,
    canTest
      ? `Naive Bayes in ${FOLDS} folds, on ${rowsText(task)}.`
      : `Too few distinct ${ROW}s to test on.`,
    task.inBoth &&
      `That is ${left.join(" against ")}, without the ${whole(task.inBoth)} that have both labels.`,
  );
}

export function figuresPanel() {
  let before = null;
  byId("fair").parentNode.hidden = !methodOffers.some(({ fair }) => fair);
  watch(["classes"], showMethod);
  watch(["selection", "classes"], () => {
    before = showFigures(before);
  });
  watch(["selection", "taken", "classes"], showDoubts);
}
