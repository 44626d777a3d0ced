"""Uses the page with real clicks and keys."""

import shlex
from pathlib import Path

import numpy as np
import pytest

from tests.cli.support import shell
from tests.explore.support import MARKUP, copied, listed, made_by_command, selected, tick
from tests.support import BUGS, BUILDS, corpus, program, run, table

NAMES = [MARKUP, "$(cost) #1 'a' \"b\" `c` \\", "two\nlines", "-x", "a&b=c+%41"]


def settle(page):
    page.wait_for_selector("#subsets[aria-busy=false]")


def test_sorting_searching_and_taking_subsets(explore):
    page = explore(BUILDS, "--ignore", "hour", "--ignore", "queue_s", "--ignore", "memory_mb")
    source = shlex.split(page.inner_text("#command"))[2:9]
    assert page.inner_text("#folder code") == shlex.quote(str(Path.cwd()))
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
        assert "--by" in page.inner_text("#command")
        assert sorted(made_by_command(page)) == sorted(listed(page, ".ticked"))

    page.click("#clear")
    assert page.is_disabled("#copy")
    assert page.inner_text("#accuracy") == page.inner_text("#majority")
    page.get_by_label("Sort by column").click()
    page.locator("#rankings tbody th").first.click()
    for key in "End", "Space", "ArrowUp", "ArrowUp", "ArrowUp", "Space":
        page.keyboard.press(key)
    assert made_by_command(page) == ["tests", "lines"]


def test_the_selection_outlasts_arrow_keys_and_a_reload_and_can_be_undone(explore):
    page = explore(BUILDS)
    first = listed(page, ".ticked")
    page.get_by_role("checkbox", name="tests").check()
    page.select_option("#across", label="tests")
    page.get_by_role("checkbox", name="hour").check()
    page.select_option("#class", label="pass (170)")
    parts = "#command", "#accuracy", "#method"
    shown = [page.inner_text(part) for part in parts]
    settle(page)
    page.focus("#subsets")
    page.keyboard.press("ArrowRight")
    assert " columns" in page.inner_text("#tooltip")
    assert [page.inner_text(part) for part in parts] == shown

    page.keyboard.press("Enter")
    assert page.inner_text("#size") in page.inner_text("#tooltip")
    assert page.inner_text("#command") != shown[0]
    for keys, is_back in ("Control+z", True), ("Control+Shift+Z", False), ("Control+z", True):
        page.keyboard.press(keys)
        assert (page.inner_text("#command") == shown[0]) == is_back

    page.reload()
    settle(page)
    assert [page.inner_text(part) for part in parts] == shown
    assert page.inner_text("#across option:checked") == "tests"
    tick(page, [*first, "gone"])
    assert (listed(page, ".ticked"), page.inner_text("#unknown")[-5:]) == (first, "gone.")
    page.click("#undo")
    assert page.inner_text("#command") == shown[0]


def test_rows_on_one_spot_are_a_pie_that_tells_its_classes(explore):
    page = explore(
        table(a=list("pppppq"), b=list("rrrrsr"), c=list("tttttu"), label=list("xxxyyx")),
        "--textbook",
    )
    tick(page, "abc")
    assert page.locator("#scatter .row").count() == 3
    page.locator("#scatter .rim").hover(force=True)
    assert page.inner_text("#tooltip").split("\n") == ["4 rows", "x 3, y 1", "a: p", "b: r", "c: t"]
    page.locator("#legend").get_by_text("y").click()
    assert page.locator("#scatter .row:not(.dimmed)").count() == 2


def test_odd_names_stay_text_and_reach_the_shell_and_make(explore):
    program("make")
    random, y = np.random.default_rng(0), np.arange(40) % 2
    columns = {name: y + random.random(40) for name in NAMES}
    columns[NAMES[-1]] = [[MARKUP, "b"][n] for n in y]
    path = table("it's $HOME.csv", **columns, **{"$out": [[MARKUP, "$b"][n] for n in y]})
    page = explore(path, "--label", "$out", "--by", "chi2")
    names = listed(page)
    assert sorted(names) == sorted(NAMES)
    page.click("#clear")
    for box in page.locator("#rankings tbody input").all():
        box.check()
    assert MARKUP in page.locator("#target option").all_text_contents()
    assert page.locator("img").count() == 0
    page.reload()
    settle(page)

    assert shell(copied(page)).returncode == 0
    assert selected() == names
    page.get_by_label("For a Makefile").check()
    Path("Makefile").write_text(f"selected.tfss:\n\t{copied(page)}\n")
    assert shell("make").returncode == 0
    assert selected() == names


