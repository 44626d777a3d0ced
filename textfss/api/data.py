"""A dataset in Python: its stages, and its values. `Reports` adds the other commands."""

import os
from dataclasses import replace
from fractions import Fraction
from typing import Any, Unpack

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.api.arguments import (
    FirstPass,
    Names,
    Reading,
    SecondPass,
    Selecting,
    amount,
    checked,
    names,
    whole,
)
from textfss.api.report import FilePath, Report, save_figure
from textfss.api.reports import Reports, selected
from textfss.api.sources import Files, Source, finished
from textfss.arrays.sparse import Sparse, as_sparse, stack
from textfss.data.dataset import Batch, Dataset
from textfss.data.labels import (
    NO_CLASS,
    Classes,
    first_labels,
    labels_per_row,
    no_labels,
    rename_labels,
)
from textfss.data.report import stacked
from textfss.data.spelling import class_spellings
from textfss.io.files.target import Outputs
from textfss.io.formats.writing import dataset_format, write
from textfss.options.formats import WRITERS
from textfss.options.registry import DEFAULT_SEED, DEFAULT_TOP, PROJECTIONS, SAMPLERS
from textfss.runtime.errors import UsageError
from textfss.selection.ranking import Ranking
from textfss.selection.select import BY_NAME, by_name, keep_ranked
from textfss.text import passes
from textfss.text.passes import TextOptions
from textfss.text.tfidf import every_term
from textfss.text.tokenize import require_corpus, require_text


