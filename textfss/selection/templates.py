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

OVERLAP = 0.8  # of the documents that hold either of two terms
SEVERAL = 3
_BLOCK_ROWS = 10_000


def point_out_templates(ranking: Ranking) -> None:
    data, terms = ranking.data, ranking.data.columns.terms
    if not (terms and data.dataset.recipe.reads_text):
        return
    if BOILERPLATE in tokenizer_of(data.dataset.recipe).strip:
        return
    top = ranking.chosen[:DEFAULT_TOP]
    shared = np.zeros((len(top), len(top)))
    for rows in data.sample.parts:
        narrowed = rows.take_columns(top)
        for part in slices(len(narrowed), _BLOCK_ROWS):
            present = (narrowed[part].dense() > 0).astype(np.float32)
            shared += present.T @ present
    found = _largest(shared, [data.columns.names[at] for at in top.tolist()])
    if words := [terms.words[top[at]] for at in found]:
        notes.notice(
            f"{data.dataset.name}: {len(words)} of the top terms come from nearly the same "
            f"documents, as a template's words do: {listed(words, 5)}; "
            "--strip boilerplate takes out the lines that many documents repeat, "
            "and --drop FILE any terms"
        )


def _largest(shared: Array, names: list[str]) -> list[int]:
    """Return the most terms that are like one, given the documents that each two share."""
    docs = shared.diagonal()
    alike = shared >= np.maximum(OVERLAP * (docs[:, None] + docs - shared), MANY)
    groups = (np.flatnonzero(row).tolist() for row in alike[alike.sum(axis=1) >= SEVERAL])
    return max((g for g in groups if _are_several([names[at] for at in g])), key=len, default=[])


def _are_several(names: list[str]) -> bool:
    """Tell several words from one phrase and its parts. Two Han characters count as a word."""
    words = {word for name in names for word in name.split()}
    unspaced = [set(pattern(UNSPACED).findall(word)) for word in words if not word.isascii()]
    count = len(words) - sum(map(bool, unspaced)) + len(set[str]().union(*unspaced)) / 2
    return count >= SEVERAL and all(set(name.split()) != words for name in names)
