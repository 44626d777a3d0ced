"""Finds a name's code and traits. Code loads on demand, so that `--help` is quick."""

from collections.abc import Collection, Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from textfss.runtime.errors import TextfssError

_built_in = {"majority", "best"}  # Reports use these names, so no plug-in may.


class Entry(NamedTuple):
    """Says where a method's code is, and what can be known of it without loading that."""

    code: str = ""  # "module:attribute"
    uses: Collection[str] = ()  # the fields of `Method` that it reads
    is_costly: bool = False  # so slow that running it for each of many classes needs a warning
    needs_labels: bool = True
    takes_any_labels: bool = False  # A sampler works where labels are quantities or lists.


def load(code: str) -> Any:
    """Import "module:attribute", where the module is named from inside this package."""
    module, attribute = code.split(":")
    return getattr(import_module(f"textfss.{module}"), attribute)


class Registry(Mapping[str, Any]):
    """Maps names to code in one package. A plain string is an `Entry` with the usual traits.

    Other packages add to it through the entry points of `group`. `plug_in` has the traits of what
    they add, and as its code the guard that wraps it. They cannot replace any of our names, so a
    command that uses only ours never looks for them.
    """

    plug_in_is_named = False  # whether code that is not ours may run in this process

    def __init__(
        self,
        package: str,
        entries: Mapping[str, Entry | str],
        group: str = "",
        plug_in: Entry | None = None,
    ) -> None:
        self._prefix = package and f"{package}."
        self._entries = {name: Entry(e) if isinstance(e, str) else e for name, e in entries.items()}
        self._group, self._plug_in = group, plug_in or Entry()
        _built_in.update(entries)

    def entry(self, name: str) -> Entry:
        """Return a name's traits. A name that stands for a caller's object brings them with it."""
        return getattr(name, "entry", None) or self._entries.get(name, self._plug_in)

    def __getitem__(self, name: str) -> Any:
        if (entry := self.entry(name)) is not self._plug_in:
            return load(self._prefix + entry.code)
        point = _plug_ins(self._group)[name]
        try:
            loaded = point.load()
        except Exception as error:
            raise TextfssError(
                f"the plug-in {name!r} ({point.value}) fails to load: {error}"
            ) from error
        return load(entry.code)(name, loaded)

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


class Combined(Collection[str]):
    """Joins the names of several registries, without listing them until that is asked for."""

    def __init__(self, *parts: "Registry | Combined") -> None:
        self._parts = parts

    def entry(self, name: str) -> Entry:
        return next(part for part in self._parts if name in part).entry(name)

    def __contains__(self, name: object) -> bool:
        return any(name in part for part in self._parts)

    def __iter__(self) -> Iterator[str]:
        return (name for part in self._parts for name in part)

    def __len__(self) -> int:
        return sum(map(len, self._parts))


@cache
def _plug_ins(group: str) -> dict[str, Any]:
    if not group:
        return {}
    from importlib.metadata import entry_points

    found = {point.name.lower(): point for point in entry_points(group=group)}
    return {name: found[name] for name in sorted(found.keys() - _built_in)}
