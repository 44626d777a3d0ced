"""Declares the options that each command shares with the Python method of the same name."""

import sys
from collections.abc import Collection

from textfss.options import method, registry, values
from textfss.options.method import SEED, TEXTBOOK, Classes, Judging, Ranking, Selecting
from textfss.options.option import Option, Options, declared
from textfss.options.text import DEDUPE, VOCAB, FirstPass, SecondPass
from textfss.options.values import (
    AMOUNT,
    COUNT,
    COUNT_OR_AUTO,
    FLAG,
    LEARNER,
    one_of,
    several,
    whole,
)


def _by(choices: Collection[str], default: str) -> Option:
    return Option(one_of(choices), "{choices}. Default: {default}.", default, "Method")


def _by_several(choices: Collection[str], help: str, default: str | None = None) -> Option:
    return Option(several(one_of(choices)), help, default, setting="methods")


def _dims(default: object) -> Option:
    return Option(COUNT, f"How many axes. Default: {default}.")


_STANDARDIZE = Option(
    values.SWITCH, "Give each column unit variance first. Default: only for pca on a table."
)
_UNGUARDED = TEXTBOOK._replace(help="Changes nothing here: this method is always as published.")
_STABILITY = Option(
    whole(1, 10_000), "Add the share of N half-samples in which each feature makes the --top."
)
_CHOSEN_BY_TRAIN = {
    name: declared(FirstPass)[name]._replace(help=f"{meaning} Default: {default}.")
    for name, meaning, default in [
        ("tokens", "As in tokenize.", "words, emoji, and if they help numbers and marks"),
        ("stopwords", "Words to leave out.", "the language's, if that helps"),
        ("min_length", "The shortest word kept.", "1"),
        ("ngrams", "The most terms in a phrase.", "2, if phrases help"),
    ]
}
_DIMS = registry.DEFAULT_DIMS

BEST = declared(
    best=Option(
        one_of(("high", "low"))._replace(metavar="high|low"),
        "Split a numeric label into the classes best and rest.",
        section="Numeric labels",
    ),
    share=Option(values.SHARE, "How many rows are best. Default: 20%.", section="Numeric labels"),
)
LIMITS = declared(
    jobs=Option(
        whole(1, 1024),
        "Threads. Default: the cores that we may use.",
        section="Running",
        flags=("-j", "--jobs"),
    ),
    memory=Option(
        values.BYTES,
        "What the text passes may use, such as 1G; the rest goes to temporary files. "
        "Default: half of the machine's.",
        section="Running",
    ),
)

