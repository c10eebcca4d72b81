"""An assignment's handout, with `preview` in the page."""

import gzip
import json
import subprocess
import sys
from zipfile import ZipFile

from browsing import PHONE, ROOT, inaccessible, open_site, press, visit

HOMEWORK = ROOT / "pacproofs/grading/homework"
ASSIGNMENT = """
title = "Week <1>"

[[claim]]
id = "square"
given = { x = "real" }
show = "x**2 + 1 >= 2*x"
sketch = "A hint, 7654321"

[[question]]
id = "number"
kind = "value"
points = 1
text = 'Guess $n$.'
answer = "7654321"

[[question]]
id = "proof"
kind = "proof"
points = 1
text = 'Prove it.'
claim = "square"
"""


def test_a_live_handout_previews_answers_and_holds_no_key(browser, tmp_path):
    (tmp_path / "assignment.toml").write_text(ASSIGNMENT, encoding="utf-8")
    subprocess.run([sys.executable, "-m", "pacproofs", "assignment", "handout", tmp_path, "--live"], check=True)
    site = tmp_path / "export/site"
    starter = ZipFile(site / "starter.zip")
    texts = [*map(starter.read, starter.namelist()), *(path.read_bytes() for path in site.rglob("*.html"))]
    assert not any(b"7654321" in text for text in texts)
    with gzip.open(next(site.rglob("pacproofs.pack"))) as package:
        names = json.loads(package.readline())
    assert "pacproofs/grading/preview.pyc" in names
    assert [name for name in names if "homework" in name] == []
    with open_site(browser, site) as tab:
        tab.set_viewport_size(PHONE)
        visit(tab, "index.html")
        form, said = tab.locator("form.pac-tool"), {}
        assert press(form, "Preview").endswith(" failed.")
        for answer, step in (("7654321", "(x - 1)**2 >= 0"), ("1234567", "(x - 1)**2 >= 0"), ("777", "(x - 1)**2 > 0")):
            text = f'[number]\nanswer = {answer}\n[[proof.step]]\nid = "a"\nshow = "{step}"'
            form.get_by_role("textbox").fill(text)
            said[answer] = press(form, "Preview"), form.locator(".pac-output").inner_text().replace(answer, "")
        assert said["7654321"] == said["1234567"]
        assert "answers number with the value" in said["7654321"][1]
        assert ["x = 1" in said[answer][1] for answer in ("7654321", "777")] == [False, True]  # where the step fails
        assert inaccessible(tab) == []
        assert tab.problems == []


def test_the_sites_own_problem_set_reads_its_solution(tab):
    visit(tab, "problems.html")
    form = tab.locator("form.pac-tool")
    for name in ("answers.toml", "solution.py"):
        form.get_by_role("textbox", name=name).fill((HOMEWORK / "vc/solution" / name).read_text(encoding="utf-8"))
    assert press(form, "Preview") == "All is well."
