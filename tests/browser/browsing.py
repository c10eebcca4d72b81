"""Serving a built site on this machine, and looking at it in Chromium."""

import os
import shutil
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
SITE = ROOT / "build" / "site"
LAPTOP, PHONE = {"width": 1280, "height": 900}, {"width": 375, "height": 740}
QUIET = ["gpu", "quic", "background-networking", "component-update", "sync"]
TYPESET = "async () => { await window.MathJax?.startup?.promise; await document.fonts.ready; }"
PATIENCE = 180_000  # in milliseconds
# Playwright's own wait for an element looks only twice a second, which would blur the benchmarks.
IDLE = """async patience => {
  const end = performance.now() + patience;
  const isBusy = () => document.querySelector('.pac-busy');
  while (isBusy() && performance.now() < end) await new Promise(resume => setTimeout(resume, 20));
  return !isBusy();
}"""
UNTYPESET = """() => [...document.querySelectorAll('.math')]
  .filter(e => !e.querySelector('mjx-container') || e.querySelector('mjx-merror, [mathcolor=red]'))
  .map(e => e.textContent)"""
# Boxes that scroll sideways, and anything that sticks out of the text's column.
OVERFLOWING = """() => {
  const main = document.querySelector('article, [role=main]');
  const edge = main.getBoundingClientRect().right + 20;
  const inside = [...main.querySelectorAll('div, p, pre, table, img, svg, select, textarea, mjx-container')]
    .filter(e => e.checkVisibility());
  const wide = inside.filter(e => e.getBoundingClientRect().right > edge
    || (getComputedStyle(e).overflowX == 'auto' && e.scrollWidth > e.clientWidth + 1));
  const page = document.documentElement;
  return [...wide, ...(page.scrollWidth > page.clientWidth ? [page] : [])]
    .map(e => `${e.className}, ${e.scrollWidth}px: ${e.textContent.slice(0, 80)}`);
}"""


class Files(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def chromium():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert program, "install Chromium, or name it in CHROMIUM"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[f"--disable-{part}" for part in QUIET])


@contextmanager
def open_site(browser, folder=SITE):
    """A tab on the folder, which is served below the server's root. It keeps its requests, and what went wrong."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=folder.parent)) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        origin = f"http://127.0.0.1:{server.server_port}/"
        tab = browser.new_page(viewport=LAPTOP, base_url=f"{origin}{folder.name}/")
        tab.set_default_timeout(PATIENCE)
        tab.asked, tab.problems = [], []
        tab.context.route(lambda url: not url.startswith((origin, "file:")), lambda route: refuse(tab, route))
        tab.on("request", lambda request: tab.asked.append(request.url))
        tab.on("response", lambda got: got.status < 400 or "favicon" in got.url or tab.problems.append(got.url))
        tab.on("pageerror", lambda error: tab.problems.append(str(error)))
        try:
            yield tab
        finally:
            tab.close()
            server.shutdown()


def refuse(tab, route):
    tab.problems.append(route.request.url)
    route.abort()


def visit(tab, name, *, unfold=False):
    tab.goto(name)
    tab.evaluate(TYPESET)
    if unfold:
        tab.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")


def finished(form):
    """What a tool says when it is done."""
    assert form.page.evaluate(IDLE, PATIENCE), "the tool is still busy"
    form.page.evaluate(TYPESET)
    return form.get_by_role("status").inner_text()


def press(form, button):
    form.get_by_role("button", name=button, exact=True).click()
    return finished(form)


def inaccessible(tab):
    """What axe finds against WCAG 2.1 AA."""
    tab.evaluate((Path(__file__).parent / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8"))
    found = tab.evaluate(
        """axe.run({exclude: ['mjx-math']},
            {runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa'], resultTypes: ['violations']})"""
    )
    return [f"{rule['id']}: {node['html'][:120]}" for rule in found["violations"] for node in rule["nodes"][:3]]
