"""Models stand behind an interface: who may import a class, and that each keeps what it declares."""

import ast
from dataclasses import dataclass
from fractions import Fraction
from graphlib import TopologicalSorter
from itertools import product
from pathlib import Path
from random import Random

import pytest

import pacproofs
from pacproofs.calculator.failure import from_case
from pacproofs.core.exact.powers import PowerSum
from pacproofs.engine.classes.model import read_class
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.engine.evaluate.shatter import labellings
from pacproofs.errors import Undefined
from pacproofs.models import MODELS, Collection, Distribution, Model, World, registry
from pacproofs.report import ClassWording

PACKAGE = Path(pacproofs.__file__).parent
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}
INSIDE = {name for name in MODULES if name.split(".")[1:2] == ["models"]}
OUTSIDE = sorted(MODULES.keys() - INSIDE)
FOLDERS = {path.parent.name for path in (PACKAGE / "models").glob("*/__init__.py")}
INTERVALS = read_class(ClassWording(id="intervals", dimension=1, parameters=["a", "b"], holds="a <= x[0] <= b"))
WITH_ONE_CLASS = [model for model in (*MODELS.values(), INTERVALS) if model.has_one_class]


def nodes(module):
    return ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8")))


def imports(module):
    """Wherever they stand: in a function, or under TYPE_CHECKING."""
    for node in nodes(module):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                yield name if (name := f"{node.module}.{alias.name}") in MODULES else node.module


def test_the_registry_names_every_folder():
    assert sorted(registry.FOLDERS) == sorted(FOLDERS)


def test_only_the_registry_the_public_names_and_other_classes_import_a_class():
    of_classes = {name for name in INSIDE if FOLDERS.intersection(name.split(".")[2:3])}
    others = MODULES.keys() - of_classes - {"pacproofs.models"}
    assert "pacproofs.models.boxes.concepts" in of_classes
    assert [(module, name) for module in others for name in imports(module) if name in of_classes] == []


def test_the_models_have_no_circle_of_imports():
    graph = {module: INSIDE.intersection(imports(module)) for module in INSIDE}
    assert set(TopologicalSorter(graph).static_order()) == INSIDE  # which raises CycleError


def test_nothing_outside_compares_a_model_with_a_built_in_name():
    def is_about_a_model(node):
        return "model" in ast.unparse(node).lower() and not MODELS.keys().isdisjoint(
            part.value for part in ast.walk(node) if isinstance(part, ast.Constant)
        )

    tests = (
        (module, node) for module in OUTSIDE for node in nodes(module) if isinstance(node, ast.Compare | ast.Match)
    )
    assert [f"{module}: {ast.unparse(node)}" for module, node in tests if is_about_a_model(node)] == []


def some_points(model, sizes, seed):
    random = Random(seed)
    return list(dict.fromkeys(model.domain.draw_point(random.randint, sizes) for _ in range(5)))


def labels_by(members, points):
    return {tuple(int(g(x)) for x in points) for g in members}


def fitted_labels(fit, run, points):
    """The labellings for which the fit returns a concept that has them."""
    fitted = set()
    for labels in product((0, 1), repeat=len(points)):
        try:
            fitted |= {labels} & labels_by([fit(run, dict(zip(points, labels, strict=True)))], points)
        except Undefined:
            continue
    return fitted


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("model", WITH_ONE_CLASS, ids=lambda model: model.name)
def test_a_fit_finds_a_target_just_when_the_listing_has_one(model, seed):
    sizes = {name: 1 + seed % 2 if name == "k" else size for name, size in model.sizes.items()}
    points = some_points(model, sizes, seed)
    run = Run.of(model, Case(sizes, World(None, Distribution.uniform(points))), fuel=10**7)
    listed = labels_by(run.targets, points)
    assert fitted_labels(model.concepts.fit or model.concepts.fit_by_search, run, points) == listed
    of_targets = Model.of(model.name, model.concepts.of_targets, model.learner)
    assert set(labellings(of_targets, sizes, points)) == listed


@pytest.mark.parametrize("model", WITH_ONE_CLASS, ids=lambda model: model.name)
def test_a_class_that_says_so_is_closed_under_intersection(model):
    sizes = {name: 1 if name == "k" else size for name, size in model.sizes.items()}
    closed = []
    for seed in range(6):
        rows = set(labellings(model, sizes, some_points(model, sizes, seed)))
        closed.append(all(tuple(map(min, a, b)) in rows for a, b in product(rows, rows)))
    assert all(closed) == (model.concepts.is_intersection_closed or model is INTERVALS)


@dataclass(frozen=True)
class Ray:
    end: int

    def __call__(self, x):
        return x[0] <= self.end


@dataclass(frozen=True)
class RarePoint:
    """A user's family, which has the methods and inherits nothing."""

    name = "rare-point"
    p: Fraction

    @classmethod
    def members(cls, sizes, threshold, above, sharp):
        return [RarePoint(above(threshold))]

    def fits(self, sizes):
        return 0 < self.p < 1

    def atoms(self, sizes):
        return 21  # too many for a witness to write out

    def world(self, sizes):
        return World(Ray(0), Distribution.of([((0,), self.p), *(((i,), (1 - self.p) / 20) for i in range(1, 21))]))

    def failure(self, sizes, fails):
        return PowerSum.of([(fails(self.p), 1 - self.p)])

    def describe(self, sizes):
        return "one rare positive"


def rays(**more):
    return Model(
        name="rays",
        concept=Ray,
        points=lambda scene: Collection(lambda: scene.world.distribution.points, None, lambda x: True, False),
        hypotheses=lambda scene: Collection(lambda: [Ray(-1), Ray(0)], None, lambda g: isinstance(g, Ray), False),
        learn=lambda points, labels: Ray(max((x[0] for x, y in zip(points, labels, strict=True) if y), default=-9)),
        draw_point=lambda pick, sizes: (pick(0, 3),),
        draw_target=lambda pick, sizes: Ray(-1),  # so that only the family has a positive
        **more,
    )


def test_a_users_fast_method_serves_past_the_limit_on_atoms():
    member, values = RarePoint(Fraction(1, 2)), {"eps": Fraction(1, 10), "delta": Fraction(1, 100)}
    case = Case({}, member.world({}))
    with pytest.raises(pacproofs.InputError, match="21 atoms"):
        from_case(rays(), case, values)
    assert from_case(rays(failure=lambda scene, fails: member.failure({}, fails), monotone=True), case, values).m == 7


def test_a_users_family_refutes_a_claim_and_its_witness_replays(spec):
    model = rays(families=[RarePoint], closed_forms=True)
    claim = {"model": "rays", "given": {"eps": "real"}, "assume": ["0 < eps < 1"]}
    path = spec(claim | {"show": "Pr(error(h) > eps) <= (1 - eps)**(m + 1)"})
    report = pacproofs.verify(path, models=[model])
    [result] = report.claims
    assert (result.verdict, result.witness.family) == ("refuted", "rare-point")
    assert pacproofs.replay(report, models=[model]).ok
