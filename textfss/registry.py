"""Everything that a user can choose by name. Entries load on demand, so that `--help` is quick."""

from collections.abc import Collection, Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import Any

from textfss.errors import TextfssError

_built_in = {"tfidf", "none", "majority", "best"}


class Registry(Mapping[str, Any]):
    """Names for things in one package, each given as "module:attribute".

    Other packages add to it through the entry points of `group`. They cannot replace any of ours,
    so a run that uses only our names never looks for them.
    """

    plug_in_is_named = False  # whether code that is not ours may run in this process

    def __init__(self, package: str, entries: dict[str, str], group: str | None = None) -> None:
        self._package = package
        self._entries = entries
        self._group = group
        _built_in.update(entries)

    def __getitem__(self, name: str) -> Any:
        if name in self._entries:
            module, attribute = self._entries[name].split(":")
            return getattr(import_module(f"{self._package}.{module}"), attribute)
        entry = _plug_ins(self._group)[name]
        try:
            loaded = entry.load()
        except Exception as error:
            raise TextfssError(
                f"the plug-in {name!r} ({entry.value}) fails to load: {error}"
            ) from error
        from textfss.guards import guarded

        return guarded(entry.group, name, loaded)

    def __contains__(self, name: object) -> bool:
        if name in _built_in:
            return name in self._entries
        Registry.plug_in_is_named |= (is_known := name in _plug_ins(self._group))
        return is_known

    def __iter__(self) -> Iterator[str]:
        yield from self._entries
        yield from _plug_ins(self._group)

    def __len__(self) -> int:
        return len(self._entries) + len(_plug_ins(self._group))


class Names(Collection[str]):
    """Several collections of names as one, without listing them before that is asked for."""

    def __init__(self, *parts: Collection[str]) -> None:
        self._parts = parts

    def __contains__(self, name: object) -> bool:
        return any(name in part for part in self._parts)

    def __iter__(self) -> Iterator[str]:
        return (name for part in self._parts for name in part)

    def __len__(self) -> int:
        return sum(map(len, self._parts))


@cache
def _plug_ins(group: str | None) -> dict[str, Any]:
    if group is None:
        return {}
    from importlib.metadata import entry_points

    found = {entry.name.lower(): entry for entry in entry_points(group=group)}
    return {name: found[name] for name in sorted(found.keys() - _built_in)}


STEPS = Registry(
    "textfss",
    {
        "tokenize": "text.tokenize:Tokenize",
        "tfidf": "text.tfidf:Tfidf",
        "select": "selection.select:Select",
        "discretize": "discretize:Discretize",
        "project": "projection.project:Project",
        "sample": "sampling.sample:Sample",
        "best": "best:BestAndRest",
        "nomogram": "rules.nomogram:Nomogram",
        "rules": "rules.ruleset:RuleSet",
    },
)

SCORES = Registry(
    "textfss",
    {
        "infogain": "selection.scores:infogain",
        "gainratio": "selection.scores:gain_ratio",
        "su": "selection.scores:symmetric_uncertainty",
        "chi2": "selection.scores:chi_squared",
        "relieff": "selection.relieff:relieff",
        "forest": "selection.forest:forest",
        "b2": "rules.ranges:b_squared",
        "lor": "rules.ranges:log_odds_ratio",
    },
    group="textfss.scores",
)

CRITERIA = Registry(
    "textfss.selection",
    {
        "cfs": "redundancy:Cfs",
        "consistency": "consistency:Consistency",
        "wrapper": "wrapper:for_learner",
        "mrmr": "redundancy:Mrmr",
        "euclidean": "means:Euclidean",
        "mahalanobis": "means:Mahalanobis",
        "friedman-rafsky": "trees:FriedmanRafsky",
        "mst": "trees:Mst",
        "mst-weighted": "trees:WeightedMst",
    },
    group="textfss.criteria",
)

# These put the columns in order by themselves.
ORDERINGS = Registry("textfss.selection", {"joint": "joint:joint"})

