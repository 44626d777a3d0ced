"""Decide which of a table's distinctions count, so that no method can earn anything by chance.

A number keeps the cuts that MDL accepts. A column of many values keeps them if they tell the class,
except for those that only one row has. Being missing is a value if that tells the class.

Copies of a row would pass for new evidence, so where there are any the tests are made without them.
"""

import numpy as np

from textfss.learning.counts import cuts
from textfss.learning.counts.chance import Evidence, evidence
from textfss.learning.counts.contingency import Tables
from textfss.learning.counts.sorted_columns import SortedColumns
from textfss.learning.counts.value_index import ValueIndex
from textfss.native import Array
from textfss.runtime.locks import cached_property

SIGNIFICANCE = 0.001  # about as strict as MDL is with a cut
_LENIENCE = 0.1  # for a column with just over a few values
FEW_VALUES = 4, 12  # in a tiny table, and in any
ROWS_PER_VALUE = 4


def few_values(rows: int) -> int:
    """Return the most values that a column may have, and still keep its published score."""
    return int(np.clip(rows // ROWS_PER_VALUE, *FEW_VALUES))


class Screening:
    """This counts a table once, with every distinction that is on trial, and then pools values."""

    def __init__(
        self,
        columns: SortedColumns,
        levels: Array,
        bins: int | None = None,
        textbook: bool = False,
        without_copies: "Screening | None" = None,
        takes_its_cuts: bool = False,
    ) -> None:
        self._without_copies = without_copies
        self._columns, self._levels, self._textbook = columns, levels, textbook
        if bins:
            self._cuts = cuts.by_frequency(columns, levels, bins)
            self.is_uncut = np.zeros(len(levels), bool)
        elif without_copies and takes_its_cuts:
            self._cuts, self.is_uncut = without_copies._cuts, without_copies.is_uncut
        else:
            self._cuts, self.is_uncut = cuts.by_entropy_or_best(columns, levels)
        index = ValueIndex.of_table(levels, columns.has_missing, self._cuts)
        self._finest = Tables.of_sorted(columns, levels, index)
        self._is_level = (levels >= 0)[index.feature_of]
        self._is_level[index.missing_values] = False
        values = index.by_feature((self._is_level & (self._finest.totals > 0)).astype(int))
        self._excess = values / few_values(columns.sizes.sum())
        self.has_many_values = self._excess > 1

    @cached_property
    def tables(self) -> Tables:
        """Return the tables that methods read."""
        finest, has_missing = self._finest.coding, self._columns.has_missing
        kept_cuts = self._cuts.without(self.is_uncut)
        index = ValueIndex.of_table(self._levels, has_missing, kept_cuts, self.missing_is_value)
        feature = finest.feature_of
        numbers = index.starts[feature] + finest.codes * ~self.is_uncut[feature]
        numbers[finest.missing_values] = index.starts[1:][has_missing] - 1
        if not self._textbook:
            pooled = self._is_lone | (self._is_level & self.is_noise[feature])
            index = index.pooling(numbers[pooled])
        return self._finest.regrouped(index, numbers)

    @cached_property
    def missing_is_value(self) -> Array:
        if self._textbook or not self._columns.has_missing.any():
            return np.zeros(len(self._levels), bool)
        return self._judge._of_missing.p_values() < SIGNIFICANCE

    @cached_property
    def is_noise(self) -> Array:
        """Mask the columns whose many values tell nothing."""
        if self._textbook or not self.has_many_values.any():
            return np.zeros(len(self._levels), bool)
        # What a column gains by slipping through grows with its values, and so does the bar.
        bars = np.maximum(_LENIENCE / np.maximum(self._excess, 1) ** 2, SIGNIFICANCE)
        return self.has_many_values & (self._judge._of_known.p_values() >= bars)

    @cached_property
    def earned(self) -> Array:
        """Return the share of each score that is beyond chance. With few values, that is all."""
        if not self.is_guarded.any():
            return np.ones(len(self._levels))
        return np.where(self.is_guarded, self._judge._of_all.earned(), 1)

    @cached_property
    def is_guarded(self) -> Array:
        return self.has_many_values & ~self.is_noise & (not self._textbook)

    def gains(self) -> Array:
        """Return each column's G, even by a cut that MDL refused. Noise gets it over its mean."""
        found = self._of_known
        return np.round(found.g / np.where(self.is_noise, np.maximum(found.by_chance, 1), 1), 6)

    def filled_for_one_class(self) -> Array:
        """Mask the columns that only one class has values in, too often for chance."""
        index, sizes = self._finest.coding, self._columns.sizes
        missing, classes = self._finest.explicit[index.missing_values], np.zeros(len(self._levels))
        lacks_all = missing.data == sizes[missing.indices]
        classes[index.has_missing] = np.bincount(missing.row_of_cells(), lacks_all, len(missing))
        return self.missing_is_value & (classes == np.count_nonzero(sizes) - 1)

    def p_values(self) -> Array:
        """Test each column's known values, and its being missing, each with half of the chance."""
        # Each cut was the best of many. Near ones are so alike that they count as fewer
        # (Miller and Siegmund 1982).
        choices, made = np.maximum(self._columns.distinct - 1, 1), np.diff(self._cuts.offsets)
        tries = np.minimum(choices, 1 + (1 + self._of_known.g) * np.log(choices))
        with np.errstate(divide="ignore"):
            known = np.exp(np.minimum(np.log(self._of_known.p_values()) + made * np.log(tries), 0))
        either = 2 * np.minimum(known, self._of_missing.p_values())
        return np.where(self._columns.has_missing, np.minimum(either, 1), known)

    @cached_property
    def _is_lone(self) -> Array:
        """Mask the levels, of columns with many, that no two rows share."""
        is_lone = self._is_level & self.has_many_values[self._finest.coding.feature_of]
        if is_lone.any():
            is_lone[self._is_level] &= self._judge._finest.totals[self._judge._is_level] < 2
        return is_lone

    @property
    def _judge(self) -> "Screening":
        return self._without_copies or self

    @cached_property
    def _of_missing(self) -> Evidence:
        is_known = np.ones(len(self._is_level), bool)
        is_known[self._finest.coding.missing_values] = False
        return self._evidence(pooled=is_known)

    @cached_property
    def _of_known(self) -> Evidence:
        return self._of_all.beyond(self._of_missing)

    @cached_property
    def _of_all(self) -> Evidence:
        return self._evidence(pooled=self._is_lone)

    def _evidence(self, pooled: Array) -> Evidence:
        return evidence(self._finest.regrouped(self._finest.coding.pooling(np.flatnonzero(pooled))))
