"""Turns what scikit-learn gives an estimator, `X`, `y` and its parameters, into our own terms."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from datetime import date
from numbers import Integral
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array, issparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, is_classifier
from sklearn.utils.multiclass import check_classification_targets, is_multilabel
from sklearn.utils.validation import check_consistent_length, column_or_1d, validate_data

from textfss.api import Data, read
from textfss.api.containers import as_table, is_frame
from textfss.api.messages import in_python
from textfss.arrays.strings import string_array
from textfss.data.columns import Terms
from textfss.io.sheets.arrow import is_number_type, is_time_type
from textfss.io.sheets.retype import as_dates, merge_table, retype
from textfss.learning.learners.scikit import reweighted
from textfss.learning.quantity import quantity_cuts
from textfss.learning.range_names import range_names
from textfss.native import Array
from textfss.options.commands import OPTIONS
from textfss.runtime import notes
from textfss.runtime.errors import TextfssError, listed, shown


@contextmanager
def as_scikit_learn(quiet: bool = False) -> Iterator[None]:
    """Raise our errors as ValueError, which scikit-learn's users expect."""
    try:
        with notes.muted(notices=quiet):
            yield
    except TextfssError as error:
        message = in_python(str(error))
        is_seed = message.startswith("seed=")
        raise ValueError(f"random_state{message[4:]}" if is_seed else message) from error


class OnColumns(BaseEstimator):
    """Takes arrays, sparse matrices and frames, with NaN for a missing value."""

    def _read(self, X: Any, y: Any = None, fitting: bool = False) -> Data:
        """Columns are named by position, so that no name can be taken for a label or an id."""
        X = unmasked(X)
        nominal = _nominal_columns(X)
        checks = (
            {"skip_check_array": True}
            if nominal
            else {"accept_sparse": "csr", "ensure_all_finite": "allow-nan"}
        )
        labels = None
        if fitting and self.__sklearn_tags__().target_tags.required:
            if self._takes_as_several(y):
                X = validate_data(self, X, **checks)
                check_consistent_length(X, y)
            else:
                X, _ = validate_data(self, X, _filled(y)[0], **checks)
            labels = self._labels(y)
        else:
            X = validate_data(self, X, reset=fitting, **checks)
        names = positional_names("x", X.shape[1])
        if nominal:
            return _as_features(
                as_table(X).select(range(len(names))), labels, names, nominal, fitting
            )
        if fitting:
            setting = getattr(self, "presence", False)
            if setting not in (True, False, "auto"):
                raise ValueError(f"presence={setting!r}: not True, False or 'auto'")
            self._presence = _holds_terms(X) if setting == "auto" else bool(setting)
        return (
            _as_terms(X, labels, names)
            if getattr(self, "_presence", False)
            else read(X, labels, columns=names)
        )

    def _takes_as_several(self, y: Any) -> bool:
        tags = self.__sklearn_tags__().classifier_tags
        return bool(tags and tags.multi_label and is_multilabel(y))

    def _labels(self, y: Any) -> pa.Array:
        """Set `classes_`, and return each row's labels, which are named by their positions."""
        self._is_multilabel, self._targets = self._takes_as_several(y), list[str]()
        if self._is_multilabel:
            flags = csr_array(y if issparse(y) else np.asarray(y)) > 0
            self.classes_ = np.arange(flags.shape[1])
            names = np.array(positional_names("c", flags.shape[1]), object)[flags.indices]
            self._targets = sorted(set(names))
            # With one more label for all rows, one that has no class does not count as unlabelled.
            return [[*own, "any"] for own in np.split(names, flags.indptr[1:-1])]
        may_be_quantity = not (is_classifier(self) or _is_categorical(y))
        y, is_masked = _filled(y)
        self.classes_, codes = _classes(column_or_1d(y), is_masked, may_be_quantity)
        if len(self.classes_) == 1:
            raise ValueError("y has only one class, and this needs two or more")
        names = string_array(positional_names("c", len(self.classes_)))
        return names.take(pa.array(codes, mask=is_masked))

    def _seed(self) -> Any:
        if isinstance(seed := self.random_state, np.random.RandomState):
            return seed.randint(2**32, dtype=np.int64)
        return seed.integers(2**32) if isinstance(seed, np.random.Generator) else seed

    def _names_in(self, given: Any) -> Array:
        """Return the input's column names, checked against those seen in `fit`."""
        return np.asarray(OneToOneFeatureMixin.get_feature_names_out(self, given))

    def _in_users_names(self) -> AbstractContextManager[None]:
        """Make notices name columns and classes as the user does, and not by their positions."""
        known = {"c": getattr(self, "classes_", [])}
        known["x"] = self._names_in(None) if hasattr(self, "n_features_in_") else []

        def named(found: re.Match[str]) -> str:
            names, number = known[found[1]], int(found[2])
            return shown(str(names[number])) if number < len(names) else found[0]

        def reworded(message: str) -> str:
            message = re.sub("use --(ignore|drop FILE)", "drop it from X", message)
            return re.sub(r"'([cx])(\d+)'", named, message)

        return notes.reworded(reworded)

    def _options(self, command: str) -> dict[str, Any]:
        """Return the parameters as a `Data` takes them, with our names for columns and classes."""
        options = parameters(self, command)
        for name in options.keys() & {"keep", "target"}:
            is_one = isinstance(options[name], str) or not np.iterable(options[name])
            items = [options[name]] if is_one else list(options[name])
            if name == "keep" and len(items) == self.n_features_in_ and all(map(_is_bool, items)):
                items = np.flatnonzero(items).tolist()
            options[name] = list(map(self._namer(name), items))
        if "effort" in options:
            options["effort"] = self._namer("effort")(options["effort"])
        if isinstance(learner := options.get("learner"), BaseEstimator):
            options["learner"] = reweighted(learner, self._namer("class_weight"))
        return options | {"seed": self._seed()}

    def _namer(self, option: str) -> Callable[[Any], str]:
        """Return a function that finds our name for a class, or a column by name or position."""
        is_column = option in ("keep", "effort")
        known = (self._names_in(None) if is_column else self.classes_).tolist()
        names = positional_names("x" if is_column else "c", len(known))

        def named(item: Any) -> str:
            is_position = is_column and isinstance(item, Integral) and not _is_bool(item)
            if item not in (range(len(known)) if is_position else known):
                raise ValueError(f"{option}={item!r} is not one of {listed(list(map(str, known)))}")
            return names[item if is_position else known.index(item)]

        return named

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        return tags


