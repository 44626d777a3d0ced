"""How to read an input."""

from collections.abc import Sequence
from dataclasses import dataclass

from textfss.recipe import Roles


@dataclass(frozen=True)
class ReadOptions:
    """A column is given by its name or its 1-based number. None means "work it out"."""

    format: str | None = None
    label: str | None = None
    no_label: bool = False
    text: Sequence[str] = ()
    id: str | None = None
    id_option: str = "--id"  # what the user called it
    ignore: Sequence[str] = ()
    nominal: Sequence[str] = ()
    numeric: Sequence[str] = ()
    header: bool | None = None
    delimiter: str | None = None
    quote: str | None = None  # "" for no quoting
    decimal: str | None = None
    encoding: str = "utf-8"
    sheet: str | None = None
    fitted: Roles | None = None  # for new data: the roles in the recipe that it will go through

    def named_columns(self) -> list[str]:
        """Every column that the user or the recipe has named, rather than numbered."""
        fitted = self.fitted or Roles()
        names = [self.label, self.id, *self.text, *self.ignore, *self.nominal, *self.numeric]
        names += [fitted.label, fitted.id, *fitted.text, *fitted.numeric, *fitted.nominal]
        return [name for name in names if name and not name.isdigit()]
