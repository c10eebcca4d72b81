"""A certificate is input. However it is forged, it proves nothing false, runs no code and does not hang."""

import copy
import json
import random
import sys
from contextlib import suppress
from dataclasses import replace

import pytest

import pacproofs
from pacproofs.claims import certificates
from pacproofs.claims.check import Check
from pacproofs.claims.claim import read_claim
from pacproofs.claims.library import Library
from pacproofs.core.certificate import calls
from pacproofs.core.certificate.terms import TermTable
from pacproofs.core.kernel import replaying
from pacproofs.core.kernel.solver import Solver
from pacproofs.engine.decide.certificate import Certificate, replay
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Judge, Status
from pacproofs.engine.evaluate.witness import read_case, replay_witness, store_case
from pacproofs.engine.search.examine import find_counterexample
from pacproofs.engine.statement import read_statement
from pacproofs.errors import InputError, Refused
from pacproofs.models import MODELS, draw
from pacproofs.report import Result, StoredCase, Wording

LIBRARY = Library()
# A step of a built-in proof, and a change of its formula that makes it false.
FALSE_STEPS = [
    ("finite-lemma", "2", "1 - eps", "eps/2"),
    ("rectangles", "5", "eps/4", "eps/2"),
    ("rectangles", "9", "4*", "1/40*"),
    ("rectangles", "10", "<= delta", "<= delta/2"),
    ("rectangles", "3", "<= eps/4", "< eps/8"),
    ("geometric-sum", "1", "==", "<"),
]
JUNK = [
    None,
    True,
    -1,
    10**30,
    0.5,
    "",
    "1/0",
    "__import__('os')",
    [],
    {},
    [[]],
    {"binder": "sum"},
    ["False"],
    "9" * 5000,
]


def checked_up_to(claim, step_id):
    """A check that has been through the steps before this one, and takes all that the claim names as proved."""
    known = {part: Result(id=part.id, verdict="proved", reason="") for part in claim.support}
    check = Check(claim, known, stored=certificates.certificates_for(claim))
    for step in claim.steps:
        if step.id == step_id:
            return check, step
        assert check.step(step).verdict == "proved"
    return check, None


def replayed(check, step, entry, solver=Solver.Z3):
    """A forger can work out every digest, so they are made to fit."""
    statement, grounds = (step or check.claim).statement, check._grounds(step)
    stored = certificates.CertificateFile({"it": {**entry, "key": grounds.start(statement)[0]}}).get("it")
    return stored and replay(stored, statement, grounds, check.ledger, [solver])


@pytest.fixture(autouse=True)
def forger(monkeypatch):
    """The digest of an assumption is taken to fit. A question that must fail gets only the first of its efforts."""

    class AnyDigest(str):
        def __eq__(self, other):
            return True

    include = TermTable.include
    monkeypatch.setattr(TermTable, "include", lambda self, statement: AnyDigest(include(self, statement)))
    monkeypatch.setattr(replaying, "EFFORTS", {solver: each[:1] for solver, each in replaying.EFFORTS.items()})


@pytest.fixture
def no_code_is_run():
    """An audit hook cannot be removed, so it is turned off."""
    seen, events = [], {"os.system", "os.exec", "socket.connect", "pickle.find_class"}

    def hook(event, arguments):
        is_from_text = event == "compile" and "__import__" in str(arguments[0])[:200]
        if events and (event in events or is_from_text):
            seen.append(event)

    sys.addaudithook(hook)
    yield
    events.clear()
    assert seen == []


def places(data):
    """Each list or table in the data, with each of its keys."""
    keys = range(len(data)) if isinstance(data, list) else data if isinstance(data, dict) else ()
    for key in keys:
        yield data, key
        yield from places(data[key])


