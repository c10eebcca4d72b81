"""The checker, running in the page."""

import re
from urllib.parse import quote

import pytest
from browsing import OVERFLOWING, PHONE, UNTYPESET, finished, inaccessible, open_site, press, visit

from pacproofs.render.live.checker import examples

TRUE = '[[claim]]\nid = "a"\ngiven = { x = "real" }\nshow = "x**2 >= 0"\n'


@pytest.fixture(scope="module")
def tryout(browser):
    """One tab, so that the checker is started once."""
    with open_site(browser) as tab:
        visit(tab, "try.html")
        yield tab.locator("form.pac-tool")
        assert tab.problems == []


def check(form, text):
    form.get_by_role("textbox").fill(text)
    return press(form, "Check")


@pytest.mark.parametrize(
    ("number", "verdict"), [*enumerate(["refuted", "proved", "proved", "flawed", "refuted", "proved"])]
)
def test_each_example_gets_its_verdict_typeset(tryout, number, verdict):
    tryout.locator("[data-examples] a").nth(number).click()
    tryout.page.wait_for_function(
        "text => document.querySelector('form.pac-tool').spec.value == text", arg=examples()[number]
    )
    assert press(tryout, "Check").endswith(f" is {verdict}.")
    assert tryout.locator(".pac-verdict").first.inner_text().endswith(verdict)
    assert tryout.locator("mjx-container").count() > 3
    assert tryout.page.evaluate(UNTYPESET) == []


def test_a_claim_that_is_not_proved_is_searched_in_full(tryout):
    """The search runs Hypothesis, which has no source files to read here."""
    text = '[[claim]]\nid = "a"\nmodel = "rectangles"\nshow = "exp(error(h)) + exp(-error(h)) >= 2 + error(h)**2"\n'
    assert check(tryout, text) == "a is tested."


def test_a_witness_is_drawn_and_can_be_read_on_a_dark_phone(tryout):
    tryout.page.set_viewport_size(PHONE)
    tryout.page.emulate_media(color_scheme="dark")
    check(tryout, examples()[0])
    assert tryout.locator(".pac-plane circle").count() > 1
    assert tryout.page.evaluate(OVERFLOWING) == []
    assert inaccessible(tryout.page) == []


def test_an_error_selects_its_line_and_the_keyboard_is_enough(tryout):
    box = tryout.get_by_role("textbox")
    box.fill(TRUE.replace("x**2", "2x"))
    box.press("Tab")
    tryout.page.keyboard.press("Enter")
    assert finished(tryout) == "Line 4 needs correcting."
    assert box.evaluate("box => box.value.slice(box.selectionStart, box.selectionEnd)") == 'show = "2x >= 0"'
    tryout.page.keyboard.type('show = "2*x <= x**2 + 1"')
    tryout.page.keyboard.press("Control+Enter")
    assert finished(tryout) == "a is proved."


def test_a_false_step_leads_to_its_line(tryout):
    assert check(tryout, TRUE + '[[claim.step]]\nid = "s"\nshow = "x > 0"\n') == "a is flawed."
    tryout.get_by_role("button", name="Go to line 7").click()
    box = tryout.get_by_role("textbox")
    assert box.evaluate("box => box.value.slice(box.selectionStart, box.selectionEnd)") == 'show = "x > 0"'


def test_text_from_a_link_is_not_run_and_stays_text(tryout, tab):
    markup = r"</textarea><img src=x onerror=window.ran=1> $\href{javascript:ran=1}{a}$ ε+&#%"
    text = TRUE + f"title = '{markup}'\nsketch = '{markup}'\n"
    assert check(tryout, text) == "a is proved."
    assert tryout.locator(".pac-title").inner_text() == markup
    assert tryout.locator("img, a[href^=javascript]").count() == 0
    shared = tryout.get_by_role("link", name="A link to this text").get_attribute("href")
    assert shared == tryout.page.url
    visit(tab, "try.html#" + shared.partition("#")[2])
    assert tab.get_by_role("textbox", name="Spec file").input_value() == text
    assert not any(page.evaluate("window.ran") for page in (tab, tryout.page))
    assert tab.workers == []


