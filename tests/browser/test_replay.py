"""The built-in certificates, under the Z3 that the page ships."""

import json
import re

from browsing import press, visit

from pacproofs.claims.library import Library
from pacproofs.sphinxext.sources import editable

IN_THE_WORKER = "async code => (await (await import(location.href)).started).pyodide.runPython(code)"
REPLAY_ALL = """
import json, sys

sys.modules["pacproofs.engine.tactics"] = None  # so that no proof can be searched for
from pacproofs.claims.library import Library
from pacproofs.claims.runner import check_claims
from pacproofs.engine.decide.policy import REPLAY

library = Library()
claims = [claim for claim in library.built_in() if claim.table.expect == "proved"]
report = check_claims(library, claims, jobs=1, cache=False, policy=REPLAY)
json.dumps({result.id: result.verdict for result in report.claims})
"""


def test_every_proved_claim_is_replayed_with_no_search(tab):
    visit(tab, "try.html")
    with tab.expect_worker() as started:
        tab.get_by_role("textbox", name="Spec file").fill("")
    verdicts = json.loads(started.value.evaluate(IN_THE_WORKER, REPLAY_ALL))
    assert verdicts == {claim.id: "proved" for claim in Library().built_in() if claim.table.expect == "proved"}
    assert {"vc-upper", "few-swaps"} <= verdicts.keys()


def test_the_vc_bound_can_be_cited_and_copied_with_its_lemma(tab):
    library = Library()
    statement = re.sub(r"(?s)proof = '''.*?'''", "", editable(library, [library.find("vc-upper")]))
    step = f'[[claim.step]]\nid = "s"\ncite = "vc-upper"\nshow = "{library.find("vc-upper").table.show}"\n'
    visit(tab, "try.html")
    form = tab.locator("form.pac-tool")
    form.get_by_role("textbox").fill(statement.replace('"vc-upper"', '"mine"') + step)
    assert press(form, "Check") == "mine is proved."
    form.get_by_role("textbox").fill(editable(library, [library.find("few-swaps"), library.find("vc-upper")]))
    assert press(form, "Check") == "few-swaps is proved. vc-upper is proved."
