"""Offers the commands' steps as scikit-learn estimators. It needs the `learn` extra."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np

from textfss.learning.linear.model import Linear
from textfss.runtime.errors import TooManyAxes, missing_extra

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
    from sklearn.feature_selection import SelectorMixin
    from sklearn.utils.validation import check_consistent_length, check_is_fitted
except ImportError as error:
    raise missing_extra("learn", "textfss.sklearn") from error

from textfss.api import Data, Report, read
from textfss.api.arguments import settings_for
from textfss.api.data import chosen
from textfss.api.estimator import OnColumns, as_scikit_learn, parameters, positional_names, unmasked
from textfss.learning.predict import model_rows
from textfss.native import Array
from textfss.options.registry import DEFAULT_SEED, DEFAULT_VOCAB, SELECTORS

__all__ = ["FastMap", "LinearClassifier", "RuleClassifier", "Selector", "Vectorizer"]

Seed = int | np.random.RandomState | np.random.Generator | None
_FEW_LEVELS = 10  # So many strings may be categories, however few the rows.
_LEAD = 1e-6  # by which the predicted class's probability exceeds the others'


class Vectorizer(TransformerMixin, BaseEstimator):
    """Turns texts into a sparse matrix of terms, as `tokenize` and `tfidf` do.

    After `fit`, `data_` has the recipe, which can be saved for the command line.
    """

    def __init__(
        self,
        top: int = DEFAULT_VOCAB,
        *,
        language: str = "english",
        tokens: Sequence[str] | None = None,
        stopwords: Sequence[str] | None = None,
        stemmer: str = "snowball",
        min_length: int | None = None,
        ngrams: int = 1,
        strip: Sequence[str] = (),
        min_docs: int | str = 1,
        max_docs: int | str = "100%",
        keep: Sequence[str] = (),
        drop: Sequence[str] = (),
        weight: str = "tfidf",
        normalize: bool = True,
    ) -> None:
        self.top = top
        self.language = language
        self.tokens = tokens
        self.stopwords = stopwords
        self.stemmer = stemmer
        self.min_length = min_length
        self.ngrams = ngrams
        self.strip = strip
        self.min_docs = min_docs
        self.max_docs = max_docs
        self.keep = keep
        self.drop = drop
        self.weight = weight
        self.normalize = normalize

    def fit(self, X: Any, y: Any = None) -> Self:
        """Choose the terms from a sequence of texts, or of lists of tokens."""
        self._fitted(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        return self._fitted(X).matrix()

    def transform(self, X: Any) -> Any:
        """Return a CSR array of the shape (texts, terms)."""
        check_is_fitted(self)
        with as_scikit_learn(quiet=True):
            return self.data_.apply(_texts(X)).matrix()

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        check_is_fitted(self)
        return np.array(self.data_.features, object)

    def _fitted(self, X: Any) -> Data:
        first, second = parameters(self, "tokenize"), parameters(self, "tfidf")
        with as_scikit_learn():
            terms = read(_texts(X)).tokenize(**first).tfidf(**second)
        self.data_ = terms.without_rows()
        return terms

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


class Selector(SelectorMixin, OnColumns):
    """Keeps the best columns, as `select` does.

    After `fit`, `ranking_` has the positions of the kept columns, best first, and `scores_` has a
    score for each input column, in the input's order. Under a subset criterion or `joint`, a kept
    column has the score that `select` reports for it, and the others have NaN. With
    `per_class`, a score is the best for any class.

    `learner` is a name or any scikit-learn classifier. `keep` takes names, positions or a mask.
    With `presence`, columns are terms: what counts is whether a cell is other than 0. By default
    that is so for a matrix, dense or sparse, that is mostly zeros, and else holds ones, or weights
    in rows of unit length.
    """

    def __init__(
        self,
        top: int | str | None = None,
        *,
        by: str = "infogain",
        search: str | None = None,
        learner: Any = None,
        metric: str | None = None,
        per_class: bool = False,
        target: Any = None,
        keep: Sequence[str | int] | None = None,
        bins: int | None = None,
        neighbours: int | None = None,
        rows: int | str | None = None,
        shortlist: int | str | None = None,
        textbook: bool = False,
        presence: bool | str = "auto",
        random_state: Seed = DEFAULT_SEED,
    ) -> None:
        self.top = top
        self.by = by
        self.search = search
        self.learner = learner
        self.metric = metric
        self.per_class = per_class
        self.target = target
        self.keep = keep
        self.bins = bins
        self.neighbours = neighbours
        self.rows = rows
        self.shortlist = shortlist
        self.textbook = textbook
        self.presence = presence
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Choose among the columns of `X` (rows, columns), by the classes or numbers in `y`.

        With `groups` (rows,), it prefers the columns that hold in every group.
        """
        with as_scikit_learn():
            data = self._read(X, y, fitting=True)
            settings = settings_for("select", self._options("select"), group=groups)
            if not SELECTORS.entry(settings["by"]).needs_labels:
                raise ValueError(f"by={self.by!r} needs the texts; use Vectorizer(top)")
            with self._in_users_names():
                ranking, _ = chosen(data, settings)
        self.ranking_, self.scores_ = ranking.chosen, ranking.scores_by_column()
        return self

    def transform(self, X: Any) -> Any:
        return super().transform(unmasked(X))

    def _get_support_mask(self) -> Array:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self.ranking_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class FastMap(TransformerMixin, OnColumns):
    """Places rows on `dims` axes that run between far-apart rows, as `fastmap` does."""

    def __init__(
        self, dims: int = 2, *, standardize: bool = False, random_state: Seed = DEFAULT_SEED
    ) -> None:
        self.dims = dims
        self.standardize = standardize
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        with as_scikit_learn():
            data = self._read(X, fitting=True)
            try:
                self.data_ = data.fastmap(**self._options("fastmap")).without_rows()
            except TooManyAxes as error:
                raise ValueError(f"dims={self.dims} is more than n_features={error.most}") from None
        return self

    def transform(self, X: Any) -> Array:
        """Place `X` (rows, columns) on the axes, which gives the shape (rows, dims)."""
        check_is_fitted(self)
        with as_scikit_learn(quiet=True):
            return self.data_.apply(self._read(X)).matrix()

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        check_is_fitted(self)
        self._names_in(input_features)
        return np.array(self.data_.features, object)


