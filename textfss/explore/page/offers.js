// Lists the subsets that can be taken whole: the methods', and the best for the chosen classes.

import { contrastOf } from "./contrast.js";
import { data } from "./data.js";

export const methodOffers = data.methods.flatMap(({ name, isSearch, order, offers }, method) =>
  offers.map(({ size, arguments: words }) => ({
    method,
    title: `${name}: ${isSearch ? "its" : "best"} ${size}`,
    selection: [...order.slice(0, size)],
    words,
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
  return [...ownOffers, ...methodOffers];
}