def parameters(estimator: BaseEstimator, command: str) -> dict[str, Any]:
    """Return a command's options, from attributes since a subclass has other `get_params`."""
    found = {name: getattr(estimator, name, None) for name in OPTIONS[command]}
    return {name: value for name, value in found.items() if value is not None}


def _filled(y: Any) -> tuple[Any, Array | None]:
    """Return `y` and its mask, if it has one. What lies under the mask must be no class."""
    is_masked = np.ma.getmaskarray(y).ravel() if np.ma.is_masked(y) else None
    is_partly = is_masked is not None and not is_masked.all()
    return y.filled(y.compressed()[0]) if is_partly else y, is_masked


def _is_categorical(y: Any) -> bool:
    return str(getattr(y, "dtype", "")).lower().startswith(("categor", "enum"))


def _classes(y: Array, is_masked: Array | None, may_be_quantity: bool) -> tuple[Array, Array]:
    """Return the classes, and each row's position among them. A quantity is cut into ranges."""
    if may_be_quantity and y.dtype == object and isinstance(y[0], float | date):
        with suppress(pa.ArrowException):  # Labels of mixed types get scikit-learn's message.
            y = pa.array(y, from_pandas=True).to_numpy(zero_copy_only=False)
    if y.dtype.kind in "fmM" and np.isnan(y).any():
        raise ValueError("y has missing values; drop those rows, or mask them")
    if not (may_be_quantity and y.dtype.kind in "fiumM"):
        check_classification_targets(y)
        return np.unique(y, return_inverse=True)
    sizes = np.ones(len(y)) if is_masked is None else ~is_masked
    numbers = y - np.datetime64("1970-01-01") if y.dtype.kind == "M" else y
    numbers = numbers / np.timedelta64(1, "s") if y.dtype.kind in "mM" else y.astype(float)
    if not (cuts := quantity_cuts(numbers, sizes, are_dates=y.dtype.kind in "mM")):
        return np.unique(y, return_inverse=True)
    notes.notice(
        f"y is a quantity, so it is cut into {len(cuts) + 1} ranges of equal frequency; "
        "if its numbers name classes, pass them as strings"
    )
    names = range_names(cuts, "moment" if y.dtype.kind == "M" else None)
    return np.array(names, object), np.searchsorted(cuts, numbers)


