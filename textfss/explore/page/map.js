// Maps the terms by how many documents hold them in each of two classes.

import { falling, most, noise, sum, upTo } from "./arrays.js";
import { className, IS_BINARY, largestClasses, REST, sidesOf } from "./classes.js";
import { contrastOf, shareHolding } from "./contrast.js";
import { byId, say, svg } from "./dom.js";
import { allFeatures, nameOf } from "./features.js";
import { brief, percent, short, whole } from "./format.js";
import { pairColours } from "./looks.js";
import { frame, onResize, widthOf } from "./plot.js";
import { pointable } from "./pointing.js";
import { change, state, watch } from "./state.js";

const TICK_SHARES = [0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1];
const [TELLING, COMMON] = [400, 30]; // So many such terms get a name, if there is room.
const LINE = 13;

// A count of 0 has a place on this scale, as it would not on a plain logarithm.
const scaledCount = (count) => Math.log(count + 1.5);

function shareAxis(number, counts, size) {
  const largest = Math.max(most(counts), 1);
  const shares = TICK_SHARES.filter(
    (share) => !share || (share * size >= 1 && share * size <= largest),
  );
  return {
    title: `documents of ${className(number)}`,
    low: scaledCount(-0.5),
    high: scaledCount(largest + 0.5),
    ticks: shares.map((share) => [scaledCount(share * size), `${brief(100 * share)}%`]),
  };
}

const overlap = (a, b) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

// Gives each spot in turn a `box` for its name, on whichever side is free.
function placeNames(spots, { left, bottom, width }) {
  const taken = [];
  for (const spot of spots) {
    spot.text = short(nameOf(spot.key), 22);
    const length = widthOf(spot.text) + 2;
    const top = spot.y - LINE / 2;
    const dot = { left: spot.x - 3, right: spot.x + 3, top: spot.y - 3, bottom: spot.y + 3 };
    spot.box = [spot.x + 6, spot.x - 6 - length]
      .map((start) => ({ left: start, right: start + length, top, bottom: top + LINE }))
      .filter((box) => box.left > left && box.right < width && box.bottom < bottom)
      .find((box) => !taken.some((other) => overlap(box, other) || overlap(dot, other)));
    if (spot.box) taken.push(spot.box, dot);
  }
  return spots.filter(({ box }) => box);
}

const dots = (spots, attributes) =>
  svg("path", {
    ...attributes,
    d: spots.map(({ x, y }) => `M${x.toFixed(1)} ${y.toFixed(1)}h0`).join(""),
  });

export function mapPanel() {
  const plot = byId("map");
  const marks = svg("g");
  let [contrast, spots] = [null, []];

  const describe = ({ key: term }) => [
    nameOf(term),
    ...contrast.tables[term].map(
      (counts, side) =>
        `${className(contrast.sides[side])}: ${whole(counts[1])} of ${whole(sum(counts))}, ${percent(shareHolding(counts))}`,
    ),
  ];
  const setSpots = pointable(plot, describe, ({ key: term }) => {
    change({ current: term, hitsIn: contrast.sides.filter((number) => number !== REST) });
    byId("detail-title").scrollIntoView({ block: "nearest" });
  });

  function draw() {
    const hasSides = sidesOf(state.classes) !== null;
    contrast = contrastOf(hasSides ? state.classes : largestClasses.slice(0, 2));
    say(
      "map-note",
      !hasSides && !IS_BINARY && "The two largest classes; choose others above.",
      "Click a term for its hits. Ticked ones have a ring, and equal ones are moved a little apart.",
    );
    const { sides, tables, gains, favoured } = contrast;
    const terms = falling(
      allFeatures.filter((term) => tables[term].some((counts) => counts[1])),
      (term) => gains[term],
    );
    const sizes = tables[0].map(sum);
    const [up, across] = sides.map((number, side) =>
      shareAxis(
        number,
        terms.map((term) => tables[term][side][1]),
        sizes[side],
      ),
    );
    const place = frame(plot, across, up, 8);
    // Terms with equal counts would hide each other, so each moves by under half a document.
    const at = (term, side) => scaledCount(tables[term][side][1] + 0.7 * noise(term, side));
    spots = terms.map((term) => ({ key: term, x: place.x(at(term, 1)), y: place.y(at(term, 0)) }));
    const even = upTo(61)
      .map((step) => (step ? 10 ** (step / 10 - 6) : 0))
      .map((share) => [scaledCount(share * sizes[1]), scaledCount(share * sizes[0])])
      .filter(([x, y]) => x <= across.high && y <= up.high);
    const commonest = falling(spots, ({ key }) => tables[key][0][1] + tables[key][1][1]);
    const worthy = new Set([...spots.slice(0, TELLING), ...commonest.slice(0, COMMON)]);
    const named = placeNames([...worthy], place);
    const paint = (some, kind) =>
      sides.map((number, side) =>
        dots(
          some.filter(({ key }) => favoured[key] === number),
          { class: kind, stroke: pairColours(sides)[side] },
        ),
      );
    plot.append(
      svg("path", {
        class: "dashed",
        d: `M${even.map(([x, y]) => `${place.x(x)} ${place.y(y)}`).join("L")}`,
      }),
      ...paint(spots, "dots faint"),
      ...paint(named, "dots"),
      marks,
      ...named.map(({ text, box, x, y }) => {
        const isRight = box.left > x;
        return svg(
          "text",
          {
            class: "word",
            x: isRight ? box.left : box.right,
            y: y + 4,
            "text-anchor": isRight ? "start" : "end",
          },
          text,
        );
      }),
    );
  }

  function markChosen() {
    const ring = ({ x, y }, kind, r) => svg("circle", { cx: x, cy: y, r, class: kind });
    const ticked = new Set(state.selection);
    const current = spots.find(({ key }) => key === state.current);
    marks.replaceChildren(
      ...spots.filter(({ key }) => ticked.has(key)).map((spot) => ring(spot, "ring", 4)),
      ...(current ? [ring(current, "chosen", 6)] : []),
    );
    setSpots(spots, current);
  }

  watch(["classes"], draw);
  watch(["classes", "selection", "current"], markChosen);
  onResize(plot, () => {
    draw();
    markChosen();
  });
}
