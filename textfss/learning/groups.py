"""Number the groups of --group, for folds and for rankings alike."""

from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textfss.arrays.strings import string_array
from textfss.data.dataset import Dataset
from textfss.data.spelling import text_key
from textfss.io.sheets.cells import MISSING_TEXTS
from textfss.io.sheets.retype import as_dates
from textfss.native import Array
from textfss.runtime import notes
from textfss.runtime.errors import DataError


def group_numbers(groups: pa.Array, dataset: Dataset) -> Array:
    """Number the rows' groups by name, with -1 for a missing one.

    Spellings of one name are one group, as are the dates of a year, unless they are to be exact.
    """
    encoded = pc.if_else(pc.equal(groups, ""), None, groups).dictionary_encode()
    names, is_exact = encoded.dictionary.to_pylist(), dataset.recipe.roles.group_match == "exact"
    is_known = np.array([is_exact or name not in MISSING_TEXTS for name in names], bool)
    known = encoded.dictionary.filter(is_known)
    numbers = np.full(len(names) + 1, -1)
    if is_exact:
        numbers[:-1] = ranks(known)
    elif (years := _years(known)).any():
        notes.notice(f"{dataset.name}: --group holds dates, so each year is a group")
        numbers[:-1][is_known] = years
    else:
        numbers[:-1][is_known] = ranks(string_array(map(text_key, known.to_pylist())))
    return numbers[encoded.indices.fill_null(len(names)).to_numpy()]


def ranks(names: pa.Array) -> Array:
    """Number strings from 0 in their sorting order, so that the order of rows has no say."""
    return pc.rank(names, tiebreaker="dense").to_numpy().astype(np.int64) - 1


def _years(names: pa.Array) -> Array:
    """Number the years of dates. For anything else, return zeros."""
    with suppress(DataError):
        if len(names) and (dates := as_dates(names, "")):
            return np.unique(dates[0].astype("M8[s]").astype("M8[Y]"), return_inverse=True)[1]
    return np.zeros(len(names), int)
