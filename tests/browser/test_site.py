"""Every page of the built site, in a real browser, wide and narrow."""

import re
from urllib.parse import urldefrag, urljoin

import pytest
from browsing import LAPTOP, OVERFLOWING, PHONE, SITE, UNTYPESET, inaccessible, open_site, visit

import pacproofs
from pacproofs.claims.library import Library
from pacproofs.core.kernel.rules import RULES

PAGES = sorted(path.relative_to(SITE).as_posix() for path in SITE.rglob("*.html") if "_static" not in path.parts)
CHAPTERS = [name for name in PAGES if name.startswith("course/")]
BROKEN_WORDS = """() => {
  const broken = [], texts = document.createTreeWalker(document.querySelector('article'), NodeFilter.SHOW_TEXT);
  for (let text; text = texts.nextNode();) {
    for (const word of text.parentElement.closest('td, th') ? text.data.matchAll(/[A-Za-z]+/g) : []) {
      const range = new Range();
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      if (range.getClientRects().length > 1 && !text.parentElement.closest('.math')) broken.push(word[0]);
    }
  }
  return broken;
}"""
FOCUSED = """() => {
  const e = document.activeElement, box = e.getBoundingClientRect();
  return {text: e.ariaLabel || e.textContent.trim(), tag: e.localName, seen: box.right > 0 && box.left < innerWidth};
}"""


def source(name):
    return (SITE / name).read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def one_tab(browser):
    """To open a tab costs more than to read most pages."""
    with open_site(browser) as tab:
        yield tab


@pytest.mark.parametrize("name", PAGES)
def test_maths_is_typeset_and_nothing_overflows_with_no_checker_loaded(one_tab, name):
    tab = one_tab
    tab.asked, tab.problems = [], []
    visit(tab, name, unfold=True)
    assert tab.evaluate(UNTYPESET) == []
    for size in (LAPTOP, PHONE):
        tab.set_viewport_size(size)
        assert tab.evaluate(OVERFLOWING) == [], size
    assert tab.evaluate(BROKEN_WORDS) == []
    assert tab.problems == []
    assert [url for url in tab.asked if "runtime" in url or "worker" in url] == []


def test_the_checks_notice_faults(tab):
    visit(tab, "claims/finite.html")
    bad = [r"\frac{1}", r"\nosuchcommand", "x + " * 200]
    add = """async texts => { for (const text of texts) document.querySelector('.pac-left').insertAdjacentHTML(
        'beforeend', `<span class="math">\\\\(${text}\\\\)</span>`); await MathJax.typesetPromise(); }"""
    tab.evaluate(add, bad)
    cell = '<table width=9><td style="overflow-wrap: anywhere">monotonicity</table><button></button>'
    tab.evaluate("html => document.querySelector('article').insertAdjacentHTML('beforeend', html)", cell)
    assert len(tab.evaluate(UNTYPESET)) == 2
    assert tab.evaluate(OVERFLOWING)
    assert tab.evaluate(BROKEN_WORDS) == ["monotonicity"]
    assert any(fault.startswith("button-name") for fault in inaccessible(tab))


@pytest.mark.parametrize(("scheme", "size"), [("light", LAPTOP), ("dark", PHONE)], ids=["light", "dark"])
@pytest.mark.parametrize(
    "name",
    [
        *("index", "course/rectangles", "course/conjunctions", "course/vc", "calculator", "problems"),
        *("claims/finite", "map", "errata", "manual/proofs", "manual/proof-rules"),
    ],
)
def test_axe_finds_nothing(tab, name, scheme, size):
    tab.emulate_media(color_scheme=scheme)
    tab.set_viewport_size(size)
    visit(tab, f"{name}.html", unfold=True)
    assert inaccessible(tab) == []


def test_every_link_has_its_page_and_its_anchor():
    ids = {name: {"", *re.findall(r' id="([^"]+)"', source(name))} for name in PAGES}
    links = {urljoin(name, href) for name in PAGES for href in re.findall(r'<a [^>]*href="([^":]+)"', source(name))}
    places = [urldefrag(link) for link in links if "#spec=" not in link]
    assert len(places) > 500
    assert [(page, at) for page, at in places if not (SITE / page).is_file() or at not in ids.get(page, {""})] == []