def forged(entry, donors, rng):
    """The entry with a few of its parts changed, dropped, repeated, or taken from another certificate."""
    entry = copy.deepcopy(entry)
    for _ in range(rng.choice([1, 1, 2, 4])):
        holder, key = rng.choice(list(places(entry)))
        donor, donor_key = rng.choice(list(places(rng.choice(donors))))
        move = rng.randrange(6)
        if move == 0:
            holder[key] = copy.deepcopy(rng.choice(JUNK))
        elif move == 1 and len(holder) > 1:
            del holder[key]
        elif move == 2 and isinstance(holder, list):
            holder.insert(key, copy.deepcopy(holder[key]))
        elif type(holder[key]) is int:
            holder[key] += rng.choice([-2, -1, 1, 2])
        else:
            holder[key] = copy.deepcopy(donor[donor_key])
    return entry


def entries_of(*names):
    files = (certificates.certificates_for(LIBRARY.find(name)).entries for name in names)
    return [entry for file in files for entry in file.values()]


def with_a_false_step(name, step_id, old, new):
    claim = LIBRARY.find(name)
    tables = [step.table for step in claim.steps]
    steps = [s.model_copy(update={"show": s.show.replace(old, new)}) if s.id == step_id else s for s in tables]
    lets = claim.steps[0].statement.wording.let
    table = claim.table.model_copy(update={"step": steps, "proof": None, "let": lets})
    return read_claim(table, claim.place, LIBRARY.sources(claim.place))


