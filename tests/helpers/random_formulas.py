"""Random well-sorted formulas in the strict syntax, with every operator, binder and symbol of a model."""

from pacproofs.core.formula.prelude import prelude
from pacproofs.core.logic.numbers import NUMBERS
from pacproofs.core.logic.sorts import BOOL
from pacproofs.engine.statement import read_statement
from pacproofs.models import MODELS
from pacproofs.report import Wording

GIVEN = {
    **dict.fromkeys(("a", "eps", "epsilon", "lambda", "x1", "x_1", "gamma_2", "total", "Gamma"), "real"),
    "j": "int",
    "N": "int",
    "f": "H",
    "g": "H",
    "y": "X",
    "A": "subsets(X)",
    "F": "subsets(H)",
    "T": "samples(j)",
    "Y": "maps(X)",
}
LETS = {"fooled": "any(consistent(u) for u in F)", "risk(u)": "error(u) + a", "half": "a/2", "best": "learned(f)"}
NUMBER, POINTS, CONCEPTS = "real", "set[point]", "set[concept]"
CALLS = {
    f"{name}({', '.join('<real>' for _ in operator.takes)})": operator.gives
    for name, operator in NUMBERS.items()
    if name.isidentifier()
}
# Each hole names the sort that fills it. In a hole marked with @, the loop's variable v may be used.
FORMS = {
    NUMBER: [
        *(f"<real> {sign} <real>" for sign in "++--***//"),
        *("-<real>", "-<real>*<real>", "<real>**<real>", "<real> if <bool> else <real>", "<bool> + <real>"),
        *(call for call, gives in CALLS.items() if gives != BOOL),
        *("max(<real>, <real>, <real>)", "<real>*<bool>"),
        *(f"size(<{sort}>)" for sort in (POINTS, CONCEPTS, "sample", "set[int]")),
        *(
            f"{fold}(<@real> for v in <{over}>{where})"
            for fold in ("sum", "prod", "min", "max")
            for over, where in (("set[int]", ""), ("sample", " if <@bool>"), (CONCEPTS, ""))
        ),
        *("Pr(<bool>)", "E(<real>)", "Pr(<@bool> for v in samples(<real>))", "E(<@real> for v in samples(j))"),
        *("mass(<@bool> for v in X)", "mass(<@bool> for v in X if <@bool>)", "Pr(<@bool> for v in X)"),
        *("integral(<@real> for v in X)", "integral(<@real> for v in X if <@bool>)"),
        *("quantile((<@real> for v in X if <@bool>), <real>)", "Pr(<bool> for S in samples(<real>))"),
        *("<point>[<real>]", "Y(<point>)", "risk(<concept>)", "Pr(<bool>, target=<concept>)"),
        *("error(<concept>, target=<concept>)", "empirical_error(<concept>, sample=<sample>)"),
        *("risk(<concept>, target=<concept>)", "ln(<real>, sample=<sample>)", "E(error(h), target=<concept>)"),
    ],
    "bool": [
        *(f"<real> {sign} <real>" for sign in ("<", "<=", ">", ">=", "==", "!=")),
        *("<real> < <real> <= <real>", "<bool> and <bool>", "<bool> or <bool> or <bool>", "not <bool>"),
        *("implies(<bool>, <bool>)", "<bool> == <bool>", "<bool> != <bool>", "<concept>(<point>)"),
        *(call for call, gives in CALLS.items() if gives == BOOL),
        *(f"<{sort}> {sign} <set[{sort}]>" for sort in ("point", "concept", "int") for sign in ("in", "not in")),
        *("<set[point]> in subsets(<set[point]>)", "<set[point]> != <set[point]>", "<concept> == <concept>"),
        *(
            f"{fold}({body} for v in <{over}>{where})"
            for fold in ("all", "any")
            for body in ("<@bool>", "<@bool>", "True")
            for over, where in ((POINTS, ""), ("set[int]", " if <@bool>"), ("set[set[point]]", ""))
        ),
        *(
            "finite(<set[point]>)",
            "consistent(<concept>, target=<concept>, sample=<sample>)",
            "Y in maps(<set[point]>)",
        ),
    ],
    "int": ["floor(<real>)", "<int> + 1", "<int> - 1", "size(<set[point]>)"],
    "point": ["(<real>, <real>)", "(<real>,)", "<sample>[<real>]", "<point> if <bool> else <point>"],
    "concept": ["learned(<concept>, sample=<sample>)", "<concept> if <bool> else <concept>"],
    "set[int]": ["range(<int>)", "range(<int>, <int>)", "range(<int> + 1)", "{<int>, <int>}", "{<int>}"],
    POINTS: [
        *("{<point>}", "{<point>, <point>}", "union(<set[point]>, <set[point]>)", "{v for v in X if False}"),
        *("{v for v in <sample>}", "{v for v in <set[point]> if <@bool>}", "{<@point> for v in <set[int]>}"),
        "{<@point> for v in <set[concept]> if <@bool>}",
    ],
    CONCEPTS: ["{v for v in <set[concept]> if <@bool>}", "{<concept>}", "{v for v in H if False}"],
    "set[set[point]]": ["subsets(<set[point]>)"],
}
LEAVES = {
    NUMBER: [
        *(name for name, kind in GIVEN.items() if kind in ("real", "int")),
        *("0", "1", "2", "10", "100", "0.5", "1e-12", "2.5e20", "m", "half", "exp(1)"),
    ],
    "bool": ["True", "False", "fooled", "c(y)", "h(y)", "g(y)", "a > 0"],
    "int": ["0", "1", "3", "j", "m"],
    "point": ["y"],
    "concept": ["c", "h", "f", "g", "best"],
    "sample": ["S", "T"],
    "set[int]": ["range(j)"],
    POINTS: ["X", "A"],
    CONCEPTS: ["H", "F"],
    "set[set[point]]": ["subsets(A)"],
}


