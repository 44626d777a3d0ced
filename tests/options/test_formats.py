import re

import pytest

from textfss.io.files.endings import format_of
from textfss.options.formats import FORMATS, READERS, WRITERS


@pytest.mark.parametrize("name", FORMATS)
def test_every_record_loads(name):
    code = [registry[name] for registry in (READERS, WRITERS) if name in registry]
    assert code
    assert all(map(callable, code))
    assert not (signature := FORMATS[name].signature) or not re.match(signature, b"some words\n")


def test_each_ending_leads_to_the_one_format_that_claims_it():
    claims = [(ending, name) for name, format in FORMATS.items() for ending in format.endings]
    assert [(ending, format_of(f"in{ending}")) for ending, _ in claims] == claims
