"""Gather a dataset's labelled rows, and pose them as classification problems."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from textfss.arrays.sparse import Sparse, gather
from textfss.arrays.strings import string_array
from textfss.data.columns import positions
from textfss.data.dataset import Batch, Dataset
from textfss.data.labels import NO_CLASS, Classes, label_lists, tidy
from textfss.data.order import content_hashes, row_order
from textfss.data.presence import Presence
from textfss.data.spelling import look_alikes, merge_classes, text_key
from textfss.io.sheets.roles import with_nominal_label
from textfss.io.sheets.sheet import LABEL
from textfss.learning.copies import copies_in
from textfss.learning.counts.contingency import Tables
from textfss.learning.counts.sorted_columns import SortedColumns
from textfss.learning.counts.value_index import ValueIndex
from textfss.learning.features import Features
from textfss.learning.problem import Loaders, Problem
from textfss.learning.quantity import MANY_CLASSES, as_classes, class_order, label_ranges
from textfss.native import Array
from textfss.options.method import Method
from textfss.runtime import notes
from textfss.runtime.errors import DataError, UsageError, counted, listed, shown
from textfss.runtime.locks import cached_property
from textfss.runtime.parallel import map_all


class Labelled:
    """This holds a dataset's labelled rows, which may have several classes each.

    Making one takes a single streaming pass, which for terms also counts all that the count-based
    measures need. Classes are numbered by name.

    A quantity is cut into `ranges`, which are the labels of `dataset`. A stage passes on
    `as_given`, which keeps the numbers.
    """

    def __init__(
        self, dataset: Dataset, method: Method | None = None, needs_labels: bool = True
    ) -> None:
        """The method's `seed` orders the rows, and `bins` and `textbook` go to each problem.

        If it needs labels and several inputs have none, each of them is a class.
        """
        dataset = dataset.stored()
        self.columns = dataset.columns
        self.method = method or Method()
        width = len(dataset.columns) if dataset.columns.terms else 0
        if self.method.bins and width:
            notes.notice("--bins has no effect on terms, which are just present or absent")
        presence = Presence.of(dataset, width)
        if needs_labels and not (len(presence.classes) or dataset.recipe.roles.label):
            dataset, presence = _by_source(dataset, width) or (dataset, presence)
        self.ranges, self._fault = None, None
        try:
            self.ranges = label_ranges(dataset, presence.classes)
        except DataError as fault:  # It stops only what needs the labels.
            self._fault = fault
        if self.ranges:
            self.dataset, self.as_given = self.ranges.apply(dataset), dataset
        else:
            self.dataset = self.as_given = merge_classes(dataset, presence.classes)
        if self.dataset is not dataset:
            presence = Presence.of(self.dataset, width)
        self._classes = classes = presence.classes
        names, key = classes.names, class_order(self.dataset.recipe)
        real = (number for number, name in enumerate(names) if name != NO_CLASS)
        self._order = sorted(real, key=lambda number: key(names[number]))
        self.classes = [names[number] for number in self._order]
        self.sizes = classes.sizes[self._order]
        self.rows = classes.rows - classes.unlabelled
        self.multilabel = classes.multilabel
        # These count the documents that hold each term: as (classes, terms), and in any class.
        self.present = presence.by_class()[np.array(self._order, int)]
        self.anywhere, self.sample = presence.anywhere, presence.sample
        notes.tally(**{"documents" if dataset.is_text else "rows": classes.rows})
        notes.tally(rows_without_a_label=classes.unlabelled)

    def require_classes(self, otherwise: str = "") -> None:
        """Raise unless classes can be told apart. The option `otherwise` needs no labels."""
        if self._fault:
            raise self._fault
        name, roles = self.dataset.name, self.dataset.recipe.roles
        if not self.classes:
            if roles.label or not self._classes.rows:
                raise DataError(f"{name}: no row has a label, and this needs labels")
            columns = [*filter(None, [roles.id]), *roles.unused]
            columns += roles.numeric + roles.nominal + roles.text
            cure = f"pass --label NAME with one of {listed(columns)}" if columns else "add them"
            raise DataError(
                f"{name}: this needs labels; {cure}{otherwise and ', or use '}{otherwise}"
            )
        if len(self._classes) == 1:
            raise DataError(
                f"{name}: there is only one class, {shown(self.classes[0])}, and this needs two "
                "or more; check --label"
            )
        if self.ranges:
            notes.notice(
                f"{name}: the label is a quantity, so it is cut into {len(self.classes)} ranges of "
                "equal frequency; --best high|low makes two classes, and "
                f"--nominal {roles.label or LABEL!r} one for each value"
            )
        for doubt in _doubts(self.classes):
            notes.notice(f"{name}: {doubt}")
        if unlabelled := self._classes.unlabelled:
            notes.notice(f"{name}: {counted(unlabelled, 'row')} without a label, not scored")

    def class_number(self, name: str) -> int:
        """Find a class by its name, or a range of a quantity by any number in it."""
        number = positions(self.classes, [tidy(name)])[0]
        if number is None and self.ranges:
            number = int(self.ranges.range_of(string_array([name]))[0])
        if number is None or number < 0:
            raise DataError(
                f"{self.dataset.name}: no class {name!r}; there are {listed(self.classes, 25)}"
            )
        return number

    def class_numbers(self, names: Sequence[str]) -> list[int]:
        """Return the numbers of the named classes, or of all if none is named."""
        return list(dict.fromkeys(map(self.class_number, names))) or list(range(len(self.classes)))

    def rest_of(self, number: int) -> str:
        """Return a name for the rows that lack this class."""
        is_binary = len(self.classes) == 2 and not self.multilabel
        return self.classes[1 - number] if is_binary else f"not {self.classes[number]}"

    def where(self, wanted: Array) -> "Labelled":
        """Keep the rows that the mask picks, among all the dataset's, labelled or not."""
        return Labelled(as_classes(self.dataset.where(wanted)), self.method)

    def problems(self, targets: Sequence[str] = ()) -> list[Problem]:
        """Pose one problem, or one against the rest for each target or multi-label class."""
        if self.multilabel or targets:
            return [self.against_rest(number) for number in self.class_numbers(targets)]
        return [self.single()]

    def one_problem(self, targets: Sequence[str]) -> Problem:
        """Pose the problem of all the classes, or of the one target against the rest."""
        if len(targets) > 1:
            raise UsageError("this takes one --target, or none for every class")
        if self.multilabel and not targets:
            raise DataError(
                f"{self.dataset.name}: rows have several labels, or none of the classes, "
                "so name one with --target"
            )
        return self.problems(targets)[0]

    def single(self) -> Problem:
        if self.multilabel:
            raise DataError(f"{self.dataset.name}: this needs one label in each row, not several")

        def present(terms: Array) -> tuple[Array, Array]:
            return self.present.take_columns(terms).dense(), self.sizes

        return self._problem(
            self.classes, lambda: self.membership.indices, present, lambda: self._sorted, False
        )

    def against_rest(self, number: int) -> Problem:
        """Pose a problem of two classes: this one as class 1, and all the rest as class 0."""

        def y() -> Array:
            return has_class(self.membership, number)

        def present(terms: Array) -> tuple[Array, Array]:
            in_class = self.present_in(number)[terms]
            sizes = np.array([self.rows - self.sizes[number], self.sizes[number]])
            return np.stack([self.anywhere[terms] - in_class, in_class]), sizes

        sorted_columns = None if self.multilabel else lambda: self._sorted.against_rest(number)
        classes = [self.rest_of(number), self.classes[number]]
        return self._problem(classes, y, present, sorted_columns, True)

    def present_in(self, number: int) -> Array:
        return self.present[number : number + 1].dense()[0]

    @property
    def features(self) -> Features:
        return self._loaded[0]

    @property
    def membership(self) -> Sparse:
        """Return which classes each row has, as (rows, classes) indicators."""
        return self._loaded[1]

    @property
    def order(self) -> Array:
        """Return each row's position among all the dataset's."""
        return self._loaded[2]

    @cached_property
    def _loaded(self) -> tuple[Features, Sparse, Array]:
        batches = self.dataset.loaded()
        membership, order = self.membership_in(batches), row_order(batches, self.method.seed)
        order = order[np.diff(membership.indptr)[order] > 0]
        cells = gather([batch.cells for batch in batches], order)
        membership = membership[order].take_columns(np.arange(len(self.classes)))
        return Features(self.columns, self.columns.values(cells)), membership, order

    @cached_property
    def _sorted(self) -> SortedColumns:
        """Sort the columns straight from the batches, since counts need no order of rows."""
        batches = self.dataset.loaded()
        membership = self.membership_in(batches)
        y = np.full(len(membership), -1, np.int32)
        y[np.diff(membership.indptr) > 0] = membership.indices
        parts = [self.dataset.values(batch) for batch in batches]
        return SortedColumns.of(parts, y, len(self.classes))

    @cached_property
    def _copies(self) -> Array:
        """Find copies once for all problems. A table with no equal rows needs no loading."""
        hashes = np.concatenate(map_all(lambda b: content_hashes(b.cells), self.dataset.loaded()))
        if np.diff(np.sort(hashes)).all():
            return np.arange(self.rows)
        recipe = self.dataset.recipe
        is_whole = recipe.reads_text and all(step.kind != "select" for step in recipe.steps)
        return copies_in(
            self.features.values, self.method.textbook, self.dataset.is_text and is_whole
        )

    def membership_in(self, batches: Iterable[Batch]) -> Sparse:
        """Return (rows, classes) indicators, with a last column if some row has `NO_CLASS`."""
        classes = Classes(self.classes)
        offsets, codes = classes.add(pa.concat_arrays([batch.labels for batch in batches]))
        return Sparse(offsets, codes, np.ones(len(codes), bool), len(classes))

    def _problem(
        self,
        classes: list[str],
        y: Callable[[], Array],
        counted_terms: Callable[[Array], tuple[Array, Array]],
        sorted_columns: Callable[[], SortedColumns] | None,
        has_target: bool,
    ) -> Problem:
        def tables(terms: Array) -> Tables:
            present, sizes = counted_terms(terms)
            explicit = np.zeros((len(present), 2 * len(terms)))
            explicit[:, 1::2] = present
            return Tables.from_explicit(ValueIndex.of_terms(len(terms)), explicit, sizes)

        term_tables = tables if self.columns.terms else None
        loaders = Loaders(
            lambda: self.features, y, term_tables, sorted_columns, lambda: self._copies
        )
        return Problem(self.columns, classes, loaders, has_target, self.method)


