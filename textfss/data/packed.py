"""Hold an array as plain data, so that a fitted step can be stored."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from textfss.native import Array


@dataclass(frozen=True)
class Packed:
    """Holds an array of finite numbers as little-endian bytes."""

    dtype: Literal["<f2", "<f4", "<f8"]
    shape: list[int]
    data: bytes

    def __post_init__(self) -> None:
        if min(self.shape, default=0) < 1 or not np.isfinite(self.array).all():
            raise ValueError("an array is empty, or holds impossible numbers")

    @classmethod
    def of(cls, array: Array) -> "Packed":
        dtype: Any = f"<f{array.itemsize}"
        return cls(dtype, list(array.shape), array.astype(dtype).tobytes())

    @property
    def array(self) -> Array:
        return np.frombuffer(self.data, self.dtype).reshape(self.shape)
