"""The built-in claims, and the objects that they speak of, against Z3 and brute force."""

import random
from fractions import Fraction
from itertools import combinations, product
from math import ceil, log
from pathlib import Path

import pytest
import z3

import pacproofs
from pacproofs.claims.library import Library
from pacproofs.claims.runner import check_claims
from pacproofs.engine.evaluate.case import Run
from pacproofs.models import MODELS, eliminate, load_model
from pacproofs.models.boolean import Conjunction, Listed, Literal
from pacproofs.models.dnf import fitting_dnfs
from pacproofs.models.dnf.colouring import is_colourable, partitions, zeros

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"


def graphs(n):
    pairs = list(combinations(range(1, n + 1), 2))
    return [
        [edge for edge, kept in zip(pairs, keep, strict=True) if kept] for keep in product((0, 1), repeat=len(pairs))
    ]


def satisfiable(text):
    solver = z3.SimpleSolver()
    solver.from_string(text)
    return solver.check() == z3.sat


def z3_colours(edges, n):
    declared = "".join(f"(declare-const v{v} Int)(assert (<= 1 v{v} 3))" for v in range(1, n + 1))
    return satisfiable(declared + "".join(f"(assert (distinct v{u} v{v}))" for u, v in edges))


def z3_fits(positives, negatives, n, k):
    """The variable t_i_b says that term t rejects the value b at position i."""

    def accepted(x):
        terms = (f"(not (or {' '.join(f't{t}_{i}_{b}' for i, b in enumerate(x))}))" for t in range(k))
        return f"(or {' '.join(terms)})"

    declared = "".join(f"(declare-const t{t}_{i}_{b} Bool)" for t, i, b in product(range(k), range(n), (0, 1)))
    wanted = [*map(accepted, positives), *(f"(not {accepted(x)})" for x in negatives)]
    return satisfiable(declared + "".join(f"(assert {part})" for part in wanted))


@pytest.mark.slow
def test_every_definition_withstands_the_whole_search():
    library = Library()
    results = check_claims(library, library.definitions(library.files, in_full=True)).definitions
    assert {result.verdict for result in results} == {"checked", "tested"}
    assert sum(result.verdict == "checked" for result in results) > len(results) / 2


def test_a_definition_gets_only_a_glance_just_where_it_is_ours_and_about_our_code():
    def learner_is(models):
        report = pacproofs.verify("conjunctions", models=models, jobs=1)
        return next(found.verdict for found in report.definitions if found.id == "elimination")

    swapped = MODELS["conjunctions"].with_learner(lambda points, labels, n: eliminate(points, labels, n))
    assert (learner_is([]), learner_is([swapped])) == ("tested", "checked")


def test_z3_agrees_on_both_sides_of_the_reduction_for_every_graph_of_up_to_five_vertices():
    answers = []
    for n in range(1, 6):
        for edges in graphs(n):
            positives, negatives = [zeros([v], n) for v in range(1, n + 1)], [zeros(edge, n) for edge in edges]
            ours = any(not any({*edge} <= {*A} for edge in edges for A in P) for P in partitions(n, 3))
            assert (
                ours
                == z3_colours(edges, n)
                == z3_fits(positives, negatives, n, 3)
                == any(fitting_dnfs(positives, negatives, n, 3))
            )
            answers.append(ours)
    assert (len(answers), answers.count(False)) == (1099, 67)


def test_the_search_for_a_dnf_agrees_with_z3_on_any_examples():
    rng, answers = random.Random(0), set()
    for _ in range(150):
        labels = {x: rng.randrange(3) for x in product((0, 1), repeat=4)}
        positives, negatives = ([x for x in labels if labels[x] == wanted] for wanted in (1, 0))
        found = list(fitting_dnfs(positives, negatives, 4, 3))
        assert bool(found) == z3_fits(positives, negatives, 4, 3)
        assert all(len(f.terms) <= 3 and all(map(f, positives)) and not any(map(f, negatives)) for f in found)
        answers.add(bool(found))
    assert answers == {True, False}


def test_a_proper_learner_decides_colourability():
    def learner(example, eps):
        drawn = {example() for _ in range(ceil(log(82**3 / 0.001) / eps))}
        return next(fitting_dnfs([x for x, y in drawn if y], [x for x, y in drawn if not y], 4, 3), None)

    pick = random.Random(0).randint
    assert all(is_colourable(edges, 4, learner, pick) == z3_colours(edges, 4) for edges in graphs(4))
    assert not is_colourable([(1, 2)], 4, lambda example, eps: lambda x: True, pick)


