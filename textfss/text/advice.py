"""Look at a corpus's first texts, and name an option that they plainly need."""

from collections.abc import Collection
from dataclasses import replace

import pyarrow.compute as pc

from textfss.data.dataset import Batch, Dataset, Shards
from textfss.runtime import notes
from textfss.text.languages import other_language
from textfss.text.strip import have_headers

_TEXTS, _CHARACTERS = 40, 500  # the sample


def with_advice(corpus: Dataset, language: str | None, strips: Collection[str]) -> Dataset:
    """Give the advice when the first batch is read. `language` is None if it plays no part."""
    name, is_given = corpus.name, False

    def advise(batch: Batch) -> Batch:
        nonlocal is_given
        if is_given or not len(batch):
            return batch
        is_given = True
        sample = pc.utf8_slice_codeunits(batch.cells[:: len(batch) // _TEXTS + 1], 0, _CHARACTERS)
        if language and (other := other_language(sample, language)):
            notes.notice(
                f"{name}: the text seems to be {other.title()}, and is read as "
                f"{language.title()}; pass --language {other}"
            )
        if "headers" not in strips and have_headers(sample):
            notes.recap(
                f"{name}: the texts start with mail headers, whose words count too; "
                "--strip headers,quotes leaves what their authors wrote"
            )
        return batch

    if isinstance(corpus.batches, Shards):
        return corpus.map(advise)
    return replace(corpus, batches=map(advise, corpus.batches))
