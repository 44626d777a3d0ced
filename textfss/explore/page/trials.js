// Keeps the subsets that the accuracy plot shows, and judges them while the page is idle.

import { data } from "./data.js";
import { judgeOf, keyOf } from "./judge.js";
import { offersFor } from "./offers.js";

const [SLICE, REPORT] = [20, 400]; // milliseconds of work at a time, and between two reports

// A trial has a `selection`, and once judged its `figures`, and its `merits` if those are needed.
export class Trials {
  #judge;
  #own = new Map();
  #timer = null;
  needsMerits = false;

  constructor(chosen) {
    this.#judge = judgeOf(chosen);
    this.all = [...offersFor(chosen), ...data.otherSubsets.map((selection) => ({ selection }))];
  }

  #isJudged = ({ figures, merits }) => figures && (merits || !this.needsMerits);

  #judged(trial) {
    trial.figures ??= this.#judge.figures(trial.selection);
    if (this.needsMerits) trial.merits ??= this.#judge.merits(trial.selection);
    return trial;
  }

  get ready() {
    return this.all.filter(this.#isJudged);
  }

  // Adds the user's selection unless it is known, and judges it at once.
  own(selection) {
    const key = keyOf(selection);
    if (!this.#own.has(key)) {
      this.#own.set(key, { selection, isOwn: true });
      this.all.push(this.#own.get(key));
    }
    return this.#judged(this.#own.get(key));
  }

  start(report, reportedAt = performance.now()) {
    this.stop();
    this.#timer = setTimeout(() => {
      const start = performance.now();
      const waiting = this.all.filter((trial) => !this.#isJudged(trial));
      while (waiting.length && performance.now() - start < SLICE) this.#judged(waiting.shift());
      const isDue = !waiting.length || start - reportedAt > REPORT;
      if (isDue) report();
      if (waiting.length) this.start(report, isDue ? start : reportedAt);
    });
  }

  stop() {
    clearTimeout(this.#timer);
  }
}
