"""Offers each command as a method of a dataset."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.api.arguments import READING, ReadingArrays, door, parsed, settings_for
from textfss.api.groups import with_groups
from textfss.api.report import FilePath, Report, plotted, save_bytes
from textfss.api.sources import Source, dataset_of, finished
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
from textfss.evaluation.choose import choose, rank
from textfss.io.files.target import Outputs
from textfss.io.formats.reading import Files
from textfss.io.formats.writing import dataset_format, write
from textfss.io.sheets.retype import with_fitted_dates
from textfss.io.sheets.sheet import ID
from textfss.learning.labelled import Labelled
from textfss.options import method, registry, values
from textfss.options.commands import BEST
from textfss.options.formats import WRITERS
from textfss.options.method import Method
from textfss.options.option import Option, Settings
from textfss.options.reading import Names
from textfss.options.registry import DEFAULT_SEED
from textfss.options.text import FirstPass, SecondPass, TextOptions
from textfss.runtime import notes
from textfss.runtime.errors import UsageError
from textfss.selection.ranking import Ranking, traces
from textfss.selection.select import BY_NAME, by_name, keep_ranked
from textfss.text import passes
from textfss.text.tfidf import every_term
from textfss.text.tokenize import require_corpus, require_text


@door
class Data:
    """Holds rows with ids and labels, and the recipe that made them. No method changes it.

    Each method is the command of that name, and runs any missing text pass with its defaults.
    """

    def __init__(self, dataset: Dataset, figure: tuple[Any, ...] = ()) -> None:
        self.dataset = finished(dataset)  # what the library's own functions take
        self._figure = figure

    # Stages

    def tokenize(self, **options: Unpack[FirstPass]) -> "Data":
        """Run pass 1, which turns text into term counts."""
        require_corpus(self.dataset)
        text = settings_for("tokenize", options).make(TextOptions)
        return Data(passes.term_counts(self.dataset, text))

    def tfidf(self, top: int | None = None, **options: Unpack[SecondPass]) -> "Data":
        """Run pass 2, which keeps the `top` terms by Tf*IDF and weights the cells."""
        text = settings_for("tfidf", options, top=top).make(TextOptions)
        terms = passes.weighted_terms(self.dataset, text)
        return Data(terms, ("falloff", terms))

    def select(self, top: int | str | None = None, **options: Unpack[method.Selecting]) -> "Data":
        """Run pass 3, which keeps the best columns in ranked order."""
        return _kept(*chosen(self, settings_for("select", options, top=top)))

    def take(self, features: Names) -> "Data":
        """Keep just these columns, as `select --feature` does."""
        names = values.names("NAME").convert(features)
        return Data(keep_ranked(by_name(self._matrix(), names, DEFAULT_SEED), BY_NAME))

    def discretize(
        self,
        by: str = "mdl",
        bins: int | None = None,
        seed: int = DEFAULT_SEED,
        textbook: bool = False,
    ) -> "Data":
        """Turn numbers into ranges."""
        from textfss.learning.discretize import discretize

        given = settings_for("discretize", by=by, bins=bins, seed=seed, textbook=textbook)
        return Data(discretize(self._matrix(), given["by"], given.get("bins"), given["seed"]))

    def lsi(
        self, dims: int | None = None, standardize: bool = False, seed: int = DEFAULT_SEED
    ) -> "Data":
        """Place the rows on the axes of latent semantic indexing, the truncated SVD."""
        return self._projected("lsi", dims=dims, standardize=standardize, seed=seed)

    def pca(
        self,
        dims: int | str | None = None,
        standardize: bool | None = None,
        seed: int = DEFAULT_SEED,
    ) -> "Data":
        """Place the rows on their principal components."""
        return self._projected("pca", dims=dims, standardize=standardize, seed=seed)

    def lda(
        self,
        dims: int | None = None,
        shrinkage: float | None = None,
        seed: int = DEFAULT_SEED,
        textbook: bool = False,
    ) -> "Data":
        """Place the rows on the axes of Fisher's linear discriminant, which part the classes."""
        return self._projected("lda", dims=dims, shrinkage=shrinkage, seed=seed, textbook=textbook)

    def fastmap(
        self, dims: int | None = None, standardize: bool = False, seed: int = DEFAULT_SEED
    ) -> "Data":
        """Place the rows on FastMap's axes, which run between far-apart rows."""
        return self._projected("fastmap", dims=dims, standardize=standardize, seed=seed)

    def sample(
        self,
        rows: int | str | None = None,
        by: str = "random",
        seed: int = DEFAULT_SEED,
        textbook: bool = False,
    ) -> "Data":
        """Keep fewer rows: a count, or a share such as "10%"."""
        from textfss.sampling.sample import sample

        given = settings_for("sample", by=by, rows=rows, seed=seed, textbook=textbook)
        return Data(sample(self._matrix(), given.make(Method), given.get("size")))

    def best(self, end: str = "high", share: str = "20%") -> "Data":
        """Split a numeric label into "best", a share at its "high" or "low" `end`, and "rest"."""
        from textfss.learning.best import best_and_rest

        is_high = _one("end", end, BEST["best"].value) == "high"
        return Data(best_and_rest(self.dataset, is_high, _one("share", share, values.SHARE)))

    def apply(
        self,
        source: Source,
        labels: Any = None,
        *,
        dedupe: bool = False,
        **options: Unpack[ReadingArrays],
    ) -> "Data":
        """Run this recipe on new rows. `source` is a `Data`, or anything that `read` takes."""
        drops_repeats = "dedupe" in settings_for("apply", dedupe=dedupe)
        return Data(
            passes.as_fitted(self._new(source, labels, options), self.dataset, drops_repeats)
        )

    def without_rows(self) -> "Data":
        """Keep only the columns and the recipe, which is all that `apply` needs."""
        return Data(replace(self.dataset, batches=[], reread=None))

    # Reports

    def info(self) -> Report:
        """Show the shape, classes, column types and recipe."""
        from textfss.data.info import info

        return Report(info(self.dataset))

    def reduce(
        self,
        top: int | str = registry.DEFAULT_TOP,
        *,
        stability: int | None = None,
        **options: Unpack[method.Selecting],
    ) -> Report:
        """List the top terms. The report's `data` is what `select` gives."""
        return reduced(self, settings_for("reduce", options, top=top, stability=stability))

    def rank(
        self,
        top: int | None = None,
        *,
        stability: int | None = None,
        **options: Unpack[method.Ranking],
    ) -> Report:
        """Score every column, and list them best first."""
        given = settings_for("rank", options, top=top, stability=stability)
        rankings = rank(self._matrix(given), given.make(Method), *_asked(given))
        report = stacked([ranking.report() for ranking in rankings])
        return Report(report, ("ranking", rankings, given["by"]), trace=traces(rankings))

    def concordance(
        self,
        term: str,
        width: int | None = None,
        top: int | None = None,
        **options: Unpack[FirstPass],
    ) -> Report:
        """List the hits of a word, a stem or a phrase in context. Call it on raw text."""
        from textfss.text.concordance import concordance

        given = settings_for("concordance", options, width=width, top=top)
        asked = (
            given.make(TextOptions),
            given.get("width", registry.DEFAULT_WIDTH),
            given.get("top"),
        )
        return Report(stacked(list(concordance(self.dataset, str(term), *asked))))

    def ranges(
        self,
        by: str = "b2",
        top: int | str | None = None,
        absent: bool = False,
        **options: Unpack[method.Classes],
    ) -> Report:
        """Score the ranges that set each class apart."""
        from textfss.rules.ranges import ranges

        given = settings_for("ranges", options, by=by, top=top, absent=absent)
        return Report(ranges(*self._labelled(given), given.get("top"), "absent" in given))

    def nomogram(
        self,
        by: str = "lor",
        top: int | None = None,
        given: Mapping[str, Any] | Names | None = None,
        **options: Unpack[method.Classes],
    ) -> Report:
        """Give each range points; or with `given`, features and their values, the probability.

        It may also be called on a saved chart.
        """
        from textfss.rules.nomogram import charted

        asked = settings_for("nomogram", options, by=by, top=top, given=given)
        wanted = asked.make(Method), asked.get("top"), asked.get("given", ())
        model, facts, fitted = charted(self._matrix(), *wanted)
        saved = Data(fitted) if model.by == "lor" else None
        report = model.what_if(facts) if facts else model.table()
        return Report(report, ("nomogram", model, facts), saved)

    def rules(self, by: str = "ripper", **options: Unpack[method.Learning]) -> Report:
        """Learn rules that people can read. The report's `data` can `predict`."""
        from textfss.rules.learn import rules

        given = settings_for("rules", options, by=by)
        data, used = self._labelled(given)
        learned = rules(data, used)
        trace = learned.trace if used.by == "which" else None
        return Report(learned.rules.table(), (), Data(learned.rules.saved(data.dataset)), trace)

    def train(self, top: int | str | None = None, **options: Unpack[method.Training]) -> Report:
        """Fit a small linear classifier on raw text or a table, and list its weightiest features.

        The report's `data` can `predict`, and its `accuracy` and `majority` are on held-out rows.
        """
        from textfss.evaluation.train import train

        given = settings_for("train", options, top=top)
        grouped = with_groups(self.dataset, given.get("group"))
        trained = train(grouped, given.make(Method), given.make(TextOptions), given.get("top"))
        report = Report(trained.report(), (), Data(trained.fitted))
        report.accuracy, report.majority = trained.accuracy, trained.majority
        return report

    def predict(
        self,
        source: Source,
        labels: Any = None,
        *,
        explain: int | None = None,
        target: Names = (),
        **options: Unpack[ReadingArrays],
    ) -> Report:
        """Classify new rows. Call it on the `data` of `train`, `rules` or `nomogram`, or on a file.

        If some rows have labels, the report has their `accuracy`, `majority` and `confusion`.
        """
        from textfss.learning.confusion import accuracies, confusion_report
        from textfss.learning.predict import Predictions

        given = settings_for("predict", explain=explain, target=target)
        asked = given.get("target", ()), given.get("explain")
        predictions = Predictions(self.dataset, self._new(source, labels, options), *asked)
        report = Report(stacked(list(predictions.parts())))
        if confusion := predictions.confusion():
            report.accuracy, report.majority = accuracies(confusion)
            report.confusion = Report(confusion_report(confusion))
        return report

    def twosample(
        self,
        target: Names = (),
        rows: int | str | None = None,
        seed: int = DEFAULT_SEED,
        textbook: bool = False,
    ) -> Report:
        """Test whether two classes differ, or one `target` and the rest (Friedman and Rafsky)."""
        from textfss.evaluation.twosample import twosample

        given = settings_for("twosample", target=target, rows=rows, seed=seed, textbook=textbook)
        data, used = self._labelled(given)
        return Report(twosample(data, used.target, used.rows), ("twosample", data, used.target))

    def evaluate(
        self,
        by: Names = "infogain",
        top: int | str | Sequence[int | str] = (),
        learner: Any = (),
        folds: int | None = None,
        repeats: int | None = None,
        ids: str | None = None,
        test: Source = None,
        per_class: bool = False,
        **options: Unpack[method.Evaluating],
    ) -> Report:
        """Measure the accuracy of each method, size and learner, on raw data or after `tokenize`.

        With `ids="group"` the ids are the groups, and with "split" they say train or test.
        `test` is a `Data`, or anything that `read` takes, to test on in place of folds.
        The report's `confusion` is that of its best row.
        """
        from textfss.evaluation.evaluate import Plan, evaluate

        plan = {"by": by, "top": top, "learner": learner, "folds": folds, "repeats": repeats}
        given = settings_for("evaluate", options, **plan, per_class=per_class)
        if role := _one("ids", ids, values.one_of(("group", "split"))):
            given[role] = ID
        held_out = None if test is None else self._new(test, None, {})
        result = evaluate(
            with_groups(self.dataset, given.get("group")),
            given.make(Plan),
            given.make(Method),
            given.make(TextOptions),
            held_out,
        )
        report = Report(result.report("by_class" in given), ("accuracy", result))
        with notes.muted():
            report.confusion = Report(result.confusion())
        return report

    def compare(
        self,
        by: Names = (),
        top: int | None = None,
        subsets: int = registry.DEFAULT_SUBSETS,
        learner: Any = registry.DEFAULT_JUDGE,
        **options: Unpack[method.Judging],
    ) -> Report:
        """See how well each subset criterion agrees with a classifier."""
        from textfss.evaluation.compare import compare

        given = settings_for("compare", options, by=by, top=top, subsets=subsets, learner=learner)
        data, used = self._labelled(given)
        result = compare(data, used, given.get("methods", ()), given.get("top"), given["subsets"])
        return Report(result.report(), ("agreement", result))

    def explore(
        self,
        path: FilePath,
        by: Names = (),
        top: int | None = None,
        learner: Any = None,
        **options: Unpack[method.Exploring],
    ) -> None:
        """Write the interactive page. Call it on raw text for the page to show passages."""
        from textfss.explore.build import explore

        given = settings_for("explore", options, by=by, top=top, learner=learner)
        asked = given.get("methods", ()), given.get("top")
        save_bytes(path, explore(self.dataset, given.make(Method), TextOptions(), *asked).encode())

    # Values

    @property
    def ids(self) -> list[str]:
        """Each row has a name here: that of the id column, or one made from its place."""
        return [key for batch in self.dataset.batches for key in batch.ids.to_pylist()]

    @property
    def labels(self) -> list[Any]:
        """Each row has a string or None here, or in multi-label data a list of strings.

        Where an empty list is a row that has none of the classes, a row without a label is None.
        """
        dataset = self.dataset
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
        """These are the names of the columns of `matrix`."""
        return list(self._with_columns().columns.names)

    @property
    def levels(self) -> dict[str, list[str]]:
        """This maps each nominal column to its values."""
        return {name: list(levels) for name, levels in self.dataset.columns.levels.items()}

    def matrix(self) -> Any:
        """Return the values as a scipy CSR array or a numpy array, of the shape (rows, features).

        A missing value is NaN, and a nominal value is its position in `levels`.
        """
        dataset = self._with_columns()

        def exported(batch: Batch) -> Batch:
            cells = dataset.values(batch)
            return batch.with_cells(as_sparse(cells) if dataset.kind == "sparse" else cells)

        nothing = np.zeros((0, len(dataset.columns)))
        parts = [batch.cells for batch in dataset.map(exported).batches]
        matrix = stack(
            parts or [Sparse.from_dense(nothing) if dataset.kind == "sparse" else nothing],
            copy=True,
        )
        return matrix.to_scipy() if isinstance(matrix, Sparse) else matrix

    def tokens(self, **options: Unpack[FirstPass]) -> list[list[str]]:
        """Return each document's terms, in order."""
        require_corpus(self.dataset)
        spelled = passes.spelled_out(
            self.dataset, settings_for("tokenize", options).make(TextOptions)
        )
        return [text.split() for batch in spelled.batches for text in batch.cells.to_pylist()]

    def save(self, path: FilePath, format: str | None = None) -> None:
        """Write the file whole or not at all, by default in the format of its ending."""
        path, batches = os.fspath(path), self.dataset.batches
        format = _one("format", format, values.one_of(WRITERS))
        with Outputs(batches.paths if isinstance(batches, Files) else ()) as outputs:
            write(self.dataset, outputs.open(path), dataset_format(path, format))

    def plot(self, path: FilePath | None = None) -> Any:
        """Draw what `--plot` draws, as PNG, SVG or PDF. Without a path, return the figure."""
        return plotted(path, self._figure)

    def __len__(self) -> int:
        return sum(map(len, self.dataset.batches))

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the rows themselves, since files and lazy steps cannot travel."""
        return Data, (replace(self.dataset, batches=list(self.dataset.batches)),)

    def __repr__(self) -> str:
        dataset = self.dataset
        columns = f", {len(dataset.columns):,} columns" * dataset.has_columns
        steps = "".join(f" | {step.kind}" for step in dataset.recipe.steps)
        return f"<textfss.Data: {dataset.name}{steps}{columns}>"

    def _projected(self, by: str, **options: Any) -> "Data":
        given = settings_for(by, options)
        given.pop("textbook", None)  # No projection has a guard.
        dataset = registry.PROJECTIONS[by](self._matrix(), **given)
        return Data(dataset, ("map", dataset, given["seed"]))

    def _matrix(self, given: Settings | None = None) -> Dataset:
        given = given or Settings()
        grouped = with_groups(self.dataset, given.get("group"))
        return passes.with_columns(grouped, given.make(TextOptions))

    def _labelled(self, given: Settings) -> tuple[Labelled, Method]:
        return Labelled(self._matrix(), used := given.make(Method)), used

    def _with_columns(self) -> Dataset:
        if self.dataset.kind == "corpus":
            raise UsageError("text has no columns yet; call tokenize() or tfidf() first")
        return every_term(self.dataset) if self.dataset.kind == "counts" else self.dataset

    def _new(self, source: Source, labels: Any, options: ReadingArrays) -> Dataset:
        if not isinstance(source, Data):
            return dataset_of(source, labels, parsed(READING, options), self.dataset.recipe.roles)
        if labels is not None or options:
            raise UsageError("a Data has been read already; give labels and options to read()")
        return with_fitted_dates(source.dataset, self.dataset.recipe.roles)


def chosen(data: Data, given: Settings) -> tuple[Ranking, Method]:
    """Find what `select` keeps."""
    used = given.make(Method)
    return choose(data._matrix(given), used, *_asked(given)), used


def reduced(data: Data, given: Settings) -> Report:
    """Find what `reduce` reports."""
    require_text(data.dataset)
    ranking, used = chosen(data, given)
    figure = "ranking", [ranking], used.by
    return Report(ranking.report(), figure, _kept(ranking, used), ranking.trace)


def _asked(given: Settings) -> tuple[Any, Sequence[str], int | None]:
    return given.get("top"), given.get("keep", ()), given.get("stability")


def _kept(ranking: Ranking, used: Method) -> Data:
    return Data(keep_ranked(ranking, used.by), ("subset", ranking, used))


def _one(name: str, given: Any, value: values.Value) -> Any:
    """Parse an argument that no command has."""
    return parsed({name: Option(value)}, {name: given}).get(name)
