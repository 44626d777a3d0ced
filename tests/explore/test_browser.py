"""Tests the page in headless Chromium, opened from a file, with real clicks and keys."""

import os
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

from tests.cli.support import shell
from tests.support import BUILDS, corpus, program, run, table
from textfss.io.formats.reading import read
from textfss.io.sheets.options import ReadOptions

FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
MARKUP = "</script><img src=x onerror=alert(1)><!--{{script}}"
NAMES = [MARKUP, "$(cost) #1 'a' \"b\" `c` \\", "two\nlines", "-x", "plain"]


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
    page.on("request", lambda request: request.url == address or events.append(request.url))

    def opened(*arguments):
        run("explore", *arguments, "-o", "page.html")
        page.goto(address)
        return page

    yield opened
    context.close()
    assert events == []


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


def test_a_table(explore):
    page = explore(BUILDS, "--ignore", "hour", "--ignore", "queue_s", "--ignore", "memory_mb")
    source = shlex.split(page.input_value("#command"))[2:9]
    relieff = run("rank", *source, "--by", "relieff").column("feature")
    page.get_by_label("Sort by relieff").click()
    assert listed(page) == relieff
    page.keyboard.press("Enter")
    assert listed(page) == relieff[::-1]
    page.get_by_label("Search").press_sequentially("ES")
    assert sorted(listed(page)) == ["files", "lines", "tests"]
    page.get_by_label("Search").clear()

    for offer in "joint: best 3", "relieff: best 2", page.inner_text("#offer option:last-child"):
        page.select_option("#offer", offer)
        assert sorted(made_by_command(page)) == sorted(listed(page, ".ticked"))

    page.click("#clear")
    assert page.is_disabled("#copy")
    page.get_by_label("Sort by column").click()
    page.locator("#rankings tbody th").first.click()
    for key in "End", "Space", "ArrowUp", "ArrowUp", "ArrowUp", "Space":
        page.keyboard.press(key)
    assert made_by_command(page) == ["tests", "lines"]
    assert page.locator("#scatter .row").count() == 240
    edges = [page.get_attribute(f"#scatter .{k}", "d").count("M") for k in ("between", "within")]
    assert sum(edges) == 239
    assert f"{edges[0]} of 239 edges" in page.inner_text("#scatter-note")
    page.locator("#legend").get_by_text("fail").click()
    fails = BUILDS.read_text().count(",fail")
    assert page.locator("#scatter .row:not(.dimmed)").count() == fails

    point = page.locator("#agreement .tried").last
    point.click()
    assert sorted(listed(page, ".ticked")) == sorted(point.text_content().split(", "))
    page.keyboard.press("End")
    best = run("compare", *source, "--by", "cfs").column("accuracy", float)[-1]
    assert f"Accuracy {best:.1%}" in page.inner_text("#subset")

    page.select_option("#target", label="timeout")
    page.locator("#lines").get_by_label("cache").press("c")
    page.locator("#lines tr", has=page.get_by_label("tests")).locator(".value").last.click()
    given = "--given", "cache=cold", "--given", "tests=1e9"
    classes = [word for name in ("fail", "pass", "timeout") for word in ("--target", name)]
    row = run("nomogram", *source, *classes, *given).rows[-1]
    total, probability = float(row["total_points"]), float(row["probability"])
    verdict = f"{total:.1f} points: the probability of timeout is {probability:.1%}"
    assert page.inner_text("#verdict").startswith(verdict)


def test_odd_names_stay_text_and_reach_the_shell_and_make(explore):
    program("make")
    random, y = np.random.default_rng(0), np.arange(40) % 2
    columns = {name: y + random.random(40) for name in NAMES}
    columns["plain"] = [[MARKUP, "b"][n] for n in y]
    path = table("it's $HOME.csv", **columns, **{"$out": [[MARKUP, "$b"][n] for n in y]})
    page = explore(path, "--label", "$out", "--by", "chi2")
    names = listed(page)
    assert sorted(names) == sorted(NAMES)
    page.click("#clear")
    for box in page.locator("#rankings tbody input").all():
        box.check()
    assert MARKUP in page.locator("#target option").all_text_contents()
    assert page.locator("img").count() == 0

    assert shell(copied(page)).returncode == 0
    assert selected() == names
    page.get_by_label("For a Makefile").check()
    Path("Makefile").write_text(f"selected.tfss:\n\t{copied(page)}\n")
    assert shell("make").returncode == 0
    assert selected() == names


def test_a_corpus(explore):
    filler = [f"w{chr(97 + n // 6)}{chr(97 + n % 6)}" for n in range(36)]
    texts = [f"{MARKUP} it {['Crashed', 'hangs'][n % 2]} {filler[n]}" for n in range(36)]
    page = explore(corpus(texts, [MARKUP, "slow"] * 18), "--rows", 20)
    assert "A sample of 20 of the 36 rows" in page.inner_text("#scatter-note")
    page.click("#clear")
    page.get_by_label("Search").fill("crash")
    page.get_by_role("checkbox", name="crashed").check()
    assert page.locator("#counts div").all_text_contents() == [f"{MARKUP}18 of 18", "slow0 of 18"]
    assert page.locator("#passages mark").all_text_contents() == ["Crashed"] * 3
    assert page.inner_text("#passages").startswith(MARKUP)
    assert page.locator("img").count() == 0

    page.get_by_label("Search").clear()
    page.get_by_role("checkbox", name="wfd").check()
    assert "no precomputed tree" in page.inner_text("#scatter-note")
    assert page.locator("#scatter .row").count() == 20
    assert made_by_command(page) == ["crash", "wfd"]