@pytest.mark.parametrize("rounds", [40, pytest.param(600, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("name", "step_id", "old", "new"), FALSE_STEPS)
def test_no_forgery_proves_a_false_step(no_code_is_run, name, step_id, old, new, rounds):
    original = certificates.certificates_for(LIBRARY.find(name)).entries[f"{name}/{step_id}"]
    assert replayed(*checked_up_to(LIBRARY.find(name), step_id), original).theorem

    check, step = checked_up_to(with_a_false_step(name, step_id, old, new), step_id)
    assert find_counterexample(step.statement)
    rng, donors = random.Random(rounds), entries_of(name, "sauer", "no-free-lunch", "decision-lists-size")
    for entry in [original, *(forged(original, donors, rng) for _ in range(rounds))]:
        outcome = replayed(check, step, entry)
        assert outcome is None or outcome.theorem is None, json.dumps(entry)


@pytest.mark.parametrize("name", ["sauer", "no-free-lunch", "decision-lists-size", "hoeffding", "boxes"])
def test_a_forged_proof_of_any_rule_fails_or_proves_what_was_asked(no_code_is_run, name):
    claim, rng, outcomes = LIBRARY.find(name), random.Random(1), set()
    donors = entries_of(name, "sauer")
    for step in claim.steps[:6]:
        check, _ = checked_up_to(claim, step.id)
        original = certificates.certificates_for(claim).entries[f"{name}/{step.id}"]
        for _ in range(12):
            outcome = replayed(check, step, forged(original, donors, rng))
            assert outcome is None or outcome.theorem.statement.covers(step.statement.sequent)
            outcomes.add(outcome is None)
    assert True in outcomes


def test_the_forgeries_would_catch_a_replay_that_believed_its_questions(monkeypatch):
    kernel = sys.modules["pacproofs.core.kernel.theorem"]
    original = certificates.certificates_for(LIBRARY.find("rectangles")).entries["rectangles/10"]
    check, step = checked_up_to(with_a_false_step(*FALSE_STEPS[3]), "10")
    _, terms = check._grounds(step).start(step.statement)
    sequent = step.statement.sequent
    entry = {
        **original,
        "calls": [["follows", [*map(terms.write, sequent.premises)], terms.write(sequent.show), [], ""]],
    }
    assert replayed(check, step, entry) is None
    assert replayed(check, step, entry, Solver.CVC5) is None
    believed = lambda goal, used, how, solver: kernel._theorem(goal, kernel.Application(kernel.follows, (), ()))  # noqa: E731
    monkeypatch.setattr(calls, "ask_again", believed)
    assert replayed(check, step, entry).theorem


@pytest.mark.parametrize("name", ["the step '8'", "the step '10'", "rectangles", "finite", "H is finite"])
def test_a_proof_may_not_assume_itself_or_what_comes_later_or_what_it_does_not_name(name):
    check, step = checked_up_to(LIBRARY.find("rectangles"), "8")
    with pytest.raises(Refused, match="may not use"):
        check._grounds(step).assumption_called(name)


@pytest.mark.parametrize("name", ["finite-log10", "erratum-finite-chain", "erratum-exact-strip", "cnf-is-dnf"])
def test_a_forged_witness_refutes_only_if_it_is_a_counterexample(no_code_is_run, name):
    claim, rng = LIBRARY.find(name), random.Random(2)
    original = certificates.certificates_for(claim).entries[name]
    true_claim = LIBRARY.find(claim.table.corrected_by)
    donors = [entry for entry in entries_of(name, "finite-log10", "rectangles") if "calls" not in entry]
    for entry in [original, *(forged(original, donors, rng) for _ in range(60))]:
        if outcome := replayed(Check(claim, {}), None, entry):
            assert replay_witness(claim.statement, outcome.witness).status == Status.FAILS
        assert replayed(Check(replace(true_claim, steps=()), {}), None, entry) is None


def stored_worlds(model, statement):
    """A few small worlds of the model, as a certificate would store them."""
    rng = random.Random(3)
    sizes = {name: min(size, 2) for name, size in model.sizes.items()}
    values = {**dict.fromkeys(statement.numbers, 1), **sizes}
    cases = (Case(values, draw.draw_world(model, rng.randint, sizes, ())) for _ in range(6))
    return [store_case(statement, case).model_dump(mode="json") for case in cases]


AS_TERMS = "variables(g) == variables(c) and signs(g) == signs(c)"
ALIKE = {
    "rectangles": "all(wall(g, s) == wall(c, s) for s in sides)",
    "conjunctions": AS_TERMS,
    "decision-lists": f"{AS_TERMS} and all(place(g, T) == place(c, T) for T in terms(k))",
    "dnf": f"{AS_TERMS} and clause(g) == clause(c)",
    "lookup-table": AS_TERMS,
}


@pytest.mark.parametrize("name", ALIKE)
def test_a_models_functions_do_not_depend_on_how_a_forged_target_is_spelt(name):
    """Proofs put equals for equals, so a world in which that failed could refute a theorem."""
    wording = Wording(model=name, given={"g": "H"}, show=f"implies(g == c, {ALIKE[name]})")
    judge, rng, let_in = Judge(read_statement(wording, MODELS)), random.Random(4), 0
    worlds = stored_worlds(MODELS[name], judge.statement)
    for _ in range(400):
        world = rng.choice(worlds)
        parts = forged({"target": world["target"]}, [{"target": other["target"]} for other in worlds], rng)
        for label in (0, 1):
            atoms = [{**world["atoms"][0], "label": label, "mass": "1"}]
            with suppress(InputError):
                case = read_case(judge.statement, StoredCase(**{**world, **parts, "atoms": atoms}))
                status = judge.judge(case, 20_000).status
                assert status != Status.FAILS, parts
                let_in += status == Status.HOLDS
    assert let_in >= 20


def literal(index, value):
    return {"index": index, "value": value}


def at(point, label):
    return [{"point": point, "label": label, "mass": "1"}]


SINGLETONS = [{"positives": []}, *({"positives": [[i]]} for i in range(130))]
ODD_WITNESSES = {
    "a repeated literal": (
        {"model": "conjunctions", "show": "implies(c in terms(n), c == term(variables(c), signs(c)))"},
        {"values": {"n": 2}, "target": {"literals": [literal(0, 1)] * 2}, "atoms": at([1, 1], 1)},
    ),
    "a literal that is no bit": (
        {"model": "conjunctions", "show": "implies(size(variables(c)) == 1 and n >= 2, any(c(x) for x in X))"},
        {"values": {"n": 2}, "target": {"literals": [literal(0, 7)]}, "atoms": at([1, 1], 0)},
    ),
    "another empty box": (
        {"model": "rectangles", "given": {"g": "H", "s": "sides"}, "show": "g != c or wall(g, s) == wall(c, s)"},
        {"values": {}, "target": {"low": [5, 5], "high": [0, 0]}, "atoms": at([0, 0], 0)},
    ),
    "a huge corner": (
        {"model": "rectangles", "show": "error(c) == 0"},
        {"values": {}, "target": {"low": [0, 0], "high": ["1e999999999", 1]}, "atoms": at([0, 0], 1)},
    ),
    "a dimension that is slow to find": (
        {"model": "vc", "show": "error(c) == 0"},
        {"values": {"d": 5}, "target": {"positives": []}, "atoms": at([0], 0), "extra": SINGLETONS},
    ),
    "a family with no sizes": (
        {"model": "conjunctions", "show": "1 < 2"},
        {"values": {}, "family": "any"},
    ),
}  # fmt: skip


@pytest.mark.parametrize("kind", ODD_WITNESSES)
def test_an_odd_witness_does_not_refute_a_true_claim(spec, kind):
    claim, witness = ODD_WITNESSES[kind]
    path = spec(claim)
    assert replayed(Check(Library([path]).find("own", path), {}), None, {"witness": witness}) is None


X = ["var", "x", "real", 0, False]


def doubled(times, first):
    """A short text for a term that has 2**times nodes. The terms before it have the numbers below `first`."""
    term = X
    for level in range(times):
        term = ["+", term, first + level]
    return term


def nested(wrap, depth, term):
    for _ in range(depth):
        term = wrap(term)
    return term


def hostile_calls(first):
    """Each is short, and would take for ever if it were believed."""
    tangent, letter = ["fact", "1 + x <= exp(x)"], ["var", "a", "real", 0, False]
    in_a_sum = ["for", "sum", ["range", "0", "9"], nested(lambda t: ["abs", t], 60, ["bound", 0, "int"])]
    quantified = nested(lambda t: ["not", ["for", "all", ["every", "int"], t]], 60, ["<", ["bound", 0, "int"], X])
    return {
        "shared term": [["follows", [], ["<", doubled(200, first), "0"], [], ""]],
        "repeated substitution": [
            tangent,
            *(["instantiate", n, [[letter, ["*", letter, letter]]]] for n in range(200)),
        ],
        "tower": [["enclose", nested(lambda t: ["**", "9", t], 9, "9")]],
        "huge factorial": [["follows", [], ["<", ["factorial", "9" * 30], "0"], [], ""]],
        "unfolding": [["follows", [], ["<", in_a_sum, "0"], [], ""]],
        "quantifiers": [["follows", [], quantified, [], ""]],
        "depth": [["enclose", nested(lambda t: ["neg", t], 900, "1")]],
        "many calls": [tangent] * (calls.MOST_CALLS + 1),
        "circle": [["cut", 0, 0]],
    }


@pytest.mark.parametrize("kind", hostile_calls(0))
def test_a_certificate_that_would_hang_only_means_a_search(spec, kind):
    path = spec({"given": {"y": "real"}, "show": "y*y > 0"})
    claim = Library([path]).find("own", path)
    key, terms = Check(claim, {})._grounds(None).start(claim.statement)
    entry = {"key": key, "calls": hostile_calls(len(terms.terms))[kind]}
    certificates.beside(path).write_text(json.dumps({"format": 1, "certificates": {"own": entry}}))
    assert Certificate.model_validate(certificates.certificates_for(claim).entries["own"]).key == key
    assert pacproofs.verify(path)["own"].verdict == "refuted"
