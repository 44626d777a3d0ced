"""scikit-learn estimators over the same steps as the commands. It needs the `learn` extra."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array, issparse

from textfss.runtime.errors import TextfssError, TooManyAxes, listed, missing_extra

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, OneToOneFeatureMixin, TransformerMixin
    from sklearn.feature_selection import SelectorMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise missing_extra("learn", "textfss.sklearn") from error

from textfss.api import Data, Report, read
from textfss.api.arguments import FirstPass, Selecting
from textfss.api.containers import as_table, is_frame
from textfss.api.reports import selected
from textfss.arrays.strings import string_array
from textfss.data.columns import Columns, Terms
from textfss.io.sheets.arrow import is_number_type
from textfss.io.sheets.retype import merge_table
from textfss.native import Array
from textfss.options.registry import DEFAULT_SEED, DEFAULT_VOCAB
from textfss.runtime import notes

__all__ = ["FastMap", "RuleClassifier", "Selector", "Vectorizer"]


@contextmanager
def _as_scikit_learn(quiet: bool = False) -> Iterator[None]:
    """Its users expect ValueError."""
    try:
        with notes.muted(notices=quiet):
            yield
    except TextfssError as error:
        raise ValueError(str(error)) from error


class Vectorizer(TransformerMixin, BaseEstimator):
    """Texts to a sparse matrix of terms: `tokenize` and `tfidf`. `data_` has the recipe."""

    def __init__(
        self,
        top: int = DEFAULT_VOCAB,
        *,
        language: str = "english",
        stopwords: Sequence[str] | None = None,
        stemmer: str = "snowball",
        min_length: int = 2,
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
        self._fitted(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        return self._fitted(X).matrix()

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        with _as_scikit_learn(quiet=True):
            return self.data_.apply(_texts(X)).matrix()

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        check_is_fitted(self)
        return np.array(self.data_.features, object)

    def _fitted(self, X: Any) -> Data:
        second = self.get_params()
        first = {name: second.pop(name) for name in FirstPass.__annotations__ if name in second}
        with _as_scikit_learn():
            terms = read(_texts(X)).tokenize(**first).tfidf(**second)
        self.data_ = terms.without_rows()
        return terms

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


class _OnColumns(BaseEstimator):
    """Takes arrays, sparse matrices and frames, with NaN for a gap. A frame may have nominals."""

    def _read(self, X: Any, y: Any = None, fitting: bool = False) -> Data:
        """Columns are named by position, so that no name can be taken for a label or an id."""
        X = _unmasked(X)
        nominal = _nominal_columns(X)
        checks = (
            {"skip_check_array": True}
            if nominal
            else {"accept_sparse": "csr", "ensure_all_finite": "allow-nan"}
        )
        labels = None
        if fitting and self.__sklearn_tags__().target_tags.required:
            is_masked = np.ma.getmaskarray(y).ravel() if np.ma.is_masked(y) else None
            if is_masked is not None and not is_masked.all():
                y = y.filled(y.compressed()[0])  # so that what lies under the mask is no class
            X, y = validate_data(self, X, y, **checks)
            check_classification_targets(y)
            self.classes_, codes = np.unique(y, return_inverse=True)
            if len(self.classes_) == 1:
                raise ValueError("y has only one class, and this needs two or more")
            labels = string_array(_names("c", len(self.classes_)).tolist())
            labels = labels.take(pa.array(codes.ravel(), mask=is_masked))
        else:
            X = validate_data(self, X, reset=fitting, **checks)
        names = _names("x", X.shape[1]).tolist()
        if nominal:
            return _as_features(
                as_table(X).select(range(len(names))), labels, names, nominal, fitting
            )
        if fitting:
            setting = getattr(self, "presence", False)
            if setting not in (True, False, "auto"):
                raise ValueError(f"presence={setting!r}: not True, False or 'auto'")
            self._presence = issparse(X) if setting == "auto" else bool(setting)
        return (
            _as_terms(X, labels, names)
            if getattr(self, "_presence", False)
            else read(X, labels, columns=names)
        )

    def _names_in(self, given: Any) -> Array:
        """The input's column names, checked against those seen in `fit`."""
        return np.asarray(OneToOneFeatureMixin.get_feature_names_out(self, given))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        return tags