def _holds_terms(X: Any) -> bool:
    """Tell whether cells are mostly zeros, and else ones, or weights in rows of unit length.

    The values decide, not their storage. Any other matrix may have columns whose sizes matter.
    """
    if 2 * np.count_nonzero(X.data if issparse(X) else X) > X.shape[0] * X.shape[1]:
        return False
    cells = csr_array(X, dtype=float, copy=True)  # Some of scipy's methods sort it in place.
    squares = cells.multiply(cells).sum(axis=1)
    has_unit_rows = np.allclose(squares[squares != 0], 1, atol=1e-4)
    return bool((cells.data >= 0).all() and (has_unit_rows or np.isin(cells.data, (0, 1)).all()))


def _is_bool(item: Any) -> bool:
    return isinstance(item, bool | np.bool_)


def positional_names(prefix: str, count: int) -> list[str]:
    """Name columns or classes by number. The numbers are padded, so that ties go by position."""
    return [f"{prefix}{number:0{len(str(count))}}" for number in range(count)]


def unmasked(X: Any) -> Any:
    """Fill masked cells with NaN, since scikit-learn's checks would keep the values under them."""
    if not np.ma.is_masked(X):
        return X
    return X.astype(X.dtype if X.dtype.kind == "f" else float).filled(np.nan)


def _nominal_columns(X: Any) -> list[int]:
    if not (is_frame(X) and hasattr(X, "shape")):
        return []
    if hasattr(X, "iloc"):  # Converting would fill in a sparse frame.
        are_numbers = [dtype.kind in "fiub" for dtype in X.dtypes]
    else:
        are_numbers = [is_number_type(t) or t == pa.bool_() for t in as_table(X).schema.types]
    return [at for at, is_number in enumerate(are_numbers) if not is_number]


def _as_features(
    table: pa.Table, labels: Any, names: list[str], nominal: list[int], fitting: bool
) -> Data:
    """Columns are declared, so that none is set aside as an id. Their spellings still merge."""
    nominal = [at for at in nominal if not is_time_type(table.field(at).type)]
    words, first = [names[at] for at in nominal], names[:1] * is_number_type(table.field(0).type)
    frame = table.rename_columns(names).replace_schema_metadata()
    dataset = read(frame, labels, no_label=True, nominal=words, numeric=first).dataset
    loose = [names[at] for at in nominal if not pa.types.is_dictionary(table.field(at).type)]
    recipe = replace(dataset.recipe, roles=replace(dataset.recipe.roles, loose=loose))
    dataset, levels = replace(dataset, recipe=recipe), dataset.columns.levels
    with notes.muted():  # Its notice would give our names, and an option that is not there.
        dataset = merge_table(dataset) if fitting else dataset
    now = dataset.columns.levels
    if merged := [table.field(at).name for at in nominal if now[names[at]] != levels[names[at]]]:
        notes.notice(f"merged spellings in {listed(merged)}; a categorical column keeps them apart")
    # New rows get their dates from the recipe, which knows whether the day comes first.
    texts = {at: string_array(now[names[at]]) for at in nominal if fitting and names[at] in loose}
    dates = [names[at] for at in texts if as_dates(texts[at], f"column {table.field(at).name!r}")]
    return Data(retype(dataset, [], dates))


def _as_terms(X: Any, labels: Any, names: list[str]) -> Data:
    """The cells stand for counts that need no weighing, so methods that want values get them."""
    cells = csr_array(X, dtype=float, copy=True)
    cells.data[np.isnan(cells.data)] = 0
    cells.eliminate_zeros()
    dataset = read(cells, labels, columns=names).dataset
    terms = Terms(names, [1] * len(names), [0.0] * len(names), 1, "count", normalize=False)
    return Data(replace(dataset, columns=replace(dataset.columns, terms=terms)))
