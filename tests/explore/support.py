"""Reads a page's data without a browser, and sets its state in one."""

import base64
import json
import re
import shlex
import zlib
from pathlib import Path
from urllib.parse import urlencode

import numpy as np

from tests.support import PRECISE, run
from textfss.io.formats.reading import read
from textfss.io.sheets.options import ReadOptions

MARKUP = "</script><img src=x onerror=alert(1)><!--{{script}}"
GO_TO = """fragment => new Promise(done => {
    addEventListener("hashchange", done, {once: true});
    location.hash = fragment + `&visit=${performance.now()}`;
})"""


def content(*arguments, **settings):
    return data_of(run("explore", *arguments, **settings).out)


def data_of(page):
    return json.loads(
        re.search(r'(?s)id="data"[^>]*>(.*?)</script>', page)[1], object_hook=_unpacked
    )


def _unpacked(value):
    if "packed" not in value:
        return value
    data = zlib.decompress(base64.b64decode(value["packed"]))
    if not (planes := value["planes"]):
        return json.loads(data)
    return (256 ** np.arange(planes) @ np.frombuffer(data, np.uint8).reshape(planes, -1)).tolist()


def sparse_rows(packed):
    """Return a list of (index, value) pairs for each row."""
    ends = np.cumsum(packed["lengths"])
    steps, values = (np.split(packed[part], ends[:-1]) for part in ("steps", "values"))
    rows = zip(steps, values, strict=True)
    return [list(zip(np.cumsum(a, dtype=int).tolist(), b.tolist(), strict=True)) for a, b in rows]


def tick(page, features, classes=()):
    fields = [("feature", name) for name in features] + [("class", name) for name in classes]
    page.evaluate(GO_TO, urlencode(fields))


def shares(page):
    """Return the accuracy, the balanced accuracy and the majority's, in percent."""
    parts = "accuracy", "balanced", "majority"
    return [float(page.inner_text(f"#{part}").rstrip("%")) for part in parts]


def evaluated(features, *arguments):
    """Return what `shares` should, by `evaluate` with just these features in every fold."""
    Path("keep.txt").write_text("\n".join(features))
    fixed = "--learner", "nb", "--keep", "keep.txt", "--top", len(features)
    majority, row = run("evaluate", *arguments, *fixed, *PRECISE).rows
    return [100 * row["accuracy"], 100 * row["balanced_accuracy"], 100 * majority["accuracy"]]


def listed(page, rows="tr"):
    return page.locator(f"#rankings tbody {rows} th").all_text_contents()


def copied(page):
    page.click("#copy")
    page.get_by_text("Copied.", exact=True).wait_for()
    return page.evaluate("navigator.clipboard.readText()")


def selected():
    names = read(["selected.tfss"], ReadOptions()).without_rows().columns.names
    Path("selected.tfss").unlink()
    return names


def made_by_command(page):
    run(*shlex.split(copied(page))[1:])
    return selected()
