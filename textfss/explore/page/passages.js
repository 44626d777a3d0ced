// Quotes a term's hits.

import { falling, least } from "./arrays.js";
import { className } from "./classes.js";
import { data, sparseRows } from "./data.js";
import { html } from "./dom.js";

const SHOWN = 8;
const [hitsOf, labelsOf] = ["hits", "labels"].map(
  (part) => data.passages && sparseRows(data.passages[part]),
);

function quotation({ passage, start, length, labels }) {
  const bytes = new TextEncoder().encode(data.passages.texts[passage]);
  const part = (from, to) => new TextDecoder().decode(bytes.subarray(from, to));
  const source = [labels.map(className).join(", "), data.passages.ids[passage]].filter(Boolean);
  return html(
    "blockquote",
    {},
    html(
      "p",
      { dir: "auto" },
      part(0, start),
      html("mark", {}, part(start, start + length)),
      part(start + length),
    ),
    html("footer", {}, source.join(" · ")),
  );
}

const remark = (text) => html("p", { class: "note" }, text);

// `classes` are those that hold the term, in the order to quote them. The `wanted` come first.
export function quotations(term, classes, wanted) {
  if (!data.passages) return [remark("For passages, explore the text itself.")];
  const { start: first, indices, values } = hitsOf(term);
  const places = new Map(classes.map((number, place) => [number, place]));
  const hits = [...indices].map((passage, at) => {
    const labels = [...labelsOf(passage).indices];
    const place = least([classes.length, ...labels.map((number) => places.get(number))]);
    return {
      passage,
      start: values[at],
      length: data.passages.hitLengths[first + at],
      labels,
      place,
    };
  });
  const ordered = falling(hits, ({ place }) => -place);
  const isWanted = ({ labels }) => labels.some((number) => wanted.includes(number));
  const own = ordered.filter(isWanted).slice(0, SHOWN);
  const others = ordered.filter((hit) => !isWanted(hit)).slice(0, SHOWN - own.length);
  const unquoted = wanted.filter(
    (number) => places.has(number) && !own.some(({ labels }) => labels.includes(number)),
  );
  return [
    ...own.map(quotation),
    unquoted.length &&
      remark(`The page had no room for its hits in ${unquoted.map(className).join(" or ")}.`),
    wanted.length && others.length && remark("In other classes:"),
    ...others.map(quotation),
    remark("textfss concordance lists every hit."),
  ];
}
