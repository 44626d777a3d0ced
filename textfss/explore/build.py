"""Gathers everything that the page shows."""

from collections.abc import Sequence
from dataclasses import replace

from textfss.data.dataset import Dataset
from textfss.explore import commands, features, nomograms, rankings, rows
from textfss.explore.fair import add_fair_accuracies
from textfss.explore.html import page
from textfss.explore.passages import passages
from textfss.learning.labelled import Labelled
from textfss.learning.leaks import seen_labels
from textfss.options.method import Method
from textfss.options.registry import DEFAULT_LEARNER
from textfss.options.text import TextOptions
from textfss.plots.style import COLOURS, colours_for
from textfss.plots.views import shown_target
from textfss.runtime import notes
from textfss.runtime.errors import printable
from textfss.selection.certainty import FALSE_DISCOVERIES, point_out
from textfss.text.dedupe import dedupe
from textfss.text.passes import term_counts, with_columns

MAX_TERMS = 50_000
TABLE_CELLS, LEAST_COLUMNS = 1_000_000, 500


def explore(
    dataset: Dataset,
    method: Method,
    text: TextOptions,
    by: Sequence[str] = (),
    top: int | None = None,
    source: Sequence[str] | None = None,
) -> str:
    """Return the page for a table or a corpus, with `top` features ranked by each method in `by`.

    Of `method`, `rows` is the size of the sample that is drawn, and `by` is unused. The page's
    command lines repeat `source`, the arguments that read this data; without it they read a file
    that the user is told to save.
    """
    corpus = None
    if dataset.kind == "corpus":
        dataset = corpus = (dedupe(dataset) if text.dedupe else dataset).stored()
        text = replace(text, dedupe=None)
    if not dataset.has_columns:
        dataset = term_counts(dataset, text)
        text = text.after_first_pass()
    dataset = dataset.stored()
    data = Labelled(with_columns(dataset, text), method)
    data.require_classes()
    if method.learner not in (None, DEFAULT_LEARNER) and "wrapper" not in by:
        notes.notice("the page classifies by naive Bayes; --learner serves only --by wrapper")
    if warning := seen_labels(dataset):
        notes.notice(warning)
    q = point_out(data, data.problems(method.target))
    listing = rankings.listing(data, method, by, top or _most_features(data), text.keep or ())
    columns = listing.columns
    with notes.muted():  # The page itself says what it samples.
        methods = rankings.methods(listing, method)
        add_fair_accuracies(methods, data, dataset, method, text)
        content = {
            "name": printable(dataset.name),
            "warning": warning and printable(warning),
            "rowCount": data.rows,
            "width": len(data.columns),
            "isText": data.columns.terms is not None,
            "classes": data.classes,
            "sizes": data.sizes.tolist(),
            "colours": colours_for(data.dataset.recipe),
            "methodColours": COLOURS,
            "hasSeveralLabels": data.multilabel,
            "target": shown_target(data, method),
            "chance": FALSE_DISCOVERIES,
            "features": features.described(data, dataset, columns, q),
            "methods": methods,
            "offerSizes": rankings.SIZES,
            "otherSubsets": rankings.other_subsets(listing, method),
            "rows": rows.held(data, dataset, columns, method),
            "passages": corpus and passages(corpus, data, columns),
            "command": commands.parts(source, method.seed),
            "nomograms": nomograms.charts(data, method),
        }
    notes.tally(features_listed=len(columns))
    return page(content)


def _most_features(data: Labelled) -> int:
    if data.columns.terms or data.features.is_mostly_zeros:
        return MAX_TERMS
    return max(TABLE_CELLS // data.rows, LEAST_COLUMNS)
