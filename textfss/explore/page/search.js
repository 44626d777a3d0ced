// Finds features by any spelling, whatever its case and accents.

import { falling, remembered } from "./arrays.js";
import { data } from "./data.js";
import { allFeatures, nameOf } from "./features.js";

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();

export const spellingsOf = (feature) => [
  ...new Set([nameOf(feature), ...(data.features.spellings?.[feature] ?? [])]),
];

const keysOf = remembered((feature) =>
  [data.features.names[feature], ...spellingsOf(feature)].map(folded),
);

const matching = (features, test) => features.filter((feature) => keysOf(feature).some(test));

// The text may lack this very spelling. A stem starts nearly all of them, but for its last letter.
function byStem(words) {
  const startOf = (stem) => (stem.length > 3 ? stem.slice(0, -1) : stem);
  return words.flatMap((word) => {
    const fit = allFeatures.filter((term) => word.startsWith(startOf(keysOf(term)[0])));
    const exact = matching(allFeatures, (key) => key === word);
    return exact.length ? exact : falling(fit, (term) => keysOf(term)[0].length).slice(0, 3);
  });
}

// Returns the closest matches first, and otherwise keeps the order of `features`.
export function search(typed, features) {
  const wanted = folded(typed);
  const exact = matching(features, (key) => key === wanted);
  const starting = matching(features, (key) => key.startsWith(wanted));
  const isWord = data.isText && !starting.length;
  const guessed = isWord ? byStem(wanted.split(/[^\p{L}\p{N}]+/u).filter(Boolean)) : [];
  const within = matching(features, (key) => key.includes(wanted));
  const classes = data.classes.map((name) => folded(name).includes(wanted));
  const ofClass = features.filter((feature) => classes[data.features.favoured?.[feature]]);
  const found = [...new Set([...exact, ...starting, ...guessed, ...within, ...ofClass])];
  return { found, isGuess: guessed.length > 0 };
}
