"""An option is declared once, for both the command line and Python.

Shared options are the keys of a TypedDict, each annotated with its `Option`. So one line gives the
keyword and its type to Python, and the flag, the parser and the help to the command line.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from textfss.options.values import Value

Record = TypeVar("Record")


class Option(NamedTuple):
    value: Value
    help: str | Callable[[], str] = ""  # "{choices}" and "{default}" are filled in.
    default: Any = None
    section: str = "Options"  # the heading in --help
    flags: tuple[str, ...] = ()  # if not just the keyword with hyphens
    setting: str = ""  # what the library calls it, if not by the keyword

    def flags_for(self, keyword: str) -> tuple[str, ...]:
        return self.flags or (f"--{keyword.replace('_', '-')}",)

    def meaning(self) -> str:
        """Write the help. That waits until it is shown, since looking for plug-ins takes time."""
        text = self.help() if callable(self.help) else self.help
        return text.format(choices=", ".join(self.value.choices()), default=self.default)


Options = dict[str, Option]  # by keyword


def declared(*groups: type, **more: Option) -> Options:
    """Return some options, and with them those that annotate the keys of some TypedDicts."""
    hints = {name: hint for group in groups for name, hint in group.__annotations__.items()}
    return more | {name: hint.__metadata__[0] for name, hint in hints.items()}


class Settings(dict[str, Any]):
    """Holds parsed values by the library's names, but not options with no value or default."""

    @classmethod
    def of(cls, options: Options, values: Mapping[str, Any]) -> "Settings":
        settings = cls()
        for name, option in options.items():
            value = values.get(name)
            if value is not None and (value or not option.value.empty_is_absent):
                settings[option.setting or name] = value
            elif option.default is not None:
                settings[option.setting or name] = option.value.parse(option.default)
        return settings

    def make(self, kind: type[Record]) -> Record:
        """Make a dataclass from the settings that it has fields for."""
        fields = vars(kind)["__dataclass_fields__"]
        return kind(**{name: value for name, value in self.items() if name in fields})
