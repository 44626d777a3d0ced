"""Outputs that another program may be reading as we write."""

import errno
import io
import os
import sys
from typing import Any


class Stream(io.FileIO):
    """Raises BrokenPipeError when its reader has gone, which Windows reports as EINVAL."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if sys.platform == "win32" and error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
            raise
