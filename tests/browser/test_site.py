"""Every page of the built site, in a real browser, wide and narrow."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from pacproofs.claims.library import Library

SITE = Path(__file__).parents[2] / "build" / "site"
PAGES = sorted(str(path.relative_to(SITE)) for path in SITE.rglob("*.html") if "_static" not in path.parts)
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# Boxes that scroll sideways, and anything that sticks out of the article.
OVERFLOWING = """() => {
  const article = document.querySelector('article');
  const edge = article.getBoundingClientRect().right + 20;
  const inside = [...article.querySelectorAll('div, p, pre, table, img, mjx-container')]
    .filter(e => e.checkVisibility());
  const wide = inside.filter(e => e.getBoundingClientRect().right > edge
    || (getComputedStyle(e).overflowX == 'auto' && e.scrollWidth > e.clientWidth + 1));
  const page = document.documentElement;
  return [...wide, ...(page.scrollWidth > page.clientWidth ? [page] : [])]
    .map(e => e.className + ': ' + e.textContent.slice(0, 80));
}"""
UNTYPESET = """() => [...document.querySelectorAll('.math')]
  .filter(e => !e.querySelector('mjx-container') || e.querySelector('mjx-merror, [mathcolor=red]'))
  .map(e => e.textContent)"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        program = os.environ.get("CHROMIUM") or shutil.which("chromium")
        assert program, "install Chromium, or name it in CHROMIUM"
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def tab(browser):
    """A page that may load only files, with a list of what went wrong on it."""
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    page.problems = []
    page.route(lambda url: not url.startswith("file:"), lambda route: route.abort())
    page.on("requestfailed", lambda request: page.problems.append(request.url))
    page.on("pageerror", lambda error: page.problems.append(str(error)))
    yield page
    page.close()


def visit(tab, name):
    tab.goto((SITE / name).as_uri())
    tab.evaluate("async () => { await window.MathJax?.startup?.promise; await document.fonts.ready; }")
    tab.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")


@pytest.mark.parametrize("name", PAGES)
def test_maths_is_typeset_offline_and_nothing_overflows(tab, name):
    visit(tab, name)
    assert tab.evaluate(UNTYPESET) == []
    for width in (1280, 390):
        tab.set_viewport_size({"width": width, "height": 900})
        assert tab.evaluate(OVERFLOWING) == [], width
    assert tab.problems == []


def test_the_checks_notice_bad_maths_and_overflow(tab):
    visit(tab, "claims/finite.html")
    bad = [r"\frac{1}", r"\nosuchcommand", "x + " * 200]
    add = """async texts => { for (const text of texts) document.querySelector('.pac-left').insertAdjacentHTML(
        'beforeend', `<span class="math">\\\\(${text}\\\\)</span>`); await MathJax.typesetPromise(); }"""
    tab.evaluate(add, bad)
    assert len(tab.evaluate(UNTYPESET)) == 2
    assert tab.evaluate(OVERFLOWING)


def test_the_overview_links_to_a_page_for_every_claim(tab):
    visit(tab, "overview.html")
    links = tab.eval_on_selector_all(".pac-overview a", "links => links.map(a => a.getAttribute('href').split('#')[0])")
    assert sorted(links) == sorted(f"claims/{claim.id}.html" for claim in Library().built_in())
    assert set(links) <= set(PAGES)


def test_the_sketch_stands_beside_its_check_and_above_it_on_a_phone(tab):
    visit(tab, "claims/finite.html")

    def corners():
        return [tab.locator(f".pac-row >> nth=-1 >> .pac-{side}").bounding_box() for side in ("left", "right")]

    left, right = corners()
    assert left["x"] + left["width"] <= right["x"] and left["y"] == right["y"]
    tab.set_viewport_size({"width": 390, "height": 900})
    left, right = corners()
    assert left["y"] + left["height"] <= right["y"] + 1
    assert tab.locator(".pac-right a[href^='finite-lemma.html']").count() >= 1


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_each_theme_shows_its_own_figures(tab, scheme):
    tab.emulate_media(color_scheme=scheme)
    visit(tab, "course/rectangles.html")
    shown = tab.eval_on_selector_all(
        "article img", "all => all.filter(i => i.checkVisibility() && i.naturalWidth).map(i => i.src)"
    )
    assert len(shown) == 3
    assert all(source.endswith(f"-{scheme}.svg") for source in shown)
