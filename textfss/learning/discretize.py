"""Turn numeric columns into nominal columns of ranges."""

from dataclasses import dataclass

import numpy as np

from textfss.arrays.sparse import Sparse, as_dense
from textfss.data.align import align
from textfss.data.columns import Columns
from textfss.data.dataset import Batch, Dataset, Step
from textfss.learning.counts import cuts
from textfss.learning.counts.cuts import Cuts
from textfss.learning.counts.sorted_columns import SortedColumns
from textfss.learning.labelled import Labelled
from textfss.learning.range_names import check_cuts, range_names
from textfss.options.method import Method
from textfss.options.registry import DEFAULT_BINS
from textfss.runtime import notes
from textfss.runtime.errors import DataError, UsageError


@dataclass(frozen=True)
class Discretize(Step):
    kind = "discretize"

    by: str
    columns: Columns  # the input columns
    cuts: list[list[float]]  # for each column; none for a nominal one
    sparse: bool  # then the range that holds 0 is a column's first level, which is not stored

    def __post_init__(self) -> None:
        check_cuts(self.columns, self.cuts)

    @property
    def uses_labels(self) -> bool:
        return self.by == "mdl"

    def describe(self) -> str:
        return f"by {self.by}, {sum(map(len, self.cuts)):,} cuts"

    def transform(self, dataset: Dataset) -> Dataset:
        source = align(dataset, self.columns)
        level_counts, points = self.columns.level_counts(), Cuts.of(self.cuts)
        zero = points.range_of_zero()
        first = zero if self.sparse else np.zeros_like(zero)
        levels = {}
        for name, edges, moved in zip(self.columns.names, self.cuts, first.tolist(), strict=True):
            ranges = range_names(edges, self.columns.dates.get(name))
            ranges.insert(0, ranges.pop(moved))
            levels[name] = self.columns.levels.get(name, ranges)

        def convert(batch: Batch) -> Batch:
            values = source.values(batch)
            if not self.sparse:
                return batch.with_cells(points.ranges_of(as_dense(values), level_counts))
            cells = points.ranges_of(Sparse.from_matrix(values), level_counts)
            codes, moved = cells.data, first[cells.indices]
            cells = cells.with_data(np.where(codes == moved, 0, codes + (codes < moved)))
            return batch.with_cells(cells.without_zeros())

        kind = "sparse" if self.sparse else "dense"
        return source.map(convert, kind=kind, columns=Columns(self.columns.names, levels))


def discretize(dataset: Dataset, by: str, bins: int | None, seed: int) -> Dataset:
    dataset, level_counts = dataset.stored(), dataset.columns.level_counts()
    if by == "mdl":
        if bins:
            raise UsageError(
                "--by mdl finds the number of ranges; --bins is for width and frequency"
            )
        data = Labelled(dataset, Method(seed=seed))
        data.require_classes(otherwise="--by width")
        if data.multilabel:
            raise DataError(
                f"{dataset.name}: --by mdl needs one label in each row, not several; "
                "use --by width or --by frequency"
            )
        found = cuts.by_entropy(data.single().sorted_columns, level_counts)
    else:
        parts = [dataset.values(batch) for batch in dataset.loaded()]
        if by == "width":
            found = cuts.by_width(parts, level_counts, bins or DEFAULT_BINS)
        else:
            found = cuts.by_frequency(SortedColumns.of(parts), level_counts, bins or DEFAULT_BINS)
    columns = dataset.columns.plain()
    lists = [readable_cuts(dataset, name, found[at]) for at, name in enumerate(columns.names)]
    notes.tally(columns_cut=sum(map(bool, lists)), cuts=sum(map(len, lists)))
    return Discretize(by, columns, lists, dataset.kind == "sparse").apply(dataset)


def readable_cuts(dataset: Dataset, name: str, points: list[float]) -> list[float]:
    if name not in dataset.columns.dates:
        return points
    from textfss.data.dates import rounded_cuts

    return rounded_cuts(points, dataset.column(name))