OPTIONS: dict[str, Options] = {
    "tokenize": declared(FirstPass),
    "tfidf": declared(SecondPass, top=VOCAB),
    "select": declared(
        Selecting,
        top=Option(
            COUNT_OR_AUTO,
            "How many columns to keep; auto cross-validates. "
            f"Default: {registry.DEFAULT_TOP} for a score; a search stops by itself.",
        ),
    ),
    "reduce": declared(
        Selecting,
        top=Option(
            COUNT_OR_AUTO,
            "How many terms to keep; auto cross-validates. Default: {default}.",
            registry.DEFAULT_TOP,
        ),
        stability=_STABILITY,
    ),
    "rank": declared(Ranking, top=Option(COUNT, "List only the best N."), stability=_STABILITY),
    "concordance": declared(
        FirstPass,
        width=Option(
            whole(1, 10_000),
            "The most characters on each side. "
            f"Default: {registry.DEFAULT_WIDTH}, or what fits a terminal.",
        ),
        top=Option(COUNT, "Stop after N hits."),
    ),
    "apply": declared(dedupe=DEDUPE),
    "discretize": declared(
        by=Option(
            one_of(("mdl", "width", "frequency")),
            "mdl cuts where the classes change; width and frequency make equal ranges. "
            "Default: {default}.",
            "mdl",
        ),
        bins=Option(values.BINS, f"For width and frequency. Default: {registry.DEFAULT_BINS}."),
        textbook=_UNGUARDED,
        seed=SEED,
    ),
    "lsi": declared(dims=_dims(_DIMS["lsi"]), standardize=_STANDARDIZE, seed=SEED),
    "pca": declared(
        dims=Option(
            AMOUNT, f"How many axes, or the share of the variance to keep. Default: {_DIMS['pca']}."
        ),
        standardize=_STANDARDIZE,
        seed=SEED,
    ),
    "lda": declared(
        dims=_dims("one fewer than the classes"),
        shrinkage=Option(
            values.PROPORTION, "Steadies the covariance. Default: 0, or 0.5 for wide data."
        ),
        textbook=_UNGUARDED,
        seed=SEED,
    ),
    "fastmap": declared(dims=_dims(_DIMS["fastmap"]), standardize=_STANDARDIZE, seed=SEED),
    "sample": declared(
        by=_by(registry.SAMPLERS, "random"),
        rows=Option(
            AMOUNT,
            "How many to keep in all. Default: 10%; for balanced, as many as can be.",
            setting="size",
        ),
        textbook=TEXTBOOK,
        seed=SEED,
    ),
    "ranges": declared(
        Classes,
        by=_by(("b2", "lor"), "b2"),
        top=Option(values.COUNT_OR_ALL, "For each class. Default: all of a table's, or 100 terms."),
        absent=Option(
            FLAG, "Also score the absence of terms, and terms that are common in every class."
        ),
    ),
    "nomogram": declared(
        Classes,
        by=_by(("lor", "b2"), "lor"),
        top=Option(COUNT, f"How many features, by InfoGain. Default: {registry.DEFAULT_FEATURES}."),
        given=Option(values.FACTS, "A known fact; a word alone is present."),
    ),
    "rules": declared(method.Learning, by=_by(registry.RULE_LEARNERS, "ripper")),
    "train": declared(
        method.Training,
        top=Option(
            values.COUNT_OR_ALL,
            f"The most features in the model. Default: {registry.DEFAULT_MODEL_TERMS} terms, "
            "or all of a table's columns.",
        ),
    )
    | _CHOSEN_BY_TRAIN,
    "predict": declared(
        explain=Option(COUNT, "Add the N features that did most for each row's class."),
        target=method.TARGET._replace(
            help="The class of target_probability. Default: the model's own, if it has one.",
            section="Options",
        ),
    ),
    "twosample": declared(
        target=method.TARGET._replace(
            help="With more than two classes: twice for a pair, or once for one against the rest.",
        ),
        rows=method.ROWS,
        textbook=TEXTBOOK,
        seed=SEED,
    ),
    "evaluate": declared(
        method.Evaluating,
        by=_by_several(registry.EVALUATED, "Any of {choices}. Default: {default}.", "infogain"),
        top=Option(
            several(whole(most=sys.maxsize, auto=registry.AUTO, all=sys.maxsize)),
            "Numbers of features. Default: a range, or where a criterion's search stops, or that "
            "of train.",
        ),
        learner=Option(
            several(LEARNER),
            f"Any of {{choices}}. Default: {registry.TEXT_LEARNER} for text, "
            f"and {registry.DEFAULT_LEARNER} for a table or with the wrapper.",
            setting="learners",
        ),
        folds=Option(whole(2, 10_000), f"Default: {registry.DEFAULT_FOLDS}."),
        repeats=Option(whole(1, 1_000), "With new folds each time. Default: 1."),
        per_class=Option(FLAG, "Add each class's precision, recall and F1.", setting="by_class"),
    ),
    "compare": declared(
        Judging,
        by=_by_several(registry.CRITERIA, "Any of {choices}. Default: all but wrapper."),
        top=Option(COUNT, "Only subsets of N columns."),
        subsets=Option(
            whole(2, 1 << 20), "The most to try. Default: {default}.", registry.DEFAULT_SUBSETS
        ),
        learner=Option(
            LEARNER, "It judges the subsets: {choices}. Default: {default}.", registry.DEFAULT_JUDGE
        ),
    ),
    "explore": declared(
        method.Exploring,
        by=_by_several(
            registry.SELECTORS, "The rankings, from those of select. Default: a few quick ones."
        ),
        top=Option(COUNT, "How many features the page holds. Default: all, unless very many."),
        learner=Option(LEARNER, "For --by wrapper: {choices}. The page itself classifies by nb."),
    ),
}
