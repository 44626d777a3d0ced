"""These options say how to read an input."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

from textfss.data.dataset import Dialect, Roles


@dataclass(frozen=True)
class ReadOptions(Dialect):
    """A column is given by its name or its 1-based number. None means "work it out"."""

    label: str | None = None
    label_separator: str | None = None
    no_label: bool = False
    text: Sequence[str] = ()
    id: str | None = None
    id_option: str = "--id"  # what the user called it
    group: str | None = None
    ignore: Sequence[str] = ()
    nominal: Sequence[str] = ()
    numeric: Sequence[str] = ()
    where: Sequence[str] = ()
    fitted: Roles | None = None  # for new data: the roles in the recipe that it will go through
    first_input: Roles | None = None  # for a later one of several inputs: the roles of the first

    @property
    def dialect(self) -> Dialect:
        return Dialect(**{field.name: getattr(self, field.name) for field in fields(Dialect)})

    def named_columns(self) -> list[str]:
        """List every column that the user or the recipe has named, rather than numbered."""
        fitted = self.fitted or Roles()
        given = [self.label, self.id, self.group, *self.text, *self.ignore]
        given += [*self.nominal, *self.numeric]
        names = [name for entry in given if entry for name in entry.split(",")]
        names += [*fitted.label_columns, *fitted.text, *fitted.numeric, *fitted.nominal]
        return [name for name in [*names, fitted.id] if name and not name.isdigit()]
