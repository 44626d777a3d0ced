"""Declares the options for reading an input. `io.sheets.options` carries them to the readers."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, TypedDict

from textfss.options import values
from textfss.options.formats import READERS
from textfss.options.option import Option
from textfss.options.values import COLUMN, FLAG, names, one_of

Names = str | Sequence[str]
_option = partial(Option, section="Input")
_columns = partial(_option, names("COLUMN"))


class Reading(TypedDict, total=False):
    format: Annotated[
        str,
        _option(
            one_of(READERS),
            "The format, where the file name does not say: {choices}.",
            flags=("--from",),
        ),
    ]
    label: Annotated[
        Names,
        _option(
            values.JOINED_COLUMNS,
            "The class, by name or 1-based number; or several 0/1 columns, as A,B,C. Default: "
            "label, labels or class; else a table's last column, or the only one beside the text.",
        ),
    ]
    label_separator: Annotated[
        str, _option(values.SEPARATOR, "A label cell is a list, with this between its labels.")
    ]
    no_label: Annotated[bool, _option(FLAG, "No column is the class.")]
    text: Annotated[Names, _columns("The text. Default: text.")]
    id: Annotated[
        str,
        _option(
            COLUMN,
            "The rows' names. Default: a pandas index, id, index, or an unnamed first column.",
        ),
    ]
    ignore: Annotated[Names, _columns("Leave a column out.")]
    nominal: Annotated[Names, _columns("Read a column as categories.")]
    numeric: Annotated[Names, _columns("Read a column as numbers.")]
    where: Annotated[
        Names,
        _option(
            names("COLUMN=A,B"),
            "Only these rows. Also !=, and for numbers and dates <, <=, > and >=.",
        ),
    ]
    header: Annotated[bool, _option(values.SWITCH, "Whether the first row holds names.")]
    delimiter: Annotated[
        str, _option(values.CHARACTER, "Default: whichever of , ; | and tab the file uses.")
    ]
    quote: Annotated[str, _option(values.QUOTE, 'The quote mark, or none. Default: ".')]
    decimal: Annotated[str, _option(values.DECIMAL, "The decimal mark, where 1,234 is ambiguous.")]
    encoding: Annotated[str, _option(values.ENCODING, "Default: utf-8.")]
    sheet: Annotated[str, _option(values.NAME, "The sheet of a workbook. Default: the first.")]
