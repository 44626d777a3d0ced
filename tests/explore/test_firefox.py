"""Opens the page in headless Firefox, which Playwright cannot drive as Debian builds it."""

import shutil
from pathlib import Path

import pytest

from tests.explore.support import evaluated
from tests.support import BUGS, BUILDS, program, run

marionette = pytest.importorskip("marionette_driver")


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    path, log = (
        shutil.which("firefox-esr") or program("firefox"),
        tmp_path_factory.mktemp("firefox") / "log",
    )
    browser = marionette.marionette.Marionette(bin=path, headless=True, port=0, gecko_log=str(log))
    browser.start_session()
    browser.timeout.implicit = 30
    yield browser
    browser.quit()
    browser.cleanup()


@pytest.mark.parametrize(
    ("path", "typed", "name"), [(BUGS, "crashing", "crash"), (BUILDS, "TES", "tests")]
)
def test_searching_ticking_reloading_and_undoing(firefox, path, typed, name):
    def find(selector):
        return firefox.find_element("css selector", selector)

    def accuracy():
        find("#subsets[aria-busy=false] .chosen")
        return float(find("#accuracy").text.rstrip("%"))

    run("explore", path, "-o", "page.html")
    firefox.navigate(Path("page.html").absolute().as_uri())
    opening, keys = accuracy(), marionette.keys.Keys
    find("#clear").click()
    find("#search").send_keys(typed, keys.ENTER, keys.SPACE)
    assert f"--feature {name} -o" in find("#command").text
    assert (ticked := accuracy()) == pytest.approx(evaluated([name], path)[0], abs=0.0501)
    find("#undo").click()
    find("#undo").click()
    assert accuracy() == opening
    find("#redo").click()
    find("#redo").click()
    firefox.refresh()
    assert accuracy() == ticked != opening
    assert find("#passages mark" if path == BUGS else "#detail-title").text.lower().startswith(name)
    assert find("#scatter .row").rect["width"] > 0
    assert firefox.execute_script("return document.documentElement.scrollWidth <= innerWidth")
