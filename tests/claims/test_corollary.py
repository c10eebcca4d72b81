"""A bound that comes with no proof is derived from the theorems of its model, if it follows from them."""

import pytest
from proving import LIBRARY, derivation_of, step_follows

import pacproofs
from pacproofs.claims.check import Check
from pacproofs.claims.corollary import derive_corollary
from pacproofs.claims.library import Library
from pacproofs.claims.runner import check_claims
from pacproofs.engine.statement import read_statement
from pacproofs.engine.tactics.effort import BRIEF, FULL
from pacproofs.models import MODELS
from pacproofs.report import Result, Wording

PAC = {"given": {"eps": "real", "delta": "real"}, "show": "Pr(error(h) > eps) <= delta"}
RANGE = ["0 < eps < 1", "0 < delta < 1"]
AGNOSTIC = "Pr(error(h) > min(error(g) for g in H) + eps) <= delta"


def derived(model, bound, **keys):
    wording = Wording(model=model, assume=[*RANGE, f"m >= {bound}"], **PAC | keys)
    statement = read_statement(wording, LIBRARY.models)
    theorems = LIBRARY.library_theorems(statement.model)
    return derive_corollary(statement, theorems, BRIEF) or derive_corollary(statement, theorems, FULL)


def by_vc(d):
    return f"(4*log2(2/delta) + 8*{d}*log2(13/eps))/eps"


TEXTBOOK = {
    "finite": [
        "(ln(size(H)) + ln(1/delta))/eps",
        "ceil(log2(size(H)/delta)/eps)",
        "ln(delta/size(H))/ln(1 - eps)",
        "size(H)/(eps*delta)",
        "ln(2*size(H)/delta)/eps**2",
    ],
    "rectangles": ["4/eps*log2(4/delta)", "ln(delta/4)/ln(1 - eps/4)", "4/eps*(ln(4) + ln(1/delta))", by_vc(4)],
    "boxes": ["2*d/eps*ln(2*d/delta)", "2*d/eps*(log2(2*d) + log2(1/delta))", by_vc("2*d")],
    "conjunctions": [
        "2*n/eps*ln(2*n/delta)",
        "(n*ln(3) + ln(1/delta))/eps",
        "ln((3**n + 1)/delta)/eps",
        "(2*n*ln(2) + ln(1/delta))/eps",
        "(2*n + log2(1/delta))/eps",
        "ln(size(H)/delta)/eps",
        by_vc("n"),
    ],
    "lookup-table": ["(2**n*ln(2) + ln(1/delta))/eps", "(2**n + log2(1/delta))/eps"],
    "decision-lists": [
        "ln(size(H)/delta)/eps",
        "(ln(3**size(terms(k))*factorial(size(terms(k)))) + ln(1/delta))/eps",
        "((2*n + 1)**k*ln(3*(2*n + 1)**k) + ln(1/delta))/eps",
    ],
    "dnf": [
        "(2*n)**k/eps*ln((2*n)**k/delta)",
        "(2*n)**k/eps*(k*ln(2*n) + ln(1/delta))",
        "((2*n)**k*ln(2) + ln(1/delta))/eps",
    ],
    "vc": [by_vc("d"), "max(4/eps*log2(2/delta), 8*d/eps*log2(13/eps))", "(8*d*log2(13/eps) + 8*log2(2/delta))/eps"],
}


@pytest.mark.parametrize(("model", "bound"), [(model, bound) for model in TEXTBOOK for bound in TEXTBOOK[model]])
@pytest.mark.slow
def test_a_textbook_bound_is_derived(model, bound):
    assert derived(model, bound)


@pytest.mark.parametrize(
    ("model", "bound", "show"),
    [
        ("agnostic", "2/eps**2*(ln(size(H)) + ln(2/delta))", AGNOSTIC),
        ("finite", "ln(size(H)/delta)/eps", "Pr(error(h) <= eps) >= 1 - delta"),
        ("finite", "2*ln(2*size(H)/delta)/eps", "Pr(error(h) > eps/2) <= delta/2"),
    ],
)
def test_so_is_one_for_another_form_of_the_promise(model, bound, show):
    assert derived(model, bound, show=show)


