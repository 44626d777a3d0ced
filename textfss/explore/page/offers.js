// Lists the subsets that can be taken whole: the methods', and the best for the chosen classes.

import { IS_BINARY } from "./classes.js";
import { contrastOf } from "./contrast.js";
import { data } from "./data.js";

export const methodOffers = data.methods.flatMap(({ name, isSearch, order, offers }, method) =>
  offers.map(({ size, arguments: words, fair }) => ({
    method,
    title: `${name}: ${isSearch ? "its" : "best"} ${size}`,
    selection: [...order.slice(0, size)],
    words,
    fair, // its accuracy if it is picked anew in each fold
  })),
);

export function offersFor(chosen) {
  const own = chosen.length ? contrastOf(chosen).own : [];
  const sizes = new Set(data.offerSizes.map((size) => Math.min(size, own.length)));
  const ownOffers = [...sizes].filter(Boolean).map((size) => ({
    method: data.methods.length,
    title: `this list: best ${size}`,
    selection: own.slice(0, size),
  }));
  // A fair accuracy holds only for the classes that the methods ranked for.
  const isOther = chosen.length && !IS_BINARY;
  return [
    ...ownOffers,
    ...methodOffers.map((offer) => ({ ...offer, fair: !isOther && offer.fair })),
  ];
}
