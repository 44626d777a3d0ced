"""Opens pages in headless Chromium, from a file."""

import os
import shutil
from pathlib import Path

import pytest

from tests.support import program, run

FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or program("chromium-browser")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # root cannot have the sandbox
        chromium = playwright.chromium.launch(
            executable_path=path, args=FLAGS.split(), chromium_sandbox=not is_root
        )
        yield chromium
        chromium.close()


@pytest.fixture
def explore(browser):
    """Open the page of some data. Any error, dialog or request fails the test."""
    context = browser.new_context(
        viewport={"width": 1400, "height": 1000},
        offline=True,
        permissions=["clipboard-read", "clipboard-write"],
    )
    page, events, address = context.new_page(), [], Path("page.html").absolute().as_uri()
    for event in "console", "pageerror", "dialog":
        page.on(event, lambda what: events.append(what))
    page.on(
        "request",
        lambda request: request.url.partition("#")[0] == address or events.append(request.url),
    )

    def opened(*arguments):
        run("explore", *arguments, "-o", "page.html")
        page.goto("about:blank")
        page.goto(address)
        page.wait_for_selector("#subsets[aria-busy]", state="attached")
        return page

    yield opened
    context.close()
    assert events == []
