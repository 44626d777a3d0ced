"""Parses Python's arguments by the same declarations as the command line's options."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import Annotated, Any, TypeVar, cast, get_args

from textfss.api.messages import COUNTERPARTS, in_python
from textfss.options import commands, values
from textfss.options.option import Option, Options, Settings, declared
from textfss.options.reading import Reading
from textfss.options.text import FirstPass, Vocabulary
from textfss.options.unused import point_out_unused
from textfss.runtime.errors import TextfssError, UsageError

Door = TypeVar("Door", bound=Callable[..., Any])


class ReadingArrays(Reading, total=False):
    columns: Annotated[
        Sequence[str], Option(values.names("NAME"), "The names of an array's columns.")
    ]


READING = declared(ReadingArrays)
_TAKERS = {
    **dict.fromkeys(READING, "read()"),
    **dict.fromkeys(declared(FirstPass), "tokenize()"),
    **dict.fromkeys(declared(Vocabulary), "tfidf()"),
    **dict.fromkeys(commands.BEST, "best()"),
    "vocab": "tfidf() as top=",
    "split": f"read() as id=, with evaluate({COUNTERPARTS['split']})",
}


def parsed(options: Options, given: Mapping[str, Any]) -> Settings:
    for name in given.keys() - options.keys():
        hint = f"; it goes to {_TAKERS[name]}" if name in _TAKERS else ""
        raise TypeError(f"unexpected keyword argument {name!r}{hint}")
    found = {}
    for name, value in given.items():
        try:
            found[name] = None if value is None else options[name].value.parse(value)
        except values.BadValue as error:
            raise UsageError(f"{name}={error}") from None
    return Settings.of(options, found)


def settings_for(command: str, options: Mapping[str, Any] = {}, **more: Any) -> Settings:
    """Parse the arguments of a command's method, and point out those that will not be used."""
    settings = parsed(commands.OPTIONS[command], {**options, **more})
    point_out_unused(command, settings)
    return settings


def door(target: Door) -> Door:
    """Make a function, or each public member of a class, raise errors in Python's spelling.

    Its signature also lists the keywords that `**options` stands for.
    """
    if isinstance(target, type):
        for name, member in list(vars(target).items()):
            if isinstance(member, property) and member.fget:
                setattr(target, name, property(door(member.fget)))
            elif inspect.isfunction(member) and (name == "__len__" or name[0] != "_"):
                setattr(target, name, door(member))
        return target

    @wraps(target)
    def call(*arguments: Any, **options: Any) -> Any:
        try:
            return target(*arguments, **options)
        except TextfssError as error:
            error.args = (in_python(str(error)),)
            if isinstance(error, ImportError):  # It shows this in place of its arguments.
                error.msg = error.args[0]
            raise

    call.__signature__ = _spelled_out(inspect.signature(target))  # type: ignore[attr-defined]
    return cast(Door, call)


def _spelled_out(signature: inspect.Signature) -> inspect.Signature:
    *parameters, last = signature.parameters.values()
    if last.kind != last.VAR_KEYWORD:
        return signature
    for name, hint in get_args(last.annotation)[0].__annotations__.items():
        kind, option = get_args(hint)
        kind = kind | None if option.default is None and kind is not Any else kind
        parameters.append(
            inspect.Parameter(name, last.KEYWORD_ONLY, default=option.default, annotation=kind)
        )
    return signature.replace(parameters=parameters)
