import pytest

from textfss.io.files import blocks


@pytest.fixture
def block_size(monkeypatch):
    """Return a function that makes text arrive in blocks of about so many bytes."""
    return lambda size: monkeypatch.setattr(blocks, "BLOCK_BYTES", size)
