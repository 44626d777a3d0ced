from importlib.metadata import version
from pathlib import Path

import Stemmer

from tests.support import BUGS, NEW_BUGS, run
from textfss.text import analyser, tokenize


def test_a_recipe_has_the_release_from_the_packages_metadata(monkeypatch):
    monkeypatch.setattr(Stemmer, "version", lambda: "2.0.1")
    analyser.stemmer_release.cache_clear()
    assert f'"stemmer_version":"{version("PyStemmer")}"'.encode() in run("tokenize", BUGS).data


def test_a_stored_2_0_1_means_3_0_0(monkeypatch):
    monkeypatch.setattr(tokenize, "stemmer_release", lambda: "3.0.0")
    with monkeypatch.context() as patch:
        patch.setattr(tokenize, "stemmer_release", lambda: "2.0.1")
        patch.setattr(tokenize.Tokenize, "__post_init__", lambda self: None)
        run("tokenize", BUGS, "-o", "old.tfss")
    assert b'"2.0.1"' in Path("old.tfss").read_bytes()
    run("tokenize", NEW_BUGS, "-o", "new.tfss")
    assert run("reduce", "old.tfss", "new.tfss").out == run("reduce", BUGS, NEW_BUGS).out
    assert "PyStemmer" not in run("apply", "old.tfss", NEW_BUGS).err
    monkeypatch.setattr(tokenize, "stemmer_release", lambda: "3.1.0")
    assert "with PyStemmer 3.0.0, and 3.1.0 is" in run("apply", "old.tfss", NEW_BUGS).err