def scope_of(model, more=()):
    given = GIVEN | dict.fromkeys(more, "real")
    return read_statement(Wording(model=model, given=given, let=LETS, show="True"), MODELS).scope


class Formulas:
    def __init__(self, scope, random):
        self.random = random
        self.forms = {sort: list(forms) for sort, forms in FORMS.items()}
        self.leaves = {sort: list(leaves) for sort, leaves in LEAVES.items()}
        self.leaves[NUMBER] += [name for name in ("e", "n", "k", "d") if name in scope.variables]
        signatures = [(name, symbol.takes, symbol.gives) for name, symbol in scope.symbols.items()]
        for name, let in prelude().items():
            if let.sorts:
                sample = f"{name}({', '.join(LEAVES[str(sort)][-1] for sort in let.sorts)})"
                signatures.append((name, let.sorts, scope.read(sample, None).sort))
        for name, takes, gives in signatures:
            if takes:
                self.forms.setdefault(str(gives), []).append(f"{name}({', '.join(f'<{sort}>' for sort in takes)})")
            else:
                self.leaves.setdefault(str(gives), []).append(name)
        for sort in {*self.forms, *self.leaves} - {NUMBER, "bool"}:
            self.forms["bool"].append(f"<{sort}> == <{sort}>")
            if sort.startswith("set["):
                self.forms["bool"].append(f"all(<@bool> for v in <{sort}>)")
        self.forms[NUMBER].append("<int>")

    def draw(self, sort, depth, bound=()):
        """Raises LookupError if it needs a sort that has no formula here."""
        variables = [name for name, its in bound if its == sort or (its, sort) == ("int", NUMBER)]
        leaves = self.leaves.get(sort, []) + variables * 3
        if (leaves and (depth <= 0 or sort not in self.forms or self.random.random() < 0.15)) or depth < -2:
            return self.random.choice(leaves)
        return self.filled(self.random.choice(self.forms[sort]), depth, bound)

    def filled(self, form, depth, bound=()):
        var = self.random.choice(["i", "z", "edge", "w_1", "e", "x"])
        over = form.partition("for v in ")[2]
        member = "sample" if over.startswith("samples") else "concept" if over.startswith("H") else "point"
        if over.startswith("<set["):
            member = over[len("<set[") : over.index("]>")]
        inner = (*(entry for entry in bound if entry[0] != var), (var, member))
        form = form.replace("for v in", f"for {var} in").replace("{v for", f"{{{var} for")
        first, *pieces = form.replace(" < ", " \0 ").replace(" <= ", " \0= ").split("<")
        for piece in pieces:
            hole, _, rest = piece.partition(">")
            first += f"({self.draw(hole.lstrip('@'), depth - 1, inner if hole[0] == '@' else bound)}){rest}"
        return first.replace("\0", "<")
