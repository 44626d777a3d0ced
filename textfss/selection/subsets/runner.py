"""Run a search with a criterion, on a sample and a shortlist where the whole is too large."""

import math
from dataclasses import dataclass, replace

import numpy as np

from textfss.data.report import Report
from textfss.learning.folds import Limit
from textfss.learning.problem import Problem, best_columns, mean_infogain, on_columns
from textfss.native import Array
from textfss.options.method import Method
from textfss.options.registry import CRITERIA, DEFAULT_SEARCH, SEARCHES
from textfss.runtime import notes
from textfss.runtime.errors import UsageError
from textfss.selection.subsets.criterion import Averaged, Criterion
from textfss.selection.subsets.searches import Walk

MAX_SUBSETS = 1 << 20  # for an exhaustive search
COSTLY_COLUMNS = Limit(100, 100)  # for a backward search, or one over many labels
RANKS, COSTLY_RANKS = Limit(1_000, 1_000), Limit(100, 25)  # how long a list is by default


@dataclass(frozen=True)
class Found:
    chosen: Array  # positions of columns, in the search's order
    merits: Array  # the merit of each prefix of `chosen`
    trace: Report


def criterion_type(method: Method) -> type[Criterion]:
    """Return the method's criterion. The registry holds it, or a function that picks it."""
    entry = CRITERIA[method.by]
    return entry if isinstance(entry, type) else entry(method)


def search(problems: list[Problem], method: Method, top: int | None, kept: Array) -> Found:
    """Find the best subset. Several problems, with the same rows and columns, are averaged."""
    kind, name = criterion_type(method), method.search or DEFAULT_SEARCH
    columns = _shortlist(problems, method, kind, top, kept)
    if name == "exhaustive":
        _require_few_subsets(len(columns) - len(kept), top and top - len(kept))
    if len(columns) < len(problems[0].columns):
        problems = on_columns(problems, columns)
    criterion = criterion_for(problems, method)
    kept_subset = tuple(np.searchsorted(columns, kept).tolist())
    with notes.progress(f"{name} search", None, "subset") as advance:
        walk = Walk(criterion, kind.only_grows, kept_subset, top, advance)
        SEARCHES[name](walk)
    subset = walk.answer().subset
    subset = subset if top else criterion.completed(subset)
    known = {found.subset: found.merit for found in walk.of_size.values()}
    prefixes = (subset[:size] for size in range(1, len(subset) + 1))
    merits = [known[prefix] if prefix in known else criterion.merit(prefix) for prefix in prefixes]
    return Found(columns[list(subset)], np.array(merits), walk.trace())


def criterion_for(problems: list[Problem], method: Method) -> Criterion:
    kind = criterion_type(method)
    samples = (each.sampled(method.rows, kind.row_limit(each), method.by) for each in problems)
    parts = [kind(sample, method) for sample in samples]
    return parts[0] if len(parts) == 1 else Averaged(parts)


def _shortlist(
    problems: list[Problem], method: Method, kind: type[Criterion], top: int | None, kept: Array
) -> Array:
    """Return the positions of the columns to search among, rising."""
    names = problems[0].columns.names
    default = len(names)
    if kind.columns and method.search != "exhaustive":
        default = kind.columns.of(default)
    if method.search == "backward" or len(problems) > 1:
        default = COSTLY_COLUMNS.of(default)
    size = max(method.shortlist or default, top or 0)
    if size >= len(names):
        return np.arange(len(names))
    notes.notice(
        f"{method.by} searches among the best {size:,} of {len(names):,} columns by InfoGain; "
        "--shortlist changes that"
    )
    return np.sort(best_columns(problems, mean_infogain(problems), size, kept))


def _require_few_subsets(columns: int, size: int | None) -> None:
    size = size and min(max(size, 0), columns)
    subsets = 2**columns - 1 if size is None else math.comb(columns, size)
    if subsets > MAX_SUBSETS:
        raise UsageError(
            f"--search exhaustive takes at most {MAX_SUBSETS:,} subsets, and {columns:,} columns "
            f"have about 10^{math.log10(subsets):.0f}; pass --shortlist 20, a small --top, or "
            "--search floating"
        )


def forward_order(problems: list[Problem], method: Method, top: int | None, kept: Array) -> Found:
    """Rank columns by forward selection. Without `top`, a very long ranking stops early."""
    columns = len(problems[0].columns)
    most = (COSTLY_RANKS if criterion_type(method).columns else RANKS).of(columns)
    if top is None and columns > most:
        notes.notice(f"{method.by} ranks the first {most:,} of {columns:,} columns; see --top")
    return search(problems, replace(method, search="forward"), top or min(columns, most), kept)