def test_a_term_is_found_by_any_spelling_and_shows_its_hits(explore):
    filler = [f"w{chr(97 + n // 6)}{chr(97 + n % 6)}" for n in range(36)]
    words = ["Injury", "café", "injuries", "hangs"]
    texts = [f"{MARKUP} é {words[n % 4]} {filler[n]}" for n in range(36)]
    page = explore(corpus(texts, [MARKUP, "slow"] * 18), "--rows", 20)
    assert "A sample of 20 documents" in page.inner_text("#scatter-note")
    found = {"injury": "injuries", "INJURI": "injuries", "cafe": "café", "hanging": "hangs"}
    for typed, word in (found | {"the hanged wfd": "hangs"}).items():
        page.get_by_label("Search").fill(typed)
        assert (listed(page)[0], page.inner_text("#detail-title")) == (word, word)
    page.get_by_label("Search").fill("zebra")
    assert (listed(page), page.inner_text("#listed")[:4]) == ([], "None")

    page.click("#clear")
    page.get_by_label("Search").fill("injury")
    for key in "Enter", "Space":
        page.keyboard.press(key)
    assert page.locator("#counts .bars").all_text_contents() == [f"{MARKUP}18 of 18"]
    assert {*page.locator("#passages mark").all_text_contents()} <= {"Injury", "injuries"}
    assert page.inner_text("#passages").startswith(MARKUP)
    assert page.locator("img").count() == 0
    assert made_by_command(page) == ["injuri"]


def test_many_classes_look_apart_and_two_can_be_contrasted(explore):
    names = [f"k{a}{b}x" for a in "bcdfghjlm" for b in "bcdfghjlmn"]
    texts = [f"{name} common note{n}" for name in names for n in "abc"]
    page = explore(corpus(texts, np.repeat(names, 3).tolist()), "--by", "infogain")
    looks = page.locator("#legend path").evaluate_all("keys => keys.map(key => key.outerHTML)")
    assert len(set(looks)) == len(looks) == 84
    assert page.inner_text("#legend").endswith("6 smaller classes in grey")

    page.select_option("#class", label=f"{names[89]} (3)")
    assert listed(page) == [names[89]]
    assert f"probability of {names[89]}" in page.inner_text("#probability")
    page.select_option("#against", label=f"{names[7]} (3)")
    assert sorted(listed(page)) == [names[7], names[89]]
    for name in names[89], names[7]:
        page.locator("#map .word", has_text=name).click(force=True)
        assert page.locator("#passages mark").all_text_contents() == [name] * 3
    page.select_option("#offer", "this list: best 2")
    page.reload()
    settle(page)
    assert page.inner_text("#accuracy") == "100.0%"
    assert page.input_value("#offer") == "this list: best 2"
    page.get_by_label("Sort by ticked").click()
    assert len(listed(page)) == 2
    tick(page, ["common"])  # It is in every document, and so weighs 0.
    assert "none of" not in page.inner_text("#scatter-note")


@pytest.mark.parametrize("size", [(390, 844), (800, 1000), (1280, 720), (2400, 1200)])
@pytest.mark.parametrize("path", [BUGS, BUILDS])
def test_it_fits_the_window(explore, path, size):
    page = explore(path)
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.emulate_media(color_scheme="dark")
    page.select_option("#offer", "infogain: best 5")
    top = page.locator("#scroller").bounding_box()["y"]
    page.locator("#rankings tbody input").first.uncheck()
    assert page.locator("#scroller").bounding_box()["y"] == top
    settle(page)
    for part in "html", "#scroller", "#command":
        assert page.eval_on_selector(part, "node => node.scrollWidth <= node.clientWidth")
    for part in "#accuracy", "#passages blockquote" if path == BUGS else "#counts":
        assert page.locator(part).first.bounding_box()["y"] < size[1] - 30
    assert page.locator("#lines .line svg").last.bounding_box()["width"] > 120
    assert (
        min(page.locator("svg text").evaluate_all("all => all.map(t => t.getBBox().height)")) > 11
    )
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 21, 23)"


def test_noise_and_data_too_small_to_test_say_so(explore):
    random = np.random.default_rng(0)
    page = explore(table(a=random.random(80), b=random.random(80), label=list("xy") * 40))
    assert "shuffled labels" in page.inner_text("#warning")
    page = explore(corpus(["red fish"] * 2, ["x", "y"]))
    assert (page.inner_text("#accuracy"), page.inner_text("#method")[:7]) == ("–", "Too few")