SEARCHES = Registry(
    "textfss.selection",
    {
        "best-first": "searches:best_first",
        "forward": "searches:forward",
        "backward": "searches:backward",
        "floating": "searches:floating",
        "exhaustive": "searches:exhaustive",
    },
    group="textfss.searches",
)

LEARNERS = Registry(
    "textfss",
    {
        "nb": "learners.bayes:NaiveBayes",
        "knn": "learners.neighbours:Neighbours",
        "knn-weighted": "learners.neighbours:WeightedNeighbours",
        "tree": "learners.scikit:Tree",
        "logistic": "learners.scikit:Logistic",
        **dict.fromkeys(("ripper", "prism", "induct", "which"), "rules.learn:RuleLearner"),
    },
    group="textfss.learners",
)

PROJECTIONS = Registry(
    "textfss.projection",
    {"lsi": "svd:lsi", "pca": "svd:pca", "lda": "lda:lda", "fastmap": "fastmap:fastmap"},
)

SAMPLERS = Registry(
    "textfss.sampling",
    {
        "random": "samplers:random_rows",
        "balanced": "samplers:balanced",
        "centroids": "samplers:centroids",
        "prototypes": "samplers:prototypes",
        "cliff": "samplers:cliff",
    },
)

RULE_LEARNERS = Registry(
    "textfss.rules",
    {
        "ripper": "ripper:Ripper",
        "prism": "covering:Covering",
        "induct": "covering:Induct",
        "which": "which:Which",
    },
)

OBJECTIVES = Registry(
    "textfss.rules",
    {
        "balance": "which:balance",
        "b2": "which:b_squared",
        "f1": "which:f_measure",
        "effort": "which:effort",
    },
)

FIGURES = Registry(
    "textfss.plots",
    {
        "ranking": "rankings:ranking",
        "falloff": "rankings:falloff",
        "map": "scatter:projection",
        "subset": "scatter:subset",
        "twosample": "scatter:twosample",
        "accuracy": "experiments:accuracy",
        "agreement": "experiments:agreement",
        "nomogram": "nomogram:draw",
    },
)

READERS = Registry(
    "textfss.formats",
    {
        "arff": "arff:read",
        "csv": "delimited:read_csv",
        "fasttext": "plain:read_fasttext",
        "json": "json:read_array",
        "jsonl": "json:read_lines",
        "lines": "plain:read_lines",
        "mtx": "mtx:read",
        "npz": "npz:read",
        "parquet": "parquet:read",
        "svmlight": "svmlight:read",
        "tfss": "tfss:read",
        "tsv": "delimited:read_tsv",
        "xlsx": "xlsx:read",
    },
)

WRITERS = Registry(
    "textfss.formats",
    {
        "arff": "arff_writer:write",
        "csv": "delimited_writer:write_csv",
        "jsonl": "json:write",
        "mtx": "mtx:write",
        "npz": "npz:write",
        "parquet": "parquet:write",
        "svmlight": "svmlight:write",
        "tfss": "tfss:write",
        "tsv": "delimited_writer:write_tsv",
    },
)

SINGLE_SELECTORS = Names(SCORES, ["tfidf"], ORDERINGS)
SELECTORS = Names(SINGLE_SELECTORS, CRITERIA)
EVALUATED = Names(SELECTORS, PROJECTIONS, ["none"])
REPORT_FORMATS = ("tsv", "csv", "jsonl")
WEIGHTS = ("tfidf", "log-tfidf", "count", "binary")
STEMMERS = ("snowball", "porter", "none")
STRIPS = ("headers", "html", "urls", "emails")  # in the order that they run

DEFAULT_VOCAB = 10_000
DEFAULT_TOP = 100
DEFAULT_SEED = 1
DEFAULT_FOLDS = 5
DEFAULT_SUBSETS = 511  # to compare: all those of nine columns
AUTO = "auto"
DEFAULT_BINS = 10
DEFAULT_FEATURES = 10  # in a nomogram
DEFAULT_DIMS = {"lsi": 100, "pca": 10, "fastmap": 2}
DEFAULT_SEARCH = "best-first"
DEFAULT_LEARNER = "nb"
