"""Write to outputs that another program may be reading at the same time."""

import errno
import io
import os
import sys
from typing import Any


class Stream(io.FileIO):
    """A stream raises BrokenPipeError once its reader has gone, which Windows reports as EINVAL."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if sys.platform == "win32" and error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
            raise
