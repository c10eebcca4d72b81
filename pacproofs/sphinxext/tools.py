"""The directives for what the reader can work. Without `pacproofs_live`, each shows only what needs no checker."""

from typing import ClassVar

from docutils import nodes
from docutils.parsers.rst import directives

from pacproofs.calculator.values import read_values
from pacproofs.core.formula.resolve import Scope
from pacproofs.errors import InputError, suggest
from pacproofs.render.cards.elements import box, folded, formula, line
from pacproofs.render.live import calculator, checker, exercises, rectangles, steppers
from pacproofs.sphinxext.base import Directive, reliable
from pacproofs.sphinxext.directives import ANY_NUMBER, read_pairs
from pacproofs.sphinxext.results import project
from pacproofs.sphinxext.sources import editable


class _Tool(Directive):
    def shown(self, form: nodes.Element) -> list[nodes.Node]:
        """The whole form on a live site, and otherwise only its first output."""
        return [form] if self.config.pacproofs_live else [box("tool", *form.children[1:])]


class TryDirective(_Tool):
    """A text box for a spec file, with examples. Its text is kept in the page's address."""

    def build(self) -> list[nodes.Node]:
        if not self.config.pacproofs_live:
            raise InputError("pac-try needs the checker", "add pacproofs_live = True to conf.py", code="bad-option")
        return [checker.editor(checker.examples()[0], is_page=True)]


class CalculatorDirective(_Tool):
    """For the theorems named, or all, and starting from any values given: `finite H=1000`."""

    optional_arguments = ANY_NUMBER
    option_spec: ClassVar = {"first": directives.unchanged_required}

    def build(self) -> list[nodes.Node]:
        notes = project(self.env)
        library = notes.library
        names = [word for word in self.arguments if "=" not in word]
        start = read_values(read_pairs([word for word in self.arguments if word not in names]))
        first = [self.options["first"]] if "first" in self.options else []
        claims = [library.find(name) for name in (*first, *names)]
        for claim in claims:
            if not calculator.is_theorem(claim):
                raise InputError(
                    f"the claim '{claim.id}' names no m that is enough for eps and delta",
                    "name one that does",
                    code="not-a-bound",
                )
        if not names:
            claims += [claim for claim in notes.listed if calculator.is_theorem(claim) and not claim.table.is_erratum]
        claims = list(dict.fromkeys(claims))
        known = {name for claim in claims for name in claim.statement.numbers} - {"m"}
        if unknown := start.keys() - known:
            name = min(unknown)
            raise InputError(f"there is no value called '{name}'", suggest(name, known), code="unknown-name")
        spec = editable(library, [claim for claim in claims if not claim.is_built_in], as_it_is=True)
        if not claims or spec is None:
            raise InputError(
                "the page can run only theorems about built-in models or a [[class]]", "name one", code="needs-python"
            )
        used = [*claims, *(other for claim in claims for other in library.sharper(claim))]
        verdicts = {claim.id: reliable(self.env, claim).verdict for claim in used}
        typed = {name: str(value) if value.denominator == 1 else str(float(value)) for name, value in start.items()}
        return self.shown(calculator.calculator(claims, typed, verdicts, spec))


class RectanglesDirective(_Tool):
    def build(self) -> list[nodes.Node]:
        return self.shown(rectangles.playground())


class StepperDirective(_Tool):
    """The argument names the learner, and each line of the content is an example."""

    required_arguments = 1
    has_content = True
    option_spec: ClassVar = {"k": directives.positive_int}

    def build(self) -> list[nodes.Node]:
        if (learner := self.arguments[0]) not in steppers.LEARNERS:
            raise InputError(
                f"no learner is called '{learner}'", suggest(learner, steppers.LEARNERS), code="unknown-name"
            )
        return self.shown(steppers.stepper(learner, "\n".join(self.content), self.options.get("k", 1)))


class ExerciseDirective(Directive):
    """The content is the question. Its own solution must be marked right."""

    has_content = True
    option_spec: ClassVar = dict.fromkeys(("solution", "why", "given", "assume", "show"), directives.unchanged_required)

    def build(self) -> list[nodes.Node]:
        if "solution" not in self.options:
            raise InputError("the exercise has no solution", "add the option :solution:", code="missing-key")
        solution, given = self.options["solution"], read_pairs(self.options.get("given", "").split())
        premises = [self.options["assume"]] if "assume" in self.options else []
        question = {"given": given, "assume": premises, "show": self.options.get("show", f"answer == ({solution})")}
        exercises.check_solution(question, solution)
        why, _ = self.parse_inline(self.options.get("why", ""), lineno=self.lineno)
        worked = folded("Solution", line(formula(solution, Scope({})), ". ", *why), kind="screen")
        entry = [exercises.answer_form(question, list(given))] if self.config.pacproofs_live else []
        return [box("exercise", *self.parse_content_to_nodes(), *entry, worked)]
