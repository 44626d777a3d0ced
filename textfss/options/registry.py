"""Lists every method that a user can choose by name, with its traits, and the defaults."""

from collections.abc import Collection

from textfss.options.entries import Combined, Entry, Registry

_CLASSES = "per_class", "target"
_COUNTS = *_CLASSES, "bins"
_SEARCH = *_CLASSES, "search", "shortlist", "rows"
_TUNING = "bins", "rows", "neighbours"
_RULES = "target", "bins", "min_support", "max_length", "ranges", "negation"

STEPS = Registry(
    "",
    {
        "tokenize": "text.tokenize:Tokenize",
        "tfidf": "text.tfidf:Tfidf",
        "select": "selection.select:Select",
        "discretize": "learning.discretize:Discretize",
        "project": "projection.project:Project",
        "sample": "sampling.sample:Sample",
        "best": "learning.best:BestAndRest",
        "ranges": "learning.quantity:LabelRanges",
        "nomogram": "rules.nomogram:Nomogram",
        "rules": "rules.ruleset:RuleSet",
        "linear": "learning.linear.model:Linear",
    },
)

SCORES = Registry(
    "",
    {
        "infogain": Entry("selection.scores.counts:infogain", _COUNTS),
        "gainratio": Entry("selection.scores.counts:gain_ratio", _COUNTS),
        "su": Entry("selection.scores.counts:symmetric_uncertainty", _COUNTS),
        "chi2": Entry("selection.scores.counts:chi_squared", _COUNTS),
        "relieff": Entry(
            "selection.scores.relieff:relieff", (*_CLASSES, "rows", "neighbours"), is_costly=True
        ),
        "forest": Entry("selection.scores.forest:forest", (*_CLASSES, "rows"), is_costly=True),
        "b2": Entry("rules.ranges:b_squared", _COUNTS),
        "lor": Entry("rules.ranges:log_odds_ratio", _COUNTS),
        "tfidf": Entry("selection.scores.unlabelled:tfidf", needs_labels=False),
        "salience": Entry("selection.scores.unlabelled:salience", needs_labels=False),
    },
    group="textfss.scores",
    plug_in=Entry("selection.guards:score", (*_CLASSES, *_TUNING)),
)

# These put the columns in order by themselves.
ORDERINGS = Registry(
    "selection",
    {
        "joint": Entry("joint:joint", (*_COUNTS, "shortlist", "rows")),
        "rfe": Entry("rfe:rfe", (*_CLASSES, "rows")),
    },
)

CRITERIA = Registry(
    "selection.subsets",
    {
        "cfs": Entry("redundancy:Cfs", (*_SEARCH, "bins")),
        "consistency": Entry("consistency:Consistency", (*_SEARCH, "bins")),
        "wrapper": Entry("wrapper:for_learner", (*_SEARCH, "learner", "metric"), is_costly=True),
        "mrmr": Entry("redundancy:Mrmr", (*_SEARCH, "bins")),
        "euclidean": Entry("means:Euclidean", _SEARCH),
        "mahalanobis": Entry("means:Mahalanobis", _SEARCH),
        "friedman-rafsky": Entry("trees:FriedmanRafsky", _SEARCH, is_costly=True),
        "mst": Entry("trees:Mst", _SEARCH, is_costly=True),
        "mst-weighted": Entry("trees:WeightedMst", _SEARCH, is_costly=True),
    },
    group="textfss.criteria",
    plug_in=Entry("selection.guards:criterion", (*_SEARCH, *_TUNING)),
)

SEARCHES = Registry(
    "selection.subsets",
    {
        "best-first": "searches:best_first",
        "forward": "searches:forward",
        "backward": "searches:backward",
        "floating": "searches:floating",
        "exhaustive": "searches:exhaustive",
    },
    group="textfss.searches",
    plug_in=Entry("selection.guards:search"),
)

RULE_LEARNERS = Registry(
    "rules",
    {
        "ripper": Entry("ripper:Ripper", (*_RULES, "beam")),
        "prism": Entry("covering:Covering", (*_RULES, "beam")),
        "induct": Entry("covering:Induct", (*_RULES, "beam")),
        "which": Entry("which:Which", (*_RULES, "objective", "effort")),
    },
)

OBJECTIVES = Registry(
    "rules",
    {
        "balance": "which:balance",
        "b2": "which:b_squared",
        "f1": "which:f_measure",
        "effort": "which:effort",
    },
)

