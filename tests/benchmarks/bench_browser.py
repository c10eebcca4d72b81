"""The checker in the page. The site must have been built, with `tox -e docs`."""

from statistics import median
from time import perf_counter

from browsing import chromium, finished, open_site, press, visit
from measure import report

from pacproofs.render.live.checker import examples

THEOREMS = {
    "of the lectures": ("finite", "rectangles", "conjunctions"),
    "beyond the lectures": ("uniform-convergence", "agnostic-finite", "noise-finite", "vc-upper"),
}
TOLERANCES = ("0.13", "0.05", "0.017")
# From the click to the figures, with the true m. The plot comes after them.
TIMED = """form => new Promise(done => {
  const start = performance.now();
  const output = form.querySelector('.pac-output');
  new MutationObserver(() => output.textContent.includes('needed') && done((performance.now() - start) / 1000))
    .observe(output, {childList: true});
  form.requestSubmit();
})"""


def run():
    with chromium() as browser:
        summary("in the page, the first verdict", [first_verdict(browser, text) for text in examples()], 15)
        with open_site(browser) as tab:
            visit(tab, "calculator.html")
            form = tab.locator("form.pac-tool")
            press(form, "Calculate")
            for kind, claims in THEOREMS.items():
                seconds = [later_bound(form, claim, eps) for claim in claims for eps in TOLERANCES]
                summary(f"in the page, a later bound {kind}", seconds, 0.5)


def first_verdict(browser, text):
    with open_site(browser) as tab:
        visit(tab, "try.html")
        form = tab.locator("form.pac-tool")
        form.get_by_role("textbox").fill(text)
        start = perf_counter()
        assert " is " in press(form, "Check")
        return perf_counter() - start


def later_bound(form, claim, eps):
    form.evaluate("(form, [claim, eps]) => { form.claim.value = claim; form.eps.value = eps; }", [claim, eps])
    seconds = form.evaluate(TIMED)
    assert "asks for" in finished(form)
    return seconds


def summary(work, seconds, target):
    report(work, f"median {median(seconds):.2f} s, worst {max(seconds):.2f} s", f"{target} s", max(seconds) <= target)
