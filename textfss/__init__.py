"""Find the few words and columns that matter in labelled data.

    terms = textfss.read("bugs.csv").tfidf().select(top=20)
    terms.rank().save("terms.tsv")
    terms.apply(["It crashes on start"]).matrix()

`read` gives a `Data`, whose methods are the commands.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from textfss.runtime.errors import DataError, TextfssError, UsageError

if TYPE_CHECKING:
    from textfss.api import Data, Report, limit, read, reduce

__version__ = "0.1.0"
__all__ = ["Data", "DataError", "Report", "TextfssError", "UsageError", "limit", "read", "reduce"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        """The API loads on first use, so that the command line starts without numpy."""
        if name not in __all__:
            raise AttributeError(f"module 'textfss' has no attribute {name!r}")
        return getattr(import_module("textfss.api"), name)

    def __dir__() -> list[str]:
        return __all__
