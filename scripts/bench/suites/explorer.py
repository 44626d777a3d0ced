"""Times `explore`, and then its page in headless Chromium, up to the frame that shows a change."""

import os
import shutil
from functools import partial

from bench import inputs
from bench.timing import TEXTFSS, Seconds
from playwright.sync_api import sync_playwright

DATA = "text/20ng.jsonl.gz", "text/banking77.jsonl.gz", "tables/credit-g.arff", "tables/madelon.csv"
FLAGS = "--disable-gpu --disable-background-networking --disable-component-update --disable-sync"
AFTER_FRAME = (
    "new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
)
NOTE_OPENING = f"""window.openedAt = new Promise(opened => new MutationObserver((_, observer) => {{
    if (!document.querySelector("#scatter .row")) return;
    observer.disconnect();
    {AFTER_FRAME}.then(opened);
}}).observe(document, {{childList: true, subtree: true}}))"""


def run(bench):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=FLAGS.split(),
            chromium_sandbox=os.geteuid() != 0,
        )
        for path in (inputs.DATA / name for name in DATA):
            if bench.wants(name := path.name.partition(".")[0]):
                _time_page(bench, browser, name, path)


def _time_page(bench, browser, name, path):
    saved = bench.work / "page.html"
    bench.compare(f"{name}: `explore`", f"{TEXTFSS} explore {path} -o {saved}")
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.add_init_script(NOTE_OPENING)
    bench.compare(
        f"{name}: opening {saved.stat().st_size / 1e6:.2f} MB", partial(_opening, page, saved)
    )
    boxes = iter(range(100))

    def tick():
        return _after(page, f"document.querySelectorAll('#rankings input')[{next(boxes)}].click()")

    bench.compare(f"{name}: a tick", tick)
    offers = page.locator("#offer option", has_text="infogain").all_text_contents()
    page.select_option("#offer", offers[-1])
    bench.compare(f"{name}: a tick in {offers[-1]}", tick)
    choice = (
        "const box = document.getElementById('class'); box.value = box.value === '0' ? '1' : '0'"
    )
    bench.compare(
        f"{name}: a class",
        partial(_after, page, f"{choice}; box.dispatchEvent(new Event('change'))"),
    )
    page.close()


def _opening(page, saved):
    page.goto("about:blank")
    page.goto(saved.as_uri())
    return Seconds(page.evaluate("window.openedAt") / 1000)


def _after(page, action):
    timed = f"const start = performance.now(); {action}; return await {AFTER_FRAME} - start"
    return Seconds(page.evaluate(f"async () => {{ {timed} }}") / 1000)
