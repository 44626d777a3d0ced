"""Points out the options that the chosen methods do not use."""

from dataclasses import fields

from textfss.options.commands import OPTIONS
from textfss.options.entries import Combined, Registry
from textfss.options.method import Method
from textfss.options.option import Settings
from textfss.options.registry import AUTO, LEARNERS
from textfss.runtime import notes
from textfss.runtime.errors import UsageError

_CHECKED = {field.name for field in fields(Method)} - {"by", "group", "textbook", "seed"}
# These ask for another kind of answer than the method can give, so a notice would not be enough.
_REFUSED = {"search", "shortlist", "learner", "per_class", "target", "beam", "objective", "effort"}
_USED_BY_THE_COMMAND = {
    "evaluate": {"learner", "metric", "target"},
    "compare": {"learner", "target", "rows", "shortlist"},
    "explore": {"learner", "target", "rows", "bins"},
}
_MOST_NAMED = 4


def point_out_unused(command: str, settings: Settings) -> None:
    by = OPTIONS.get(command, {}).get("by")
    methods = by and by.value.choices()
    given = [name for name in settings if name in _CHECKED]
    if not (given and isinstance(methods, Registry | Combined)):
        return
    named = [settings["by"]] if "by" in settings else settings.get("methods", [])
    chosen = f"--by {'|'.join(named)}" if named else command
    used = {name for method in named or methods for name in methods.entry(method).uses}
    used |= _USED_BY_THE_COMMAND.get(command, set())
    used |= {"learner", "metric"} if settings.get("top") == AUTO else set()
    used |= {"bins"} if "shortlist" in settings else set()  # InfoGain makes the shortlist.
    if "feature" in settings:  # It takes the place of a method.
        chosen, used = "--feature", {"target"} if "plot" in settings else set()
    if "learner" in used:
        learners = settings.get("learners") or [*filter(None, [settings.get("learner")])]
        used |= {name for learner in learners for name in LEARNERS.entry(learner).uses}
        chosen += f" with --learner {'|'.join(learners)}" if learners else ""
    for name in (name for name in given if name not in used):
        flag = f"--{name.replace('_', '-')}"
        if name not in _REFUSED or "feature" in settings:
            notes.notice(f"{chosen} does not use {flag}")
        elif name in ("search", "shortlist"):
            raise UsageError(f"{flag} needs a subset criterion, such as --by cfs, not {chosen}")
        else:
            users = [method for method in methods if name in methods.entry(method).uses]
            some = "|".join(users[:_MOST_NAMED]) + " and others" * (len(users) > _MOST_NAMED)
            raise UsageError(f"{flag} is for --by {some}, not {chosen}")
