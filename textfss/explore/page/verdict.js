// Shows how good the selection is, beside the controls that replace it or bring it back.

import { falling } from "./arrays.js";
import { FOLDS } from "./bayes.js";
import { sidesText } from "./classes.js";
import { data } from "./data.js";
import { byId, fill, option, say } from "./dom.js";
import { couldBeChance } from "./features.js";
import { counted, FEATURE, percent, ROW, whole } from "./format.js";
import { judgeOf } from "./judge.js";
import { offersFor } from "./offers.js";
import { redo, select, state, steps, undo, watch } from "./state.js";
import { heldRows } from "./task.js";

export const canTest = (task) => FOLDS > 1 && task.tested.length > 0;

function rowsText({ rows, tested }) {
  const sample = `a sample of ${whole(heldRows.length)} of the ${counted(data.rowCount, ROW)}`;
  const part = rows.length < heldRows.length ? `their ${whole(rows.length)} in ` : "";
  const held = heldRows.length < data.rowCount ? part + sample : `all ${counted(rows.length, ROW)}`;
  return tested.length < rows.length ? `${held}, testing ${whole(tested.length)}` : held;
}

function showFigures(before) {
  const { selection, classes } = state;
  const { task, figures, merits } = judgeOf(classes);
  const shown = (share) => (canTest(task) ? percent(share) : "–");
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
  const { task, figures } = judgeOf(state.classes);
  const offer = nearestFairOffer();
  const isTaken = offer?.title === state.taken;
  byId("fair-figure").hidden = !isTaken;
  say("fair", isTaken && percent(offer.fair));
  const doubtful = state.selection.filter(couldBeChance).length;
  const tested = `Naive Bayes in ${FOLDS} folds, on ${rowsText(task)}.`;
  const [seen, anew] = offer ? [figures(offer.selection).accuracy, offer.fair].map(percent) : [];
  say(
    "method",
    task.sides && `${sidesText(task.sides)}:`,
    canTest(task) ? tested : `Too few distinct ${ROW}s to test on.`,
    `A choice made on these same ${ROW}s flatters${offer ? `: “${offer.title}” gets ${seen}, and ${anew} if picked anew in each fold.` : " it."}`,
    doubtful && `${counted(doubtful, `ticked ${FEATURE}`)} could be chance.`,
  );
}

export function verdictPanel() {
  const take = byId("offer");
  let [offers, before] = [[], null];
  watch(["classes"], () => {
    offers = offersFor(state.classes);
    fill(take, [option("", "a subset…"), ...offers.map(({ title }) => option(title, title))]);
  });
  watch(["selection", "classes"], () => {
    before = showFigures(before);
  });
  watch(["selection", "taken", "classes"], showDoubts);
  watch(["selection", "taken", "classes"], () => {
    const isTaken = ({ title, selection }) =>
      title === state.taken && String(selection) === String(state.selection);
    take.selectedIndex = offers.findIndex(isTaken) + 1;
    // A disabled button would lose the keyboard's focus.
    byId("undo").setAttribute("aria-disabled", !steps.past.length);
    byId("redo").setAttribute("aria-disabled", !steps.future.length);
  });

  take.addEventListener("change", () => {
    const offer = offers[take.selectedIndex - 1];
    if (offer) select(offer.selection, offer.title);
  });
  byId("clear").addEventListener("click", () => select([]));
  byId("undo").addEventListener("click", undo);
  byId("redo").addEventListener("click", redo);
  addEventListener("keydown", (event) => {
    const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    if (!["z", "y"].includes(key) || event.target === byId("search")) return;
    event.preventDefault();
    (key === "y" || event.shiftKey ? redo : undo)();
  });
}