class Selector(SelectorMixin, _OnColumns):
    """Keeps the best columns: `select`. `ranking_` lists them best first, and `scores_` likewise.

    With `presence`, by default for sparse input, columns are terms: what counts is whether a
    cell is other than 0.
    """

    def __init__(
        self,
        top: int | str | None = None,
        *,
        by: str = "infogain",
        search: str | None = None,
        learner: str | None = None,
        presence: bool | str = "auto",
        random_state: int = DEFAULT_SEED,
    ) -> None:
        self.top = top
        self.by = by
        self.search = search
        self.learner = learner
        self.presence = presence
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        with _as_scikit_learn():
            data = self._read(X, y, fitting=True)
            if self.by == "tfidf":
                raise ValueError("by='tfidf' needs the texts; use Vectorizer(top)")
            options: Selecting = {"by": self.by, "search": self.search, "learner": self.learner}
            ranking, _ = selected(data, self.top, options | {"seed": self.random_state})
        self.ranking_, self.scores_ = ranking.chosen, ranking.scores
        return self

    def transform(self, X: Any) -> Any:
        return super().transform(_unmasked(X))

    def _get_support_mask(self) -> Array:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self.ranking_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class FastMap(TransformerMixin, _OnColumns):
    """Places rows on `dims` axes that run between far-apart rows: `fastmap`."""

    def __init__(
        self, dims: int = 2, *, standardize: bool = False, random_state: int = DEFAULT_SEED
    ) -> None:
        self.dims = dims
        self.standardize = standardize
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        with _as_scikit_learn():
            data = self._read(X, fitting=True)
            try:
                self.data_ = data.fastmap(
                    self.dims, self.standardize, self.random_state
                ).without_rows()
            except TooManyAxes as error:
                raise ValueError(f"dims={self.dims} is more than n_features={error.most}") from None
        return self

    def transform(self, X: Any) -> Array:
        check_is_fitted(self)
        with _as_scikit_learn(quiet=True):
            return self.data_.apply(self._read(X)).matrix()

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        check_is_fitted(self)
        self._names_in(input_features)
        return np.array(self.data_.features, object)


class RuleClassifier(ClassifierMixin, _OnColumns):
    """A list of rules: `rules`. `describe` spells them out. For `presence`, see `Selector`."""

    def __init__(
        self,
        by: str = "ripper",
        *,
        min_support: int | None = None,
        max_length: int | None = None,
        beam: int | None = None,
        presence: bool | str = "auto",
        random_state: int = DEFAULT_SEED,
    ) -> None:
        self.by = by
        self.min_support = min_support
        self.max_length = max_length
        self.beam = beam
        self.presence = presence
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        limits = {name: getattr(self, name) for name in ("min_support", "max_length", "beam")}
        with _as_scikit_learn():
            self.rules_ = self._read(X, y, fitting=True).rules(
                self.by, seed=self.random_state, **limits
            )
        return self

    def predict(self, X: Any) -> Array:
        classes, _ = self._classified(X)
        return self.classes_[classes]

    def predict_proba(self, X: Any) -> Array:
        """The rule's smoothed precision, kept the largest. The other classes share the rest."""
        classes, chances = self._classified(X)
        count = len(self.classes_)
        chances = np.maximum(chances, 1 / count + 1e-6)
        return np.where(
            classes[:, None] == np.arange(count),
            chances[:, None],
            (1 - chances[:, None]) / (count - 1),
        )

    def describe(self, feature_names: Sequence[str] | None = None) -> Report:
        """The rules, with the frame's column names or those given, such as a pipeline's."""
        check_is_fitted(self)
        names = self._names_in(feature_names)
        model = self.rules_.data.dataset.recipe.steps[-1]
        return Report(_renamed(model, names, self.classes_).table())

    def _classified(self, X: Any) -> tuple[Array, Array]:
        check_is_fitted(self)
        with _as_scikit_learn(quiet=True):
            found: Any = self.rules_.data.predict(self._read(X))
        numbers = {name: at for at, name in enumerate(_names("c", len(self.classes_)).tolist())}
        classes = np.fromiter(map(numbers.get, found["predicted"]), int)
        return classes, np.array(found["probability"])