def test_each_claim_is_listed_and_links_both_ways():
    overview, rules = source("overview.html"), source("rules.html")
    assert all(f'id="{name}"' in rules for name in RULES)
    report = pacproofs.verify()
    for claim in Library().built_in():
        page, address = source(f"claims/{claim.id}.html"), f'{claim.id}.html"'
        assert claim.table.plain, claim.id
        assert f"claims/{address}" in overview and f"claims/{address}" in source("verdicts.html")
        assert all(part in page for part in ("In context", "Edit and check", "../verdicts.html#"))
        for step, result in zip(claim.steps, report[claim.id].steps, strict=True):
            if rule := result.rule:
                assert f'../rules.html#{rule}"' in page
                assert address in rules.partition(f'<section id="{rule}"')[2].partition("</section>")[0]
            for citation in step.citations:
                assert f'"{citation.claim.id}.html"' in page
                assert f'"{address}' in source(f"claims/{citation.claim.id}.html")


@pytest.mark.parametrize("name", CHAPTERS)
def test_each_chapter_has_exercises(name):
    assert source(name).count('data-tool="exercises"') >= 2


def test_the_sketch_stands_beside_its_check_and_above_it_on_a_phone(tab):
    visit(tab, "claims/finite.html")

    def corners():
        return [tab.locator(f".pac-row >> nth=-1 >> .pac-{side}").bounding_box() for side in ("left", "right")]

    left, right = corners()
    assert left["x"] + left["width"] <= right["x"] and left["y"] <= right["y"] < left["y"] + left["height"]
    tab.set_viewport_size(PHONE)
    left, right = corners()
    assert left["y"] + left["height"] <= right["y"] + 1


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_each_theme_shows_its_own_figures(tab, scheme):
    tab.emulate_media(color_scheme=scheme)
    visit(tab, "course/rectangles.html")
    shown = tab.eval_on_selector_all(
        "article img", "all => all.filter(i => i.checkVisibility() && i.naturalWidth).map(i => i.src)"
    )
    assert len(shown) == 3
    assert all(source.endswith(f"-{scheme}.svg") for source in shown)


def test_on_a_phone_every_stop_of_the_tab_key_is_seen_and_the_menu_opens(tab):
    tab.set_viewport_size(PHONE)
    visit(tab, "claims/finite.html")
    stops = []
    for _ in range(25):
        tab.keyboard.press("Tab")
        stops.append(tab.evaluate(FOCUSED))
    assert [stop for stop in stops if not stop["seen"] or stop["tag"] == "mjx-container"] == []
    assert "Menu" in [stop["text"] for stop in stops[:3]]
    tab.get_by_role("button", name="Menu").press("Enter")
    assert tab.evaluate("document.activeElement.closest('.sidebar-drawer') !== null")
    tab.keyboard.press("Escape")
    assert tab.evaluate(FOCUSED)["text"] == "Menu"


@pytest.mark.parametrize(
    ("words", "first"),
    [("union bound", "rules.html"), ("install", "manual/install.html"), ("notation", "notation.html")],
)
def test_a_search_finds_the_right_page_first_and_quotes_words(tab, words, first):
    visit(tab, f"search.html?q={words}")
    tab.get_by_text("Search finished").wait_for()
    tab.wait_for_load_state("networkidle")
    assert tab.locator("ul.search a").first.get_attribute("href").startswith(first)
    quoted = tab.locator("ul.search .context").all_inner_texts()
    assert quoted
    assert [text for text in quoted if "\\" in text] == []


def test_a_page_reads_fully_as_a_file(tab):
    visit(tab, (SITE / "course/conjunctions.html").as_uri())
    assert tab.evaluate(UNTYPESET) == []
    assert tab.locator(".pac-frame:visible").count() == 7
    assert tab.get_by_role("button", name="Mark").first.is_disabled()
