"""Measures how far the page's accuracy flatters, by picking each subset anew in every fold."""

from contextlib import suppress
from dataclasses import replace

from textfss.data.dataset import Dataset
from textfss.evaluation.evaluate import SELF, Plan, evaluate
from textfss.explore.packing import Content
from textfss.learning.labelled import Labelled
from textfss.learning.metrics import ACCURACY
from textfss.options.method import Method
from textfss.options.registry import DEFAULT_LEARNER, SELECTORS
from textfss.options.text import TextOptions
from textfss.runtime.errors import DataError

MAX_ROWS = 10_000  # With more it takes long, and the flattery is slight.
MAX_CLASSES = 100


def add_fair_accuracies(
    methods: list[Content], data: Labelled, source: Dataset, method: Method, text: TextOptions
) -> None:
    """Give the offers of each quick method the accuracy that `evaluate` finds on `source`."""
    if (
        data.rows > MAX_ROWS
        or len(data.classes) > MAX_CLASSES
        or len(data.problems(method.target)) > 1
    ):
        return
    # An offer without arguments is not what its method gives by name.
    named = (one for one in methods if any("arguments" in offer for offer in one["offers"]))
    quick = [one for one in named if not SELECTORS.entry(one["name"]).is_costly]
    for is_search in {one["isSearch"] for one in quick}:
        alike = {one["name"]: one["offers"] for one in quick if one["isSearch"] == is_search}
        sizes = sorted({offer["size"] for offers in alike.values() for offer in offers})
        plan = Plan(list(alike), () if is_search else sizes, [DEFAULT_LEARNER])
        with suppress(DataError):  # The rows are too few, or their labels have shaped them.
            records = evaluate(source, plan, replace(method, rows=None), text).records
            for by, offers in alike.items():
                for offer in offers:
                    key = by, DEFAULT_LEARNER, SELF if is_search else offer["size"]
                    offer["fair"] = records[key].level(ACCURACY) if key in records else None