@pytest.mark.parametrize(
    ("model", "bound", "show"),
    [
        ("finite", "ln(1/delta)/eps", PAC["show"]),
        ("finite", "ln(size(H)/delta)/eps", "Pr(error(h) > eps) >= 1 - delta"),
        ("rectangles", "100/eps", PAC["show"]),
        ("memoriser", "100/(eps*delta)", PAC["show"]),
        ("agnostic", "2*ln(2*size(H)/delta)/eps", AGNOSTIC),
    ],
)
def test_a_false_bound_is_not(model, bound, show):
    assert not derived(model, bound, show=show)


def test_a_claim_with_no_steps_is_proved_and_names_the_theorem(check):
    result = check(model="finite", assume=[*RANGE, "m >= size(H)/(eps*delta)"], **PAC)
    assert result.verdict == "proved"
    assert "finite-lemma" in " ".join(result.cites)
    assert result.definitions == ["consistent-learner"]


def test_nothing_is_derived_from_a_users_theorem_whose_proof_fails(run, spec):
    claim = {"model": "memoriser", "assume": [*RANGE, "m >= 10**9/(eps*delta)"], **PAC}
    broken = {**claim, "id": "broken", "step": [{"id": "a", "rule": "union-bound", "show": PAC["show"]}]}
    assert "proved:" not in run("verify", "--jobs=1", spec(broken, {**claim, "id": "bare"}), "bare").stdout


BARE = {"id": "bare", "model": "finite", "assume": [*RANGE, "m >= ln(size(H)/delta)/eps"], **PAC}
CITES_IT = {"id": "cited", "cite": "bare", "show": PAC["show"]}
FITS = {"id": "fits", "assume": [], "definitions": ["consistent-learner"], "show": "h in H and consistent(h)"}


def test_a_bound_with_no_steps_takes_the_definitions_behind_it_into_another_model(spec):
    """Otherwise it would hold of every learner."""
    any_learner = {**BARE, "id": "any", "model": "any-learner", "step": [CITES_IT]}
    table = {**BARE, "id": "table", "model": "lookup-table", "step": [FITS, {**CITES_IT, "uses": ["fits"]}]}
    library = Library([spec(BARE, any_learner, table)])
    bare = library.find("bare")
    known = {bare: check_claims(library, [bare], jobs=1)["bare"]}
    known[library.definition("consistent-learner", MODELS["lookup-table"])] = Result(
        id="", verdict="checked", reason=""
    )
    false, true = (Check(library.find(name), known) for name in ("any", "table"))
    gap = derivation_of(false.claim, false.claim.steps[0], false.ledger).gap
    assert "rests on the definition 'consistent-learner'" in gap.cause
    assert [true.step(step).verdict for step in true.claim.steps] == ["proved", "proved"]


@pytest.mark.parametrize(("model", "verdict"), [("finite", "proved"), ("memoriser", "refuted")])
def test_a_bound_with_no_steps_can_be_cited_by_a_theorem_and_does_not_follow_from_that(spec, model, verdict):
    bare = {**BARE, "model": model, "assume": [*RANGE, f"m >= {'size(H)' if model == 'finite' else 9}/(eps*delta)"]}
    report = pacproofs.verify(spec(bare, {**bare, "id": "citing", "step": [CITES_IT]}), jobs=1)
    assert [claim.verdict for claim in report.claims] == [verdict, verdict]
    assert "citing" not in report["bare"].cites


def test_a_theorem_that_is_cut_short_is_as_proved_as_the_whole():
    """The grader takes it so. A step that gives a reason must go through, but any other might only be tested."""
    theorems = [claim for model in MODELS.values() for claim in LIBRARY.library_theorems(model)]
    cut = [claim for claim in theorems if claim is not LIBRARY.find(claim.id)]
    steps = [(claim, step) for claim in cut for step in claim.steps]
    assert cut and not any(step.table.assumed for _, step in steps)
    assert {cited.claim.table.expect for _, step in steps for cited in step.citations} == {"proved"}
    assert [(c.id, step.id) for c, step in steps if not step.is_reasoned and not step_follows(c, step)] == []
