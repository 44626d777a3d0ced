"""Define the types that kernels and their loader share."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
Signature = tuple[tuple[str, int], ...]  # each argument's dtype and dimensions; 0 for a number
