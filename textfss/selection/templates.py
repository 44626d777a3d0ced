"""Point out top terms that come from nearly the same documents, as a template's words do."""

import numpy as np

from textfss.native import Array
from textfss.options.registry import BOILERPLATE, DEFAULT_TOP
from textfss.runtime import notes
from textfss.runtime.errors import listed
from textfss.runtime.parallel import slices
from textfss.selection.ranking import Ranking
from textfss.text.boilerplate import MANY
from textfss.text.characters import UNSPACED, pattern
from textfss.text.tfidf import tokenizer_of

# These are shares of the documents that hold either of two terms. Words of one topic reach the
# lower, so it counts only beside a template that the higher has shown.
_SAME, _LIKE = 0.85, 0.65
SEVERAL = 3
_BLOCK_ROWS = 10_000


def point_out_templates(ranking: Ranking) -> None:
    data, terms = ranking.data, ranking.data.columns.terms
    if not (terms and data.dataset.recipe.reads_text):
        return
    top = shown = ranking.chosen[:DEFAULT_TOP]
    if ranking.all_scores is not None:  # A short list may have just a few of a template's words.
        runners_up = np.argsort(-ranking.all_scores, kind="stable")[:DEFAULT_TOP]
        top = np.append(shown, runners_up[~np.isin(runners_up, shown)])
    shared = np.zeros((len(top), len(top)))
    for rows in data.sample.parts:
        narrowed = rows.take_columns(top)
        for part in slices(len(narrowed), _BLOCK_ROWS):
            present = (narrowed[part].dense() > 0).astype(np.float32)
            shared += present.T @ present
    found = _first_template(shared, [data.columns.names[at] for at in top.tolist()], len(shown))
    if words := [terms.words[top[at]] for at in found]:
        is_stripped = BOILERPLATE in tokenizer_of(data.dataset.recipe).strip
        cures = "--strip boilerplate takes out lines that many repeat, and " * (not is_stripped)
        notes.notice(
            f"{data.dataset.name}: {len(words)} of the top terms come from nearly the same "
            f"documents, as a template's words do: {listed(words, 5)}; "
            f"{cures}--drop FILE leaves out terms"
        )


def _first_template(shared: Array, names: list[str], shown: int) -> list[int]:
    """Return a template's terms among the first `shown`, given the documents that two share."""
    docs = shared.diagonal()
    overlap = shared * (shared >= MANY) / np.maximum(docs[:, None] + docs - shared, 1)
    for row in overlap[np.count_nonzero(overlap >= _SAME, axis=1) >= SEVERAL]:
        same, like = (np.flatnonzero(m).tolist() for m in (row >= _SAME, row[:shown] >= _LIKE))
        if len(like) >= SEVERAL and _are_several([names[at] for at in same]):
            return like
    return []


def _are_several(names: list[str]) -> bool:
    """Tell several words from one phrase and its parts. Two Han characters count as a word."""
    words = {word for name in names for word in name.split()}
    unspaced = [set(pattern(UNSPACED).findall(word)) for word in words if not word.isascii()]
    count = len(words) - sum(map(bool, unspaced)) + len(set[str]().union(*unspaced)) / 2
    return count >= SEVERAL and all(set(name.split()) != words for name in names)
