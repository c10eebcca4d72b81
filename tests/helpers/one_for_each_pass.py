"""For each pass of the search, a false claim that no other pass refutes. A pass with no such claim should go."""

from dataclasses import dataclass

from hypothesis import strategies as st

from pacproofs import strategies
from pacproofs.engine.classes.model import read_class
from pacproofs.engine.search.effort import FULL, PROOF_CHECK, SearchEffort
from pacproofs.engine.search.examine import examine
from pacproofs.engine.statement import read_statement
from pacproofs.models import MODELS, Collection, Model, memorise, tightest_box
from pacproofs.models.loading import running
from pacproofs.models.scene import Listed
from pacproofs.report import ClassWording, Wording


@dataclass(frozen=True)
class FalseClaim:
    model: Model | None
    given: dict
    assume: list
    show: str
    effort: SearchEffort = FULL

    def examined(self):
        name = self.model.name if self.model else None
        wording = Wording(model=name, given=self.given, assume=self.assume, show=self.show)
        statement = read_statement(wording, {name: self.model} if self.model else {})
        with running(self.model):
            return examine(statement, self.effort)


def sample_bound(model, bound):
    assume = ["0 < eps < 1", "0 < delta < 1", f"m >= {bound}"]
    return FalseClaim(model, {"eps": "real", "delta": "real"}, assume, "Pr(error(h) > eps) <= delta")


def too_few(model, m):
    return FalseClaim(model, {}, [f"m >= {m}"], "Pr(error(h) > 0.1) <= 0.05")


def short_sighted(points, labels):
    return tightest_box(points, [label and x[0] < 500 for x, label in zip(points, labels, strict=True)])


RECTANGLES = MODELS["rectangles"]
BETWEEN = "any(c(y) and y[0] <= x[0] for y in S) and any(c(y) and x[0] <= y[0] for y in S)"
INTERVALS = read_class(
    ClassWording(id="own", dimension=1, parameters=["a", "b"], holds="a <= x[0] <= b", learner=BETWEEN)
)
RAYS = read_class(
    ClassWording(
        id="own", dimension=1, parameters=["a"], holds="x[0] <= a", learner="any(c(y) and x[0] <= y[0] for y in S)"
    )
)
MEAN = "integral(Y(x) - 6 for x in X)"
SUBSETS = Model(  # all those of 200 points, which is more than a world can hold if the learner is run on it
    name="own",
    concept=Listed,
    points=lambda scene: Collection(lambda: [(i,) for i in range(200)]),
    hypotheses=lambda scene: Collection(list, contains=lambda g: True, complete=False),
    learn=memorise,
    draw_point=lambda pick, sizes: (pick(0, 199),),
    draw_target=lambda pick, sizes: Listed(frozenset((i,) for i in range(pick(0, 200)))),
    infinite=["H"],
    shatters=lambda sizes: 200,
)
WIDE = st.lists(st.tuples(st.sampled_from([0, 1000]), st.integers(0, 3)), min_size=1, max_size=3)
SHORT_SIGHTED = RECTANGLES.with_learner(short_sighted)
LEAVES_OUT = "any(not g({}) and g({}) and g({}) and g({}) for g in H)"
SHATTERED = " and ".join(LEAVES_OUT.format(*("pqrs" * 2)[i : i + 4]) for i in range(4))
ON_A_PARABOLA = "mass(x[1] == x[0]**2 for x in X) == 1 and mass(x[0] > 1 for x in X) * mass(x[0] < -1 for x in X) > 0"
XY = {"x": "real", "y": "real"}

FALSE_CLAIMS = {
    "enumeration": FalseClaim(None, {"k": "int"}, ["0 <= k <= 300"], "all(k != 173*j for j in range(1, 3))"),
    "hard families": too_few(RECTANGLES, 74),
    "long samples": FalseClaim(
        MODELS["any-distribution"],
        {"Y": "maps(X)", "gamma": "real"},
        ["all(6 <= Y(x) <= 7 for x in X)", "0 < gamma <= 1"],
        f"Pr(sum(Y(x) - 6 for x in S) >= (1 + gamma)*m*{MEAN}) <= 100*exp(-gamma**2*m*{MEAN}/2.2)",
    ),
    "small cases": FalseClaim(None, XY, ["12 < x < 13", "x < y < 2*x"], "abs(y - 3*x/2) > 1"),
    "simplest numbers": FalseClaim(None, {"m": "int", "k": "int"}, ["0 <= k <= m"], "binomial(m, k) <= k**m"),
    "small cases again": FalseClaim(
        MODELS["conjunctions"], {}, ["n == 7"], "any(error(g) > 1 for g in H)", PROOF_CHECK
    ),
    "functions": FalseClaim(
        None, {"a": "maps(range(2))"}, ["all(-7 <= a(i) <= 9 for i in range(2))"], "a(0) - a(1) <= 15"
    ),
    "small sets": FalseClaim(MODELS["finite"], {}, [], "vc(H) >= log2(size(H))/9"),
    "own strategies": sample_bound(
        SHORT_SIGHTED.with_strategy(strategies.worlds(SHORT_SIGHTED, geometry=WIDE)), "4/eps*ln(4/delta)"
    ),
    "Hypothesis": FalseClaim(RECTANGLES, {}, [], f"not ({ON_A_PARABOLA})"),
    "general worlds": FalseClaim(RECTANGLES, dict.fromkeys("pqrs", "X"), [], f"not ({SHATTERED})"),
    "other numbers": sample_bound(INTERVALS, "200/eps"),
    "finer worlds": too_few(INTERVALS, 44),
    "equal atoms": FalseClaim(RAYS, {}, ["m >= 5"], "E(error(h)) <= 1/(m + 1.7)"),
    "bounding families": too_few(SUBSETS, 200),
    "climbing": FalseClaim(None, XY, ["0 < x", "0 < y"], "x/(x**2 + 1369) * y/(y**2 + 3721) <= 1/9100"),
    "extremes": sample_bound(MODELS["vc"], "100*(d + ln(1/delta))/eps"),
    "large worlds": FalseClaim(
        MODELS["finite"],
        {"eps": "real"},
        ["0 < eps <= 0.01", "size(H) >= 10**6", "m >= ln(size(H))/eps/4"],
        "Pr(any(consistent(g) and error(g) > eps and error(g)**2 > 3*eps**2 for g in H)) <= 0.5",
    ),
}
