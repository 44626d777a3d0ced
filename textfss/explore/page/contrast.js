// Ranks the features by how well they tell one class from another, or from the rest.

import { falling, latestOnly, sum } from "./arrays.js";
import { REST, sidesOf } from "./classes.js";
import { data } from "./data.js";
import { allFeatures, countsOf, EVERYONE } from "./features.js";

// Counts each side's rows in each of a feature's ranges.
export function tableOf(feature, [one, other]) {
  const own = countsOf(feature, one);
  if (other !== REST) return [own, countsOf(feature, other)];
  return [own, countsOf(feature, EVERYONE).map((count, range) => count - own[range])];
}

export const shareHolding = ([absent, present]) => present / (absent + present || 1);

const timesLog = (count) => (count ? count * Math.log2(count) : 0);
const doubt = (counts) => timesLog(sum(counts)) - sum(counts.map(timesLog));

function infoGain([one, other]) {
  const left = sum(one.map((count, range) => doubt([count, other[range]])));
  const gain = (doubt([sum(one), sum(other)]) - left) / (sum(one) + sum(other));
  return gain > 1e-12 ? gain : 0;
}

// Of one class, the own terms are those that favour it.
export const contrastOf = latestOnly((chosen) => {
  const [sides, isOneSided] = [sidesOf(chosen), chosen.length === 1];
  const tables = allFeatures.map((feature) => tableOf(feature, sides));
  const gains = tables.map(infoGain);
  const favoured = tables.map(
    ([one, other]) => sides[shareHolding(one) > shareHolding(other) ? 0 : 1],
  );
  const isOwn = (feature) =>
    !data.isText || (gains[feature] > 0 && (!isOneSided || favoured[feature] === sides[0]));
  const own = falling(allFeatures.filter(isOwn), (feature) => gains[feature]);
  return { sides, tables, gains, favoured, own };
});