class LinearClassifier(ClassifierMixin, OnColumns):
    """Classifies texts or rows by a small, calibrated linear model, as `train` does.

    `X` is a sequence of texts, or a matrix or frame. `y` has a class for each row, or for several
    labels it is a 0/1 matrix. The text options are for texts alone; for `presence`, see `Selector`.
    After `fit`, `accuracy_` is the held-out accuracy, and `describe` lists the weightiest features.
    """

    def __init__(
        self,
        top: int | str | None = None,
        *,
        metric: str | None = None,
        language: str | None = None,
        tokens: Sequence[str] | None = None,
        stopwords: Sequence[str] | None = None,
        stemmer: str | None = None,
        min_length: int | None = None,
        ngrams: int | None = None,
        strip: Sequence[str] = (),
        vocab: int | None = None,
        min_docs: int | str | None = None,
        max_docs: int | str | None = None,
        keep: Sequence[str | int] = (),
        drop: Sequence[str] = (),
        presence: bool | str = "auto",
        random_state: Seed = DEFAULT_SEED,
    ) -> None:
        self.top = top
        self.metric = metric
        self.language = language
        self.tokens = tokens
        self.stopwords = stopwords
        self.stemmer = stemmer
        self.min_length = min_length
        self.ngrams = ngrams
        self.strip = strip
        self.vocab = vocab
        self.min_docs = min_docs
        self.max_docs = max_docs
        self.keep = keep
        self.drop = drop
        self.presence = presence
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Fit the model. With `groups` (rows,), it prefers what holds in every group."""
        self._reads_text = _are_texts(X)
        with as_scikit_learn():
            data = self._rows(X, y, fitting=True)
            if self._reads_text:
                options = parameters(self, "train") | {"seed": self._seed()}
            else:
                options, levels = self._options("train"), sum(map(len, data.levels.values()))
                if len(data.features) == 1 and levels > max(len(data) / 2, _FEW_LEVELS):
                    raise ValueError("X is a frame of one column; pass texts as X['that column']")
            with self._in_users_names():
                self._trained = data.train(**options, group=groups, target=self._targets)
        self.accuracy_ = self._trained.accuracy
        return self

    def predict(self, X: Any) -> Array:
        chosen = self._of_classes(X, Linear.chosen)
        return chosen.astype(int) if self._is_multilabel else self.classes_[chosen.argmax(axis=1)]

    def predict_proba(self, X: Any) -> Array:
        """Return the probabilities, of the shape (rows, classes)."""
        return self._of_classes(X, Linear.chances).astype(float)

    def describe(self, feature_names: Sequence[str] | None = None) -> Report:
        """List each class's weightiest features, by the frame's column names or those given."""
        check_is_fitted(self)
        report = Report(self._trained)
        report["class"] = [_users_class(str(name), self.classes_) for name in report["class"]]
        if not self._reads_text:
            names, _ = self._names_in(feature_names), report.pop("word", None)
            report["feature"] = [
                re.sub(r"^x(\d+)", lambda found: str(names[int(found[1])]), str(feature))
                for feature in report["feature"]
            ]
        return report

    def _rows(self, X: Any, y: Any = None, fitting: bool = False) -> Data:
        if not self._reads_text:
            return self._read(X, y, fitting)
        if fitting:
            self.__dict__.pop("n_features_in_", None)
            check_consistent_length(X, y)
        return read(_texts(X), self._labels(y) if fitting else None)

    def _of_classes(self, X: Any, of_scores: Callable[[Linear, Array], Array]) -> Array:
        check_is_fitted(self)
        with as_scikit_learn(quiet=True):
            rows = model_rows(fitted := self._trained.data.dataset, self._rows(X).dataset)
            model: Any = fitted.recipe.steps[-1]
            parts = [of_scores(model, model.scores(batch.cells)) for batch in rows.batches]
        found = np.vstack([np.zeros((0, len(model.outcomes)), bool), *parts])
        result = np.zeros((len(found), len(self.classes_)), found.dtype)
        for name, column in zip(model.outcomes, found.T, strict=True):
            if not name.startswith("not "):
                result[:, int(name[1:])] = column
        return result

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags


class RuleClassifier(ClassifierMixin, OnColumns):
    """Classifies by a list of rules, as `rules` does. `describe` spells them out.

    With a `target` among three or more classes, the rules tell it from the rest, and a row of the
    rest is given the commonest of those classes. `effort` is a column's name or position. For
    `presence`, see `Selector`.
    """

    def __init__(
        self,
        by: str = "ripper",
        *,
        target: Any = None,
        bins: int | None = None,
        min_support: int | None = None,
        max_length: int | None = None,
        beam: int | None = None,
        ranges: int | None = None,
        negation: bool | None = None,
        objective: str | None = None,
        effort: str | int | None = None,
        textbook: bool = False,
        presence: bool | str = "auto",
        random_state: Seed = DEFAULT_SEED,
    ) -> None:
        self.by = by
        self.target = target
        self.bins = bins
        self.min_support = min_support
        self.max_length = max_length
        self.beam = beam
        self.ranges = ranges
        self.negation = negation
        self.objective = objective
        self.effort = effort
        self.textbook = textbook
        self.presence = presence
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Learn rules from `X` (rows, columns) and the classes `y` (rows,)."""
        with as_scikit_learn():
            data, options = self._read(X, y, fitting=True), self._options("rules")
            with self._in_users_names():
                self.rules_ = data.rules(**options)
        self._target, self._rest = None, np.zeros(0)
        if options.get("target") and len(self.classes_) > 2:
            sizes = Counter(data.labels)
            self._target = int(options["target"][0][1:])
            rest = np.array([sizes[name] for name in positional_names("c", len(self.classes_))])
            rest[self._target] = 0
            self._rest = rest / rest.sum()  # (classes,) each one's share of the rest
        return self

    def predict(self, X: Any) -> Array:
        classes, _ = self._classified(X)
        return self.classes_[classes]

    def predict_proba(self, X: Any) -> Array:
        """Return the probabilities, of the shape (rows, classes).

        The rule's class gets its smoothed precision, but never less than another class gets. The
        others share what is left: equally, or beside a `target` by their sizes.
        """
        classes, chances = self._classified(X)
        count = len(self.classes_)
        if self._target is None:
            chances = np.maximum(chances, 1 / count + _LEAD)[:, None]
            return np.where(
                classes[:, None] == np.arange(count), chances, (1 - chances) / (count - 1)
            )
        tie = self._rest.max() / (1 + self._rest.max())
        of_target = np.where(
            classes == self._target,
            np.maximum(chances, tie + _LEAD),
            np.minimum(1 - chances, tie - _LEAD),
        )[:, None]
        return np.where(np.arange(count) == self._target, of_target, (1 - of_target) * self._rest)

    def describe(self, feature_names: Sequence[str] | None = None) -> Report:
        """List the rules, with the frame's column names or those given, such as a pipeline's."""
        check_is_fitted(self)
        names = self._names_in(feature_names)
        model = self.rules_.data.dataset.recipe.steps[-1]
        return Report(_renamed(model, names, self.classes_).table())

    def _classified(self, X: Any) -> tuple[Array, Array]:
        """Return each row's position in `classes_`, and the precision of the rule that gave it."""
        check_is_fitted(self)
        with as_scikit_learn(quiet=True):
            found = self.rules_.data.predict(self._read(X))
        numbers = {name: at for at, name in enumerate(positional_names("c", len(self.classes_)))}
        rest = 0 if self._target is None else self._rest.argmax()
        classes = np.array([numbers.get(name, rest) for name in found["predicted"]], int)
        return classes, np.array(found["probability"])


def _renamed(model: Any, names: Array, classes: Array) -> Any:
    """Put the user's names for the columns and the classes in place of their positions."""

    name_of = {ours: str(names[int(ours[1:])]) for ours in model.inputs.columns.names}
    rules = [replace(rule, label=_users_class(rule.label, classes)) for rule in model.rules]
    return replace(model, inputs=model.inputs.renamed(name_of), rules=rules, sizes={})


def _users_class(ours: str, classes: Array) -> str:
    negation, _, number = ours.rpartition("c")
    return f"{negation}{classes[int(number)]}"


def _are_texts(X: Any) -> bool:
    """Tell a sequence of texts from the rows of a table."""
    if getattr(X, "ndim", 1) != 1 or hasattr(X, "columns") or not np.iterable(X):
        return False
    return any(isinstance(item, str | bytes) for item in X)


def _texts(X: Any) -> Any:
    if isinstance(X, str | bytes) or getattr(X, "ndim", 1) != 1 or hasattr(X, "columns"):
        raise ValueError("expected a sequence of texts, such as one column of a frame")
    return X