def _by_source(dataset: Dataset, width: int) -> tuple[Dataset, Presence] | None:
    def labelled(batch: Batch) -> Batch:
        names = pa.repeat(batch.source, len(batch))
        labels = label_lists(np.arange(len(batch) + 1), names)
        return replace(batch, labels=labels) if batch.source else batch

    presence = Presence.of(dataset := dataset.map(labelled), width)
    if not (classes := presence.classes.ordered()):
        return None
    notes.notice(
        f"{dataset.name}: there are no labels, so each input is a class: {listed(classes)}"
    )
    roles = with_nominal_label(dataset.recipe.roles, LABEL)  # Names such as 2024 are no quantity.
    return replace(dataset, recipe=replace(dataset.recipe, roles=roles, classes=classes)), presence


def has_class(membership: Sparse, number: int) -> Array:
    """Return 1 for each row of the class and 0 for the rest, as int32."""
    y = np.zeros(len(membership), np.int32)
    y[membership.row_of_cells()[membership.indices == number]] = 1
    return y


def _doubts(classes: list[str]) -> Iterator[str]:
    """Yield a message for each sign that the labels were not read as they were meant."""
    for labels in look_alikes(classes, lambda label: text_key(label).removesuffix(".0")):
        yield f"these labels look alike, but are separate classes: {listed(labels)}"
    for separator in "|;, ":
        lists = [label for label in classes if separator in label]
        if separator == " ":  # as numpy prints a list of numbers
            lists = [label for label in lists if re.fullmatch(r"\[[\d ]+]", label)]
        items = Counter(item.strip(" []") for label in classes for item in label.split(separator))
        if len(lists) > min(len(classes) / 2, MANY_CLASSES) and max(items.values()) > 1:
            yield (
                f"{len(lists):,} labels such as {shown(lists[0])} are each one class; "
                f"if they are lists, pass --label-separator {separator!r}"
            )
            return
