"""Points out the options that the chosen methods do not use."""

from dataclasses import fields

from textfss.options.commands import OPTIONS
from textfss.options.entries import Combined, Registry
from textfss.options.method import Method
from textfss.options.option import Settings
from textfss.options.registry import AUTO, DEFAULT_LEARNER, LEARNERS
from textfss.runtime import notes
from textfss.runtime.errors import UsageError

_CHECKED = {field.name for field in fields(Method)} - {"by", "seed"}
# These ask for another kind of answer than the method can give, so a notice would not be enough.
_REFUSED = {"search", "shortlist", "learner", "per_class", "target", "beam", "objective", "effort"}
_USED_BY_THE_COMMAND = {
    "evaluate": {"learner", "target"},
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
    used = {name for method in named or methods for name in methods.entry(method).uses}
    used |= _USED_BY_THE_COMMAND.get(command, set())
    used |= {"learner"} if settings.get("top") == AUTO else set()
    chosen = {"--by": (methods, named)}
    if "learner" in used:
        learners = settings.get("learners") or [settings.get("learner", DEFAULT_LEARNER)]
        used |= {name for learner in learners for name in LEARNERS.entry(learner).uses}
        chosen["--learner"] = LEARNERS, learners
    for name in (name for name in given if name not in used):
        if name in _REFUSED:
            raise UsageError(_mismatch(name, chosen))
        notes.notice(f"{_mismatch(name, chosen)}, so it has no effect")


def _mismatch(setting: str, chosen: dict[str, tuple[Registry | Combined, list[str]]]) -> str:
    """Say which methods use a setting, in place of those that were chosen with each flag."""
    right, wrong = [], []
    for flag, (methods, named) in chosen.items():
        if users := [name for name in methods if setting in methods.entry(name).uses]:
            others = " and others" * (len(users) > _MOST_NAMED)
            right.append(f"{flag} {'|'.join(users[:_MOST_NAMED])}{others}")
            wrong += [f"{flag} {'|'.join(named)}"] * bool(named)
    is_for = f"is for {' or '.join(right)}"
    if setting in ("search", "shortlist"):
        is_for = "needs a subset criterion, such as --by cfs"
    return f"--{setting.replace('_', '-')} {is_for}, not {' with '.join(wrong)}"