LEARNERS = Registry(
    "",
    {
        "nb": "learning.learners.bayes:NaiveBayes",
        "linear": "learning.linear.learner:LinearLearner",
        "knn": Entry("learning.learners.neighbours:Neighbours", ["neighbours"]),
        "knn-weighted": Entry("learning.learners.neighbours:WeightedNeighbours", ["neighbours"]),
        "tree": "learning.learners.scikit:Tree",
        "logistic": "learning.learners.scikit:Logistic",
        **dict.fromkeys(RULE_LEARNERS, Entry("rules.learn:RuleLearner", ["bins"])),
    },
    group="textfss.learners",
    plug_in=Entry("selection.guards:learner", _TUNING),
)


class Estimator(str):
    """Stands among the learners' names for a scikit-learn classifier, which it carries."""

    entry = Entry("learning.learners.scikit:UsersClassifier")
    classifier: object

    @classmethod
    def of(cls, classifier: object) -> "Estimator":
        name = cls(" ".join(repr(classifier).split()))
        name.classifier = classifier
        return name


# These cross-validate a learner without fitting it again for each subset.
FAST_WRAPPERS = Registry(
    "selection.subsets",
    {
        "nb": "wrapper_bayes:BayesWrapper",
        "knn": "wrapper_neighbours:NeighboursWrapper",
        "knn-weighted": "wrapper_neighbours:NeighboursWrapper",
        "logistic": "wrapper_logistic:LogisticWrapper",
    },
)

PROJECTIONS = Registry(
    "projection",
    {
        "lsi": Entry("svd:lsi", needs_labels=False),
        "pca": Entry("svd:pca", needs_labels=False),
        "lda": "lda:lda",
        "fastmap": Entry("fastmap:fastmap", needs_labels=False),
    },
)

SAMPLERS = Registry(
    "sampling",
    {
        "random": Entry("samplers:random_rows", needs_labels=False, takes_any_labels=True),
        "balanced": "samplers:balanced",
        "centroids": Entry("samplers:centroids", needs_labels=False),
        "prototypes": Entry("samplers:prototypes", needs_labels=False, takes_any_labels=True),
        "cliff": "samplers:cliff",
    },
)

FIGURES = Registry(
    "plots",
    {
        "ranking": "rankings:ranking",
        "falloff": "rankings:falloff",
        "map": "scatter:projection",
        "subset": "scatter:subset",
        "twosample": "scatter:twosample",
        "accuracy": "curves:accuracy",
        "agreement": "agreement:agreement",
        "nomogram": "nomogram:draw",
    },
)

SINGLE_SELECTORS = Combined(SCORES, ORDERINGS)
SELECTORS = Combined(SINGLE_SELECTORS, CRITERIA)
TRAIN = "train"
EVALUATED = Combined(SELECTORS, PROJECTIONS, Registry("", {"none": Entry(), TRAIN: Entry()}))
METRICS = ("accuracy", "balanced", "macro-f1", "auc")
WEIGHTS = ("tfidf", "log-tfidf", "count", "binary")
STEMMERS = ("snowball", "porter", "none")
BOILERPLATE, SPACES = "boilerplate", "spaces"
STRIPS = ("headers", "code", "quotes", "html", "urls", "emails", BOILERPLATE)  # in running order
TOKENS = ("words", "emoji", "numbers", "tags", "marks", SPACES)
DEFAULT_TOKENS = ("words", "emoji")
MAX_LENGTH = 64  # of a word, in characters
MAX_NGRAMS = 3

DEFAULT_VOCAB = 10_000
DEFAULT_TOP = 100
MAX_LINEAR_CLASSES = 5_000  # Each has a weight for every column.
DEFAULT_MODEL_TERMS = 2_000
CANDIDATES = 60_000  # the terms that `train` chooses among
DEFAULT_WIDTH = 50  # characters on each side of a hit
DEFAULT_SEED = 1
DEFAULT_FOLDS = 5
DEFAULT_SUBSETS = 511  # to compare: all those of nine columns
AUTO = "auto"
DEFAULT_BINS = 10
DEFAULT_FEATURES = 10  # in a nomogram
DEFAULT_DIMS = {"lsi": 100, "pca": 10, "fastmap": 2}
DEFAULT_SEARCH = "best-first"
DEFAULT_LEARNER = "nb"
TEXT_LEARNER = "linear"  # the default where a learner only tests terms
DEFAULT_JUDGE = "knn"  # the learner that judges subsets in `compare`


def default_learner(is_text: bool, classes: int, methods: Collection[str]) -> str:
    """The wrapper fits its learner for every subset, so it keeps the one that is quick at that."""
    is_linear = is_text and classes <= MAX_LINEAR_CLASSES and "wrapper" not in methods
    return TEXT_LEARNER if is_linear else DEFAULT_LEARNER
