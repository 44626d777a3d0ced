"""The report commands, as methods of `Data`."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeVar, Unpack

from textfss.api import arguments
from textfss.api.arguments import (
    Classes,
    Evaluating,
    Judging,
    Learning,
    Names,
    Reading,
    Selecting,
    checked,
    each_of,
    names,
    sizes,
    whole,
)
from textfss.api.report import FilePath, Report, save_bytes
from textfss.api.sources import Source, dataset_of
from textfss.data.dataset import Dataset
from textfss.data.report import stacked
from textfss.evaluation.choose import choose
from textfss.learning.labelled import Labelled
from textfss.options import registry
from textfss.options.method import Method
from textfss.runtime.errors import UsageError
from textfss.selection.ranking import Ranking
from textfss.text.passes import TextOptions, with_columns

Settings = TypeVar("Settings")


class Reports:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset

    @property
    def dataset(self) -> Dataset:
        """What the library's own functions take."""
        return self._dataset

    def info(self) -> Report:
        """The shape, classes, column types and recipe."""
        from textfss.data.info import info

        return Report(info(self._dataset))

    def rank(self, top: int | None = None, **options: Unpack[arguments.Ranking]) -> Report:
        """Every column's score, or the `top` ones'."""
        from textfss.selection.ranking import rank

        method, keep = method_of(options, arguments.Ranking, registry.SELECTORS)
        rankings = rank(self._matrix(keep), method, checked({"top": top}).get("top"), keep)
        trace = stacked([ranking.trace for ranking in rankings])
        return Report(
            stacked([r.report() for r in rankings]), ("ranking", rankings, method.by), trace=trace
        )

    def ranges(
        self,
        by: str = "b2",
        top: int | None = None,
        absent: bool = False,
        **options: Unpack[Classes],
    ) -> Report:
        """The ranges that set each class apart, by "b2" or "lor"."""
        from textfss.rules.ranges import ranges

        method, _ = method_of(options, Classes, ("b2", "lor"), by)
        return Report(
            ranges(self._labelled(method), method, checked({"top": top}).get("top"), absent)
        )

    def nomogram(
        self,
        by: str = "lor",
        top: int | None = None,
        given: Mapping[str, Any] | None = None,
        **options: Unpack[Classes],
    ) -> Report:
        """Each range's points; or the probability after each of the `given` features' values."""
        from textfss.rules.nomogram import nomogram

        method, _ = method_of(options, Classes, ("b2", "lor"), by)
        data, facts = self._labelled(method), [f"{k}={v}" for k, v in (given or {}).items()]
        model, known = nomogram(data, method, checked({"top": top}).get("top"), facts)
        saved = self._model(model.saved(data.dataset)) if by == "lor" else None
        return Report(
            model.what_if(known) if known else model.table(), ("nomogram", model, known), saved
        )

    def rules(self, by: str = "ripper", **options: Unpack[Learning]) -> Report:
        """Rules by "ripper", "prism", "induct" or "which". The report's `data` can `predict`."""
        from textfss.options.method import RuleOptions
        from textfss.rules.learn import rules

        method, _ = method_of(options, Learning, registry.RULE_LEARNERS, by)
        data = self._labelled(method)
        learned = rules(data, method, _those_of(RuleOptions, checked(options)))
        model = self._model(learned.rules.saved(data.dataset))
        return Report(
            learned.rules.table(), data=model, trace=learned.trace if by == "which" else None
        )

    def twosample(
        self, target: Names = (), rows: int | str | None = None, seed: int = registry.DEFAULT_SEED
    ) -> Report:
        """Friedman and Rafsky's test between two classes, or one `target` and the rest."""
        from textfss.evaluation.twosample import twosample

        method = Method(**checked({"target": target, "rows": rows, "seed": seed}))
        data = self._labelled(method)
        return Report(
            twosample(data, method.target, method.rows), ("twosample", data, method.target)
        )

    def evaluate(
        self,
        by: Names = "infogain",
        top: int | str | Sequence[int | str] = (),
        learner: Names = registry.DEFAULT_LEARNER,
        folds: int | None = None,
        repeats: int | None = None,
        ids: str | None = None,
        test: Source = None,
        per_class: bool = False,
        **options: Unpack[Evaluating],
    ) -> Report:
        """Accuracy for each method, size and learner. Call it on raw data, or after `tokenize`.

        With `ids="group"` rows of one id share a fold, and with "split" the ids say train or test.
        """
        from textfss.evaluation.evaluate import Plan, evaluate

        asked = checked(
            {"by": by, "top": top, "learner": learner, "folds": folds, "repeats": repeats},
            by=each_of(registry.EVALUATED),
            top=sizes,
            learner=each_of(registry.LEARNERS),
        )
        asked["learners"] = asked.pop("learner", Plan.learners)
        if checked({"ids": ids}, ids=("group", "split")):
            asked[str(ids)] = "id"
        plan = Plan(**asked)
        given = checked(options, Evaluating)
        settings = _those_of(Method, given), _those_of(TextOptions, given)
        result = evaluate(
            self._dataset, plan, *settings, None if test is None else self._new(test, None, {})
        )
        return Report(result.report(per_class), ("accuracy", result))

    def compare(
        self,
        by: Names = (),
        top: int | None = None,
        subsets: int = registry.DEFAULT_SUBSETS,
        learner: str | None = None,
        **options: Unpack[Judging],
    ) -> Report:
        """How well each subset criterion agrees with a classifier."""
        from textfss.evaluation.compare import compare

        checked({"by": by, "top": top, "subsets": subsets}, by=each_of(registry.CRITERIA))
        method = Method(**checked(options, Judging), **checked({"learner": learner}))
        result = compare(self._labelled(method), method, names(by), top, subsets)
        return Report(result.report(), ("agreement", result))

    def explore(
        self,
        path: FilePath,
        by: Names = (),
        top: int | None = None,
        learner: str | None = None,
        **options: Unpack[Judging],
    ) -> None:
        """Write the interactive page. Call it on raw text for the page to show passages."""
        from textfss.explore.build import explore

        checked({"by": by, "top": top}, by=each_of(registry.SELECTORS))
        method = Method(**checked(options, Judging), **checked({"learner": learner}))
        save_bytes(path, explore(self._dataset, method, TextOptions(), names(by), top).encode())

    def _matrix(self, keep: Sequence[str] = ()) -> Dataset:
        return with_columns(self._dataset, TextOptions(keep=keep or None))

    def _labelled(self, method: Method) -> Labelled:
        return Labelled(self._matrix(), method.seed, method.bins)

    def _new(self, source: Source, labels: Any, options: Reading) -> Dataset:
        if not isinstance(source, Reports):
            return dataset_of(source, labels, options, self._dataset.recipe.roles)
        if labels is not None or options:
            raise UsageError("a Data has been read already; give labels and options to read()")
        return source.dataset

    def _model(self, dataset: Dataset) -> Any:
        raise NotImplementedError


def selected(data: Reports, top: int | str | None, options: Selecting) -> tuple[Ranking, Method]:
    """What `select` keeps."""
    size = checked({"top": top}, top=whole(auto=registry.AUTO)).get("top")
    method, keep = method_of(options, Selecting, registry.SELECTORS)
    return choose(data._matrix(keep), method, size, keep), method


def method_of(
    options: Mapping[str, Any], allowed: type, choices: Collection[str], by: str | None = None
) -> tuple[Method, list[str]]:
    """The method, and the features to keep."""
    given = checked(options, allowed, by=choices) | checked({"by": by}, by=choices)
    return _those_of(Method, given), given.get("keep", [])


def _those_of(kind: type[Settings], given: Mapping[str, Any]) -> Settings:
    return kind(**arguments.those_for(kind, given))