def _renamed(model: Any, names: Array, classes: Array) -> Any:
    """With the user's names for the columns and the classes, in place of their positions."""
    columns = model.inputs.columns
    name_of = {own: str(names[int(own[1:])]) for own in columns.names}
    renamed = Columns(
        list(name_of.values()), {name_of[own]: v for own, v in columns.levels.items()}
    )
    inputs = replace(model.inputs, columns=renamed, words=model.inputs.words and renamed.names)
    rules = [replace(rule, label=str(classes[int(rule.label[1:])])) for rule in model.rules]
    return replace(model, inputs=inputs, rules=rules)


def _names(prefix: str, count: int) -> Array:
    """Padded, so that ties by name go by position."""
    return np.array([f"{prefix}{number:0{len(str(count))}}" for number in range(count)])


def _texts(X: Any) -> Any:
    if isinstance(X, str | bytes) or getattr(X, "ndim", 1) != 1 or hasattr(X, "columns"):
        raise ValueError("expected a sequence of texts, such as one column of a frame")
    return X


def _unmasked(X: Any) -> Any:
    """scikit-learn's own checks would drop the mask, and keep the values under it."""
    if not np.ma.is_masked(X):
        return X
    return X.astype(X.dtype if X.dtype.kind == "f" else float).filled(np.nan)


def _nominal_columns(X: Any) -> list[int]:
    if not (is_frame(X) and hasattr(X, "shape")):
        return []
    if hasattr(X, "iloc"):  # converting would fill in a sparse frame
        are_numbers = [dtype.kind in "fiub" for dtype in X.dtypes]
    else:
        are_numbers = [is_number_type(t) or t == pa.bool_() for t in as_table(X).schema.types]
    return [at for at, is_number in enumerate(are_numbers) if not is_number]


def _as_features(
    table: pa.Table, labels: Any, names: list[str], nominal: list[int], fitting: bool
) -> Data:
    """Columns are declared, so that none is set aside as an id. Their spellings still merge."""
    words, first = [names[at] for at in nominal], names[:1] * is_number_type(table.field(0).type)
    frame = table.rename_columns(names).replace_schema_metadata()
    dataset = read(frame, labels, no_label=True, nominal=words, numeric=first).dataset
    loose = [names[at] for at in nominal if not pa.types.is_dictionary(table.field(at).type)]
    recipe = replace(dataset.recipe, roles=replace(dataset.recipe.roles, loose=loose))
    dataset, levels = replace(dataset, recipe=recipe), dataset.columns.levels
    with notes.muted():  # its notice would give our names, and an option of the command line
        dataset = merge_table(dataset) if fitting else dataset
    now = dataset.columns.levels
    if merged := [table.field(at).name for at in nominal if now[names[at]] != levels[names[at]]]:
        notes.notice(f"merged spellings in {listed(merged)}; a categorical column keeps them apart")
    return Data(dataset)


def _as_terms(X: Any, labels: Any, names: list[str]) -> Data:
    """The cells stand for counts that need no weighing, so methods that want values get them."""
    cells = csr_array(X, dtype=float, copy=True)
    cells.data[np.isnan(cells.data)] = 0
    cells.eliminate_zeros()
    dataset = read(cells, labels, columns=names).dataset
    terms = Terms(names, [1] * len(names), [0.0] * len(names), 1, "count", normalize=False)
    return Data(replace(dataset, columns=replace(dataset.columns, terms=terms)))
