"""Gathers everything that the page shows."""

from collections.abc import Sequence
from dataclasses import replace

from textfss.data.dataset import Dataset
from textfss.explore import commands, features, nomograms, subsets
from textfss.explore.html import page
from textfss.explore.passages import passages
from textfss.learning.labelled import Labelled
from textfss.learning.leaks import seen_labels
from textfss.options.method import Method
from textfss.options.text import TextOptions
from textfss.plots.style import colours_for
from textfss.runtime import notes
from textfss.selection.certainty import point_out
from textfss.text.dedupe import dedupe
from textfss.text.passes import with_columns

LISTED = 500


def explore(
    dataset: Dataset,
    method: Method,
    text: TextOptions,
    by: Sequence[str] = (),
    top: int | None = None,
    source: Sequence[str] | None = None,
) -> str:
    """Return the page for a table or a corpus, with `top` features ranked by each method in `by`.

    Of `method`, `rows` is the size of the sample that subsets are drawn and judged on, `learner`
    is their judge, and `by` is unused. The page's command lines repeat `source`, the arguments that
    read this data; without it they read a file that the user is told to save.
    """
    if dataset.kind == "corpus":
        dataset = (dedupe(dataset) if text.dedupe else dataset).stored()
        text = replace(text, dedupe=None)
    data = Labelled(with_columns(dataset, text), method)
    data.require_classes()
    if warning := seen_labels(dataset):
        notes.notice(warning)
    point_out(data, data.problems(method.target))
    listing = features.listing(data, method, by, top or LISTED, text.keep or ())
    described = features.described(listing)
    if dataset.kind == "corpus":
        for feature, uses in zip(described, passages(dataset, data, listing.columns), strict=True):
            feature["passages"] = uses
    with notes.muted():  # the page itself says what it samples
        content = {
            "name": dataset.name,
            "warning": warning,
            "rows": data.rows,
            "width": len(data.columns),
            "isText": data.columns.terms is not None,
            "classes": data.classes,
            "sizes": data.sizes.tolist(),
            "colours": colours_for(data.dataset.recipe),
            "features": described,
            "methods": features.methods(listing, method),
            "command": commands.parts(source, method.seed),
            "nomogram": nomograms.charts(data, method),
            **subsets.tried(listing, method),
        }
    notes.tally(features_listed=len(described))
    return page(content)
