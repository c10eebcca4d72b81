"""The tools in the page. The site must have been built, with `tox -e docs`. The other checkout's is built here."""

from itertools import product
from pathlib import Path
from random import Random
from time import perf_counter

from bench_site import build
from browsing import ROOT, SITE, chromium, finished, open_site, press, visit
from measure import BEFORE, compare, report, spread

from pacproofs.grading.publish.authoring import HOMEWORK
from pacproofs.render.live.checker import examples

THEOREMS = {
    "of the lectures": ("finite", "rectangles", "conjunctions"),
    "beyond the lectures": ("uniform-convergence", "agnostic-finite", "noise-finite", "vc-upper"),
}
TOLERANCES = ("0.13", "0.05", "0.017")
EDITED = ("finite", "rectangles", "conjunctions", "hoeffding", "sauer", "vc-upper")
ANSWERS = ("2/eps*ln(2/delta)", "4/eps*ln(4/delta)", "2*(ln(2) - ln(δ))/ε", r"\frac{2}{\epsilon}\ln\frac{3}{\delta}")
# Set some fields and press a button. Gives the seconds until the output first has some words, and until it is done.
TIMED = """async (form, [fields, button, words]) => {
  for (const [name, value] of Object.entries(fields)) form[name].value = value;
  const start = performance.now();
  const when = test => new Promise(done => {
    const observer = new MutationObserver(() => {
      if (!test()) return;
      observer.disconnect();
      done((performance.now() - start) / 1000);
    });
    observer.observe(form, {childList: true, subtree: true, attributes: true});
  });
  form.requestSubmit([...form.querySelectorAll('button')].find(each => each.textContent == button));
  const isDone = () => !form.classList.contains('pac-busy');
  const output = form.querySelector('.pac-output'), old = output.firstChild;
  const hasWords = () => output.firstChild != old && output.textContent.includes(words);
  const [first] = await Promise.all([when(() => isDone() || hasWords()), when(isDone)]);
  await MathJax.startup.promise;
  return [first, (performance.now() - start) / 1000];
}"""


def run():
    with chromium() as browser:
        first_verdicts(browser)
        with open_site(browser) as tab:
            for tool in (calculator, checker, editor, playground, stepper, exercise, preview):
                tool(tab)


def summary(work, seconds, target):
    report(f"in the page, {work}", spread(seconds), f"{target} s", max(seconds) <= target)


def first_verdicts(browser):
    sites = [SITE]
    if BEFORE:
        build(Path(BEFORE), ROOT / "build/before")
        sites.append(ROOT / "build/before/site")
    ours, *theirs = zip(*([first_verdict(browser, site, text) for site in sites] for text in examples()), strict=True)
    summary("the first verdict", ours, 4)
    if theirs:
        compare("the first verdict", ours, theirs[0], 2)


def first_verdict(browser, site, text):
    """From the reader's first keystroke to the typeset verdict, with nothing in the browser's cache."""
    with open_site(browser, site) as tab:
        visit(tab, "try.html")
        form = tab.locator("form.pac-tool")
        start = perf_counter()
        form.get_by_role("textbox").fill(text)
        assert " is " in press(form, "Check")
        return perf_counter() - start


def tool_on(tab, page, name):
    visit(tab, page, unfold=True)
    return tab.locator(f"form[data-tool={name}]").last


def timed(form, button, expected, **fields):
    """The seconds until the answer is typeset. Its status must have the expected words."""
    _, seconds = form.evaluate(TIMED, [fields, button, ""])
    assert expected in finished(form), finished(form)
    return seconds


def calculator(tab):
    form = tool_on(tab, "calculator.html", "calculator")
    press(form, "Calculate")
    for kind, claims in THEOREMS.items():
        times = []
        for claim, eps in product(claims, TOLERANCES):
            times.append(form.evaluate(TIMED, [{"claim": claim, "eps": eps}, "Calculate", "needed"]))
            assert "asks for" in finished(form)
        bounds, plots = zip(*times, strict=True)
        summary(f"a later bound {kind}", bounds, 0.5)
        summary("and its plot", plots, 3)


