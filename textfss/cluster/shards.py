"""Read a dataset on a cluster, so that its batches stay on the workers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from textfss.cluster.inputs import Shard, plan
from textfss.cluster.tasks import Cluster, Future
from textfss.data.dataset import Batch, Dataset, Shards
from textfss.io.formats.joining import checked, joint_name
from textfss.io.sheets.options import ReadOptions
from textfss.runtime.errors import UsageError

MAX_PARTITIONS = 64
Change = Callable[[Batch], Batch]


def read(cluster: Cluster, paths: Sequence[str], options: ReadOptions) -> Dataset:
    """Read `paths` on the workers. The first shard gives the columns and the recipe."""
    shards = plan(paths, options)

    def head(shard: Shard) -> Dataset | None:
        dataset = shard.read(options)
        return dataset and replace(dataset, batches=[])

    [first] = cluster.values(cluster.map(head, [shards[:1]]))
    if not first.is_text:
        raise UsageError(f"--scheduler is for text, and {first.name} is a table; see --text")

    later = replace(options, first_input=first.recipe.roles)

    def batches(shard: Shard) -> Iterable[Batch]:
        dataset = shard.read(later)
        return checked(dataset, first).batches if dataset else ()

    name = joint_name(first, sum(not shard.start for shard in shards))
    return replace(first, name=name, batches=Spread(cluster, shards, batches))


@dataclass(frozen=True)
class Spread(Shards):
    cluster: Cluster
    sources: list[Any]  # for each shard, what to read, or else the future of its batches
    read: Callable[[Any], Iterable[Batch]] | None = None  # None if `sources` hold the batches

    def __iter__(self) -> Iterator[Batch]:
        for batches in self.cluster.values(self.stored().sources, at_once=2):
            yield from batches

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle as None, so a dataset sent to a worker for its columns leaves its batches out."""
        return type(None), ()

    def map(self, function: Change) -> "Spread":
        read = self.read or iter
        return replace(self, read=lambda source: map(function, read(source)))

    def stored(self) -> "Spread":
        if (read := self.read) is None:
            return self

        def hold(source: Any) -> tuple[int, list[Batch]]:
            batches = list(read(source))
            return sum(map(len, batches)), batches

        sizes, held = self.cluster.spread(hold, [[source] for source in self.sources], 2)
        are_files = isinstance(self.sources[0], Shard)
        self.cluster.wait(sizes, "reading" if are_files else "cutting")
        rows = list(self.cluster.values(sizes))
        return Spread(self.cluster, self._renumbered(held, rows) if are_files else held)

    def each(self, function: Callable[[int, list[Batch]], Any]) -> list[Future]:
        """Start a task for each shard, which calls `function` with its number and its batches."""
        return self.cluster.map(function, list(enumerate(self.stored().sources)))

    def fold(self, summarise: Callable[[Iterable[Batch]], Any], merge: Callable[..., Any]) -> Any:
        summaries = self.each(lambda number, batches: summarise(batches))
        return next(self.cluster.values([self.cluster.merge(merge, summaries)]))

    def fold_in_partitions(
        self,
        summarise: Callable[[Iterable[Batch]], Any],
        merge: Callable[..., Any],
        split: Callable[[Any, int], Iterable[Any]],
    ) -> Callable[[Callable[[Any], Any]], Iterable[Any]]:
        cluster = self.cluster
        # Neighbours merge before they are split, which saves the scheduler most of its tasks.
        groups = cluster.merge_once(merge, self.each(lambda number, batches: summarise(batches)))
        count = min(len(groups), MAX_PARTITIONS)
        pieces = cluster.spread(lambda whole: split(whole, count), [[g] for g in groups], count)
        partitions = [[cluster.merge(merge, partition)] for partition in pieces]
        return lambda function: cluster.values(cluster.map(function, partitions), at_once=4)

    def _renumbered(self, held: list[Future], rows: list[int]) -> list[Future]:
        """Renumber the ids in later parts of a file, now that the rows before them are counted."""
        later, before = {}, 0
        for number, shard in enumerate(self.sources):
            before = before + rows[number - 1] if shard.start else 0
            if shard.start:
                later[number] = held[number], shard, before
        tasks = self.cluster.map(_renumber, list(later.values()))
        return list((dict(enumerate(held)) | dict(zip(later, tasks, strict=True))).values())


def _renumber(batches: list[Batch], shard: Shard, rows_before: int) -> list[Batch]:
    return [shard.renumbered(batch, rows_before) for batch in batches]