def test_a_check_can_be_stopped_and_an_edited_claim_is_refuted(tab):
    visit(tab, "claims/finite.html")
    tab.get_by_text("Edit and check").click()
    form = tab.locator("form.pac-tool")
    form.get_by_role("button", name="Check").click()
    form.get_by_role("progressbar").wait_for()
    assert press(form, "Stop") == "Stopped."
    text = form.get_by_role("textbox").input_value()
    assert check(form, text.replace("ln(size(H)/delta)", "ln(1/delta)")) == "finite is refuted."
    assert form.locator(".pac-witness").count()
    assert check(form, text) == "finite is proved."
    assert form.locator("a[href$='/site/claims/finite-lemma.html']").count()


def test_the_checker_is_loaded_once_the_reader_types_and_no_sooner(tab):
    visit(tab, "try.html")
    box = tab.get_by_role("textbox", name="Spec file")
    box.click()
    assert tab.workers == []
    with tab.expect_worker():
        box.fill(TRUE)
    assert press(tab.locator("form.pac-tool"), "Check") == "a is proved."


def test_a_checker_that_cannot_be_loaded_says_so(tab):
    tab.context.route("**/*.pack", lambda route: route.abort())
    visit(tab, f"try.html#spec={quote(TRUE)}")
    assert "gives no verdict" in press(tab.locator("form.pac-tool"), "Check")


def test_the_calculator_follows_its_controls(tab):
    visit(tab, "calculator.html")
    form = tab.locator("form.pac-tool")
    assert "asks for 176 examples" in form.inner_text()
    form.get_by_label("Theorem").select_option("conjunctions")
    assert finished(form) == "The theorem asks for 288 examples."
    form.get_by_label("Theorem").select_option("rectangles")
    assert finished(form) == "The theorem asks for 176 examples."
    assert "At least 76 are needed" in form.inner_text()
    before = form.locator(".pac-chart").inner_html()
    for _ in range(5):
        form.get_by_label("Slide ε").press("ArrowLeft")
    assert finished(form) == "The theorem asks for 351 examples."
    assert "At least 153 are needed" in form.inner_text()
    assert form.locator(".pac-chart").inner_html() != before


def test_the_reader_places_points_draws_samples_and_answers_an_exercise(tab):
    visit(tab, "course/rectangles.html")
    form = tab.locator("form[data-tool=rectangles]")
    assert press(form, "Clear") == "Place a point."
    form.locator(".pac-plane").click()  # at (5, 5), inside the target
    finished(form)
    form.get_by_label("x", exact=True).fill("0")
    press(form, "Place")
    form.get_by_label("m", exact=True).fill("2")
    press(form, "Draw 100")
    assert "exact probability of failure is 0.25." in form.inner_text()  # both draws miss the positive point
    assert 10 < int(re.search(r"(\d+) of 100 failed", form.inner_text())[1]) < 40
    assert form.locator(".pac-strip").count() == 4
    exercise = tab.locator("form[data-tool=exercises]").nth(1)
    for answer, mark in (("4/eps * ln(4/delta)", "Not right. It fails at"), ("2*(ln(2) - ln(δ))/ε", "Right.")):
        exercise.get_by_role("textbox").fill(answer)
        assert press(exercise, "Mark").startswith(mark)


@pytest.mark.parametrize(("chapter", "said"), [("conjunctions", "It deletes"), ("decision-lists", "matches only")])
def test_stepping_through_a_learner_needs_no_checker(tab, chapter, said):
    visit(tab, f"course/{chapter}.html")
    form = tab.locator("form[data-tool=steppers]")
    form.get_by_role("button", name="Next").press("Enter")
    assert said in form.locator(".pac-frame:visible").inner_text()
    form.get_by_role("button", name="Back").press("Enter")
    assert "Step 1 of" in form.locator(".pac-frame:visible").inner_text()
    assert tab.workers == []