def chain(x, steps):
    """A proof about the variable so named, in which each step adds a square to the last. No other shares a step."""

    def show(i):
        return f'show = "{i}*{x}**2 + {i} >= {2 * i}*{x}"\n'

    text = f'[[claim]]\nid = "about-{x}"\ngiven = {{ {x} = "real" }}\n{show(steps)}'
    for i in range(1, steps + 1):
        uses = f'uses = ["s{i - 1}"]\n' if i > 1 else ""
        text += f'[[claim.step]]\nid = "s{i}"\n{uses}{show(i)}'
    return text


def checker(tab):
    form = tool_on(tab, "try.html", "checker")
    timed(form, "Check", "is proved", spec=chain("x", 1))
    summary("a later example", [timed(form, "Check", " is ", spec=text) for text in examples()], 1.5)
    for steps, target in ((5, 1), (50, 5)):
        texts = [chain(f"{x}{steps}", steps) for x in "abc"]
        summary(f"a proof of {steps} steps", [timed(form, "Check", "is proved", spec=text) for text in texts], target)
    texts = ["".join(chain(f"{x}{i}", 2) for i in range(20)) for x in "uvw"]
    summary("20 claims at once", [timed(form, "Check", "is proved", spec=text) for text in texts], 5)


def editor(tab):
    first, edited = [], []
    for claim in EDITED:
        form = tool_on(tab, f"claims/{claim}.html", "checker")
        first.append(timed(form, "Check", "is proved"))
        longer = form.get_by_role("textbox").input_value() + '[[claim.step]]\nid = "more"\nshow = "1 < 2"\n'
        edited.append(timed(form, "Check", "is proved", spec=longer))
    summary("a copy of a theorem, with the start", first, 10)
    summary("and with a step added", edited, 2)


def playground(tab):
    form = tool_on(tab, "course/rectangles.html", "rectangles")
    press(form, "Scatter")
    rng = Random(0)
    for count, m, target in ((12, 50, 0.5), (121, 500, 2)):
        seconds = []
        for eps in TOLERANCES:
            places = rng.sample([*product(range(11), repeat=2)], count)
            points = str([[x, y, rng.randint(1, 100)] for x, y in places])
            seconds.append(timed(form, "Draw 100", "The fit", points=points, m=m, eps=eps, drawn=0))
        summary(f"100 samples of {m} from {count} points", seconds, target)


def stepper(tab):
    rng = Random(0)
    for chapter, fields in (("conjunctions", {}), ("decision-lists", {"k": 3})):
        form = tool_on(tab, f"course/{chapter}.html", "steppers")
        press(form, "Learn")
        seconds = []
        for count, bits in ((3, 4), (12, 6), (24, 8)):
            lines = [f"{x:0{bits}b} {rng.randrange(2)}" for x in rng.sample(range(2**bits), count)]
            seconds.append(timed(form, "Learn", "Ready", examples="\n".join(lines), **fields))
        summary(f"{chapter} from 3 to 24 examples", seconds, 1)


def exercise(tab):
    visit(tab, "course/rectangles.html")
    form = tab.locator("form[data-tool=exercises]").nth(1)
    summary("the first mark of an exercise", [timed(form, "Mark", "Not right", answer="1/eps")], 4)
    summary("a later mark", [timed(form, "Mark", "ight.", answer=answer) for answer in ANSWERS], 1)


def preview(tab):
    form = tool_on(tab, "problems.html", "preview")
    press(form, "Preview")
    answers = (HOMEWORK / "vc/solution/answers.toml").read_text(encoding="utf-8")
    code = (HOMEWORK / "vc/solution/solution.py").read_text(encoding="utf-8")
    seconds = [timed(form, "Preview", "All is well", answers=answers, code=code * copies) for copies in (1, 10)]
    summary("previewing a problem set", seconds, 3)