class Data(Reports):
    """Rows with ids and labels, and the recipe that made them. No method changes it.

    Each method is the command of that name, and runs any missing text pass with its defaults.
    """

    def __init__(self, dataset: Dataset, figure: tuple[Any, ...] = ()) -> None:
        super().__init__(finished(dataset))
        self._figure = figure

    # Stages

    def tokenize(self, **options: Unpack[FirstPass]) -> "Data":
        """Pass 1: text to term counts."""
        require_corpus(self._dataset)
        return Data(passes.term_counts(self._dataset, TextOptions(**checked(options, FirstPass))))

    def tfidf(self, top: int | None = None, **options: Unpack[SecondPass]) -> "Data":
        """Pass 2: the `top` terms by Tf*IDF (10,000), weighted."""
        text = TextOptions(vocab=checked({"top": top}).get("top"), **checked(options, SecondPass))
        terms = passes.weighted_terms(self._dataset, text)
        return Data(terms, ("falloff", terms))

    def select(self, top: int | str | None = None, **options: Unpack[Selecting]) -> "Data":
        """Pass 3: the `top` columns, or "auto". By default 100, or where a search stops."""
        return self._chosen(top, options)[2]

    def take(self, features: Names) -> "Data":
        """These columns, as `select --feature` keeps them."""
        return Data(keep_ranked(by_name(self._matrix(), names(features), DEFAULT_SEED), BY_NAME))

    def discretize(self, by: str = "mdl", bins: int | None = None) -> "Data":
        """Numbers to ranges, by "mdl", "width" or "frequency"."""
        from textfss.learning.discretize import discretize

        given = checked({"by": by, "bins": bins}, by=("mdl", "width", "frequency"))
        return Data(discretize(self._matrix(), given["by"], given.get("bins"), DEFAULT_SEED))

    def lsi(
        self, dims: int | None = None, standardize: bool = False, seed: int = DEFAULT_SEED
    ) -> "Data":
        """Latent semantic indexing, on 100 axes by default."""
        return self._projected("lsi", dims=dims, standardize=standardize, seed=seed)

    def pca(
        self,
        dims: int | str | None = None,
        standardize: bool | None = None,
        seed: int = DEFAULT_SEED,
    ) -> "Data":
        """Principal components: 10 by default, or enough for a share such as "95%"."""
        return self._projected("pca", dims=dims, standardize=standardize, seed=seed)

    def lda(self, dims: int | None = None, shrinkage: float | None = None) -> "Data":
        """Fisher's linear discriminant."""
        return self._projected("lda", dims=dims, shrinkage=shrinkage)

    def fastmap(
        self, dims: int | None = None, standardize: bool = False, seed: int = DEFAULT_SEED
    ) -> "Data":
        """FastMap, on 2 axes by default."""
        return self._projected("fastmap", dims=dims, standardize=standardize, seed=seed)

    def sample(
        self, rows: int | str | None = None, by: str = "random", seed: int = DEFAULT_SEED
    ) -> "Data":
        """Fewer rows: a count, or a share such as the default, "10%"."""
        from textfss.sampling.sample import sample

        given = checked({"by": by, "rows": rows, "seed": seed}, by=SAMPLERS, rows=amount())
        return Data(sample(self._matrix(), **given))

    def best(self, end: str = "high", share: str = "20%") -> "Data":
        """With a numeric label split into "best", its "high" or "low" share, and "rest"."""
        from textfss.learning.best import best_and_rest

        part = checked({"end": end, "share": share}, end=("high", "low"), share=amount())["share"]
        if not isinstance(part, Fraction):
            raise UsageError(f'share={share!r}: not a share such as "20%"')
        return Data(best_and_rest(self._dataset, end == "high", part))

    def apply(self, source: Source, labels: Any = None, **options: Unpack[Reading]) -> "Data":
        """New rows after this recipe. `source` is a `Data`, or anything that `read` takes."""
        return Data(passes.as_fitted(self._new(source, labels, options), self._dataset))

    def without_rows(self) -> "Data":
        """The columns and the recipe: all that `apply` needs."""
        return Data(replace(self._dataset, batches=[]))

    # Reports that also give data

    def reduce(self, top: int | str = DEFAULT_TOP, **options: Unpack[Selecting]) -> Report:
        """The top terms. The report's `data` is what `select` gives."""
        require_text(self._dataset)
        ranking, by, kept = self._chosen(top, options)
        return Report(ranking.report(), ("ranking", [ranking], by), kept, ranking.trace)

    def predict(self, source: Source, labels: Any = None, **options: Unpack[Reading]) -> Report:
        """Classify new rows. This is the `data` of `rules` or `nomogram`, or a saved model."""
        from textfss.rules.model import predictions

        return Report(stacked(list(predictions(self._dataset, self._new(source, labels, options)))))

    # Values

    @property
    def ids(self) -> list[str]:
        return [key for batch in self._dataset.batches for key in batch.ids.to_pylist()]

    @property
    def labels(self) -> list[Any]:
        """A string or None for each row; for multi-label data, a list of strings.

        Where an empty list is a row that has none of the classes, a row without a label is None.
        """
        dataset = self._dataset
        parts = [batch.labels for batch in dataset.batches]
        classes = Classes.of(parts)
        usual = class_spellings(dataset, classes)
        labels = pa.concat_arrays([no_labels(0), *parts])
        is_missing = labels_per_row(labels) == 0
        if usual or classes.multilabel:
            labels = rename_labels(labels, lambda name: usual.get(name, name) or None)
        if NO_CLASS in classes.names:
            labels = pc.if_else(is_missing, None, labels)
        return (labels if classes.multilabel else first_labels(labels)).to_pylist()

    @property
    def features(self) -> list[str]:
        """The names of the columns of `matrix`."""
        return list(self._with_columns().columns.names)

    @property
    def levels(self) -> dict[str, list[str]]:
        """Each nominal column's values."""
        return {name: list(own) for name, own in self._dataset.columns.levels.items()}

    def matrix(self) -> Any:
        """A scipy CSR array or a numpy array. A gap is NaN; a nominal is its place in `levels`."""
        dataset = self._with_columns()

        def exported(batch: Batch) -> Batch:
            values = dataset.values(batch)
            return batch.with_cells(as_sparse(values) if dataset.kind == "sparse" else values)

        nothing = np.zeros((0, len(dataset.columns)))
        parts = [batch.cells for batch in dataset.map(exported).batches]
        values = stack(
            parts or [Sparse.from_dense(nothing) if dataset.kind == "sparse" else nothing],
            copy=True,
        )
        return values.to_scipy() if isinstance(values, Sparse) else values

    def tokens(self, **options: Unpack[FirstPass]) -> list[list[str]]:
        """Each document's terms, in order."""
        require_corpus(self._dataset)
        spelled = passes.spelled_out(self._dataset, TextOptions(**checked(options, FirstPass)))
        return [text.split() for batch in spelled.batches for text in batch.cells.to_pylist()]

    def save(self, path: FilePath, format: str | None = None) -> None:
        """Whole or not at all, in the format of the file's ending."""
        path, batches = os.fspath(path), self._dataset.batches
        checked({"format": format}, format=WRITERS)
        with Outputs(batches.paths if isinstance(batches, Files) else ()) as outputs:
            write(self._dataset, outputs.open(path), dataset_format(path, format))

    def plot(self, path: FilePath) -> None:
        """What the stage's `--plot` draws, as PNG, SVG or PDF."""
        save_figure(path, self._figure)

    def __len__(self) -> int:
        return sum(map(len, self._dataset.batches))

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the rows themselves, since files and lazy steps cannot travel."""
        return Data, (replace(self._dataset, batches=list(self._dataset.batches)),)

    def __repr__(self) -> str:
        dataset = self._dataset
        columns = f", {len(dataset.columns):,} columns" * dataset.has_columns
        steps = "".join(f" | {step.kind}" for step in dataset.recipe.steps)
        return f"<textfss.Data: {dataset.name}{steps}{columns}>"

    def _chosen(self, top: int | str | None, options: Selecting) -> tuple[Ranking, str, "Data"]:
        ranking, method = selected(self, top, options)
        return (
            ranking,
            method.by,
            Data(keep_ranked(ranking, method.by), ("subset", ranking, method)),
        )

    def _projected(self, by: str, **options: Any) -> "Data":
        dataset = PROJECTIONS[by](
            self._matrix(), **checked(options, dims=amount() if by == "pca" else whole())
        )
        return Data(dataset, ("map", dataset, options.get("seed", DEFAULT_SEED)))

    def _with_columns(self) -> Dataset:
        if self._dataset.kind == "corpus":
            raise UsageError("text has no columns yet; call tokenize() or tfidf() first")
        return every_term(self._dataset) if self._dataset.kind == "counts" else self._dataset

    def _model(self, dataset: Dataset) -> "Data":
        return Data(dataset)