@pytest.mark.parametrize(("name", "counts"), [("targets", [4, 16, 246, 15358]), ("hypotheses", [4, 16, 256, 43146])])
def test_three_term_dnf_and_three_cnf_have_their_known_sizes(name, counts):
    model = MODELS["dnf"]
    assert [getattr(Run(model, {"n": n, "k": 3}), name).size() for n in (1, 2, 3, 4)] == counts


def test_each_erratum_is_refuted_by_a_small_witness_and_has_a_correction():
    library = Library()
    errata = [claim for claim in library.built_in() if claim.table.is_erratum]
    assert all(not library.find(claim.table.corrected_by).table.is_erratum for claim in errata)
    report = pacproofs.verify(*(claim.id for claim in errata), jobs=1)
    assert {claim.verdict for claim in report.claims} == {"refuted"}
    assert report["erratum-finite-chain"].witness.values == {"N": 2, "eps": "1/2", "delta": "1/2"}
    assert report["erratum-it-follows"].witness.values == {"N": 2, "eps": "1/2", "delta": "1/2", "m": 2}
    assert report["erratum-no-free-lunch"].witness.values == {"size(X)": 1, "m": 1}
    assert [Fraction(atom.mass) for atom in report["erratum-exact-strip"].witness.atoms] == [1]
    assert report["cnf-is-dnf"].witness.values == {"n": 3, "k": 3}
    assert len(pacproofs.replay(report).witnesses) == len(errata)
    assert pacproofs.replay(report).ok


@pytest.mark.slow
def test_a_concept_class_in_one_file_gets_true_verdicts(run, write, tmp_path):
    model = write((EXAMPLES / "circles.py").read_text(encoding="utf-8"), "circles.py")
    true = (EXAMPLES / "guess.toml").read_text(encoding="utf-8").replace('"rectangles"', '"circles"')
    true = true.replace("1/eps * ln(4/delta)", "ln(1/delta)/eps")
    assert run("verify", "--model", model, write(true)).exit_code == 0
    false = run("verify", "--json", "--model", model, write(true.replace("m >= ln(1/delta)", "m >= 0.9*ln(1/delta)")))
    assert '"verdict": "refuted"' in false.stdout.split('"steps"')[0]
    report = write(false.stdout, "report.json")
    assert run("replay", "--model", model, report).exit_code == 0
    assert "--model FILE" in run("replay", report).stderr
    assert not (tmp_path / "__pycache__").exists()


@pytest.mark.parametrize("name", ["circles", "circles.py", "./circles.py"])
def test_a_spec_file_never_causes_an_import(run, write, spec, tmp_path, monkeypatch, name):
    write("open('imported', 'w')", "circles.py")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    assert "unknown model" in run("verify", spec({"model": name, "show": "1 < 2"})).stderr
    assert not (tmp_path / "imported").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("MODEL = Model(", "MODL = Model(", "defines no MODEL"),
        ("def plane(scene):", "def plane(scene)", "not valid Python"),
        ("pick(0, 4)", "pik(0, 4)", "circles.py, line 5"),
        ("    learn=smallest_disc,\n", "", "give it learn"),
    ],
)
def test_a_faulty_model_file_gets_a_message(run, write, old, new, message):
    model = write((EXAMPLES / "circles.py").read_text(encoding="utf-8").replace(old, new), "circles.py")
    result = run("verify", "--model", model, EXAMPLES / "circles-python.toml")
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_model_loads_from_python_too():
    assert load_model(EXAMPLES / "circles.py").learn([(3, 4), (9, 9)], [1, 0])((0, 5))


@pytest.mark.parametrize("name", ["variables", "signs", "clause"])
def test_a_function_of_a_concept_does_not_depend_on_how_that_was_written(name):
    """The prover puts equals for equals, and concepts that agree everywhere are equal."""
    x1, x2, not_x1, not_x2 = (Literal(index, value) for value in (1, 0) for index in (0, 1))
    never = [Conjunction((x1, not_x1)), Conjunction((x1, x2, not_x2)), Listed(frozenset())]
    first = [x1, Conjunction((x1,)), Listed(frozenset({(1, 0), (1, 1)}))]
    run, function = Run(MODELS["dnf"], {"n": 2, "k": 2}), MODELS["dnf"].concepts.vocabulary[name].evaluate
    assert [len({function(run, g) for g in equal}) for equal in (never, first)] == [1, 1]


def test_the_closing_hint_repeats_the_model(run, write, monkeypatch):
    model = write((EXAMPLES / "circles.py").read_text(encoding="utf-8"), "my circles.py")
    monkeypatch.setattr(Library, "built_in", lambda library: [library.find("pascal")])
    assert f"verify --model '{model}' ID" in " ".join(run("verify", "--model", model).stdout.split())
