"""Cutting a proof down to what it needs, so that it can be stored and replayed.

The search offers Z3 many theorems for each question, and asks a question of its own for each side condition. Here
each question keeps only what it needs, and takes in those beneath it for as long as it stays easy. Nothing here is
trusted: the kernel makes the new proof, as it made the old one.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial, reduce
from itertools import product

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.replaying import EFFORTS, ask_again, how_asked, only, variants
from pacproofs.core.kernel.solver import Method, Plan, Solver
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.terms import Term, Var
from pacproofs.engine.cores import Question, core
from pacproofs.errors import CutShort, Refused

# Limits on a question, in Z3's own units of work. A replay allows far more, so another version of Z3 succeeds too.
EASY = 10_000
EFFORTS_IN_TURN = (EASY, 60_000, 600_000)
MANY_AT_ONCE = 8  # theorems to do without, where a question has far more

Generalised = frozenset[Var]  # the variables that are generalised further on, which makes premises part of an `all`


def prune(theorem: Theorem, solvers: Sequence[Solver]) -> Theorem | None:
    """Return a short proof of the statement, whose every question each of the solvers confirms, if one is found.

    If none is found and the clock stopped a solver on the way, that shows nothing, and CutShort is raised.
    """
    # The other solvers are slow, and mostly confirm what suits Z3. Only if they do not are they asked along the way.
    pruned = Pruner([]).proof(theorem)
    others = [solver for solver in solvers if solver != Solver.Z3]
    with suppress(CutShort):
        if pruned is None or all(_is_confirmed(part, others, rounds=2) for part in questions(pruned)):
            return pruned
    return Pruner(others).proof(theorem)


def _is_confirmed(answer: Theorem, solvers: Sequence[Solver], rounds: int) -> bool:
    """Whether each solver confirms the answer, in the first rounds of what a replay would do."""
    ask = partial(ask_again, answer.statement, answer.by.uses, how_asked(answer))
    return all(isinstance(ask(solver, EFFORTS[solver][:rounds]), Theorem) for solver in solvers)


@lru_cache(maxsize=1 << 12)
def questions(theorem: Theorem) -> frozenset[Theorem]:
    """The theorems in its proof that a solver was asked for."""
    own = [theorem] if theorem.by.rule is kernel.follows else []
    return frozenset(own).union(*map(questions, theorem.by.uses))


class Pruner:
    """It serves one proof."""

    def __init__(self, others: Sequence[Solver]) -> None:
        self.others = others  # the solvers besides Z3 that must confirm each question
        self.done: dict[object, Theorem] = {}
        self.unconfirmed: set[Theorem] = set()  # each is kept for now, since the question above may take it in
        self.stopped: CutShort | None = None  # what last stopped a solver, after which another way was tried

    def proof(self, theorem: Theorem) -> Theorem | None:
        pruned = self.whole(theorem, frozenset())
        if self.unconfirmed.isdisjoint(questions(pruned)):
            return pruned
        if self.stopped:
            raise self.stopped
        return None

    def whole(self, theorem: Theorem, generalised: Generalised) -> Theorem:
        """Prune the proof, and make one question of it if it still has several."""
        pruned = self.pruned(theorem, generalised)
        is_short = len(questions(pruned)) <= 1 and not self.unconfirmed.intersection(questions(pruned))
        if is_short or pruned.by.rule is kernel.follows:
            return pruned
        return self.merged(Question(pruned.statement, (pruned,)), generalised, kernel.AT_ONCE) or pruned

    def pruned(self, theorem: Theorem, generalised: Generalised) -> Theorem:
        """Return a theorem that may lack some of the premises, though none about the generalised variables."""
        generalised &= theorem.statement.free
        key = (theorem.statement, theorem.rests_on, generalised)
        if key not in self.done:
            self.done[key] = self._pruned(theorem, generalised) if questions(theorem) else theorem
        return self.done[key]

    def _pruned(self, theorem: Theorem, generalised: Generalised) -> Theorem:
        rule, arguments = theorem.by.rule, theorem.by.arguments
        if rule is kernel.follows:
            return self._answered(theorem, generalised)
        if rule is kernel.cut:
            return self._cut(theorem, generalised)
        if rule is kernel.generalise:
            body, var, over = arguments
            return kernel.generalise(self.whole(body, generalised | {var}), var, over)
        if rule is kernel.instantiate:
            general, values = arguments
            replaced = {var for var, value in values.items() if value.free & generalised}
            return kernel.instantiate(self.whole(general, generalised | replaced), values)
        user, assumption, proof = arguments
        return kernel.discharge(self.pruned(user, generalised), assumption, self.whole(proof, frozenset()))

    def _cut(self, theorem: Theorem, generalised: Generalised) -> Theorem:
        """A lemma is dropped if the premise that it showed was not needed."""
        main, lemma = theorem.by.arguments
        main = self.pruned(main, generalised)
        is_needed = lemma.statement.show in main.statement.premises
        if not is_needed and _about(main.statement, generalised) == _about(theorem.statement, generalised):
            return main
        return kernel.cut(main, self.pruned(lemma, generalised))

    def _answered(self, theorem: Theorem, generalised: Generalised) -> Theorem:
        """Prune a theorem that a solver gave."""
        goal, offered, effort, plan = theorem.by.arguments
        needed = _needed(Question(goal, offered), plan, effort)
        question = Question(goal, self._each_pruned(needed.theorems))
        if merged := self.merged(question, generalised, plan):
            return merged
        if question.theorems != needed.theorems:  # they may have lost premises, which the goal then needs no longer
            needed = _needed(question, plan, effort)
        needed = _keeping(needed, goal, generalised)
        specific = Question(needed.goal, _distinct([*map(_not_generalised, needed.theorems)]))
        if specific != needed and (answer := self.confirmed(specific, plan, [EASY])):
            return answer
        for attempt in self._with_ever_more(needed, question, offered):
            if answer := self.confirmed(attempt, plan, EFFORTS_IN_TURN):
                return answer
        self.unconfirmed.add(theorem)
        return theorem

    def _with_ever_more(self, needed: Question, question: Question, offered: Sequence[Theorem]) -> Iterator[Question]:
        """What Z3 did without may help another solver, and an instance most of all."""
        yield needed
        instances = [theorem for theorem in offered if theorem.by.rule is not kernel.generalise]
        for theorems in ([*question.theorems, *instances], offered):
            yield Question(question.goal, self._each_pruned(theorems))

    def _each_pruned(self, theorems: Sequence[Theorem]) -> tuple[Theorem, ...]:
        return _distinct([self.pruned(theorem, frozenset()) for theorem in theorems])

    def merged(self, question: Question, generalised: Generalised, plan: Plan) -> Theorem | None:
        """Take in the questions beneath this one: all at once, or else one by one. None if it would not be easy."""
        goal, theorems = question

        def easily(*offered: Theorem) -> Theorem | None:
            needed = core(Question(goal, _distinct(offered)), plan, EASY)
            if needed is None:
                return None
            return self.confirmed(_keeping(needed, goal, generalised), plan, [EASY], [Method.GENERAL])

        waiting = [theorem for theorem in theorems if questions(theorem)]
        if len(waiting) > 1 and (answer := easily(*(part for theorem in theorems for part in _grounds(theorem)))):
            return answer
        best = None
        while waiting:
            theorem = waiting.pop(0)
            if theorem not in theorems:  # a merged question has done without it
                continue
            others = [other for other in theorems if other is not theorem]
            for rest, grounds in _openings(theorem):
                if answer := easily(*others, *rest, *grounds):
                    best = answer
                    theorems = answer.by.uses if answer.by.rule is kernel.follows else ()
                    waiting += filter(questions, rest)
                    break
        return best

    def confirmed(
        self, question: Question, plan: Plan, efforts: Sequence[int], methods: Iterable[Method] = Method
    ) -> Theorem | None:
        """Find a way to put the question that Z3 answers with such effort, and that each solver confirms."""
        goal, theorems = question
        if len(theorems) == 1 and theorems[0].statement == goal:
            return theorems[0]
        try:
            answer = _by_one_method(question, variants(plan) if len(efforts) > 1 else [plan], efforts, methods)
            if answer and _is_confirmed(answer, self.others, rounds=len(efforts)):
                return answer
        except Refused:
            return None
        except CutShort as error:
            self.stopped = error
        return None


def _by_one_method(
    question: Question, plans: Sequence[Plan], efforts: Sequence[int], methods: Iterable[Method]
) -> Theorem | None:
    """Ask Z3 by each method alone, as a replay does. In the search, one method may have paved the way for another."""
    for effort, plan, method in product(efforts, plans, methods):
        answer = kernel.follows(*question, effort, only(method, plan))
        if isinstance(answer, Theorem):
            return answer
        if answer.hopeless and method is Method.GENERAL:
            return None
    return None


def _needed(question: Question, plan: Plan, effort: int) -> Question:
    """Drop what the question does not need. Where Z3 gives no core, try to do without each part in turn."""
    if needed := core(question, plan, effort):
        return needed
    with suppress(Refused):
        # Each part that is needed uses up the whole effort, so that is the least that will do.
        efforts = [*(less for less in EFFORTS_IN_TURN if less < effort), effort]
        if answer := _by_one_method(question, [plan], efforts, Method):
            *_, effort, plan = answer.by.arguments
    goal, theorems = question
    for size in (MANY_AT_ONCE, 1) if len(theorems) > 2 * MANY_AT_ONCE else (1,):
        # The general ones come first, and their instances are easier to use.
        for doubted in [theorems[start : start + size] for start in range(0, len(theorems), size)]:
            others = tuple(theorem for theorem in theorems if theorem not in doubted)
            if isinstance(kernel.follows(goal, others, effort, plan), Theorem):
                theorems = others
    for premise in goal.premises:
        weaker = Sequent(tuple(other for other in goal.premises if other != premise), goal.show)
        if isinstance(kernel.follows(weaker, theorems, effort, plan), Theorem):
            goal = weaker
    return Question(goal, theorems)


def _not_generalised(theorem: Theorem) -> Theorem:
    """The theorem at the variables of the same names, which is often all that is needed of it."""
    while theorem.by.rule is kernel.generalise:
        [theorem] = theorem.by.uses
    return theorem


def _about(statement: Sequent, variables: Generalised) -> list[Term]:
    return [premise for premise in statement.premises if premise.free & variables]


def _keeping(question: Question, goal: Sequent, generalised: Generalised) -> Question:
    """Put back the goal's premises about the generalised variables."""
    premises = (premise for premise in goal.premises if premise.free & generalised or premise in question.goal.premises)
    return Question(Sequent(tuple(premises), goal.show), question.theorems)


def _distinct(theorems: Sequence[Theorem]) -> tuple[Theorem, ...]:
    return tuple({theorem.statement: theorem for theorem in theorems}.values())


def _grounds(theorem: Theorem) -> list[Theorem]:
    """The theorems from which it follows, without its last questions."""
    rule, arguments = theorem.by.rule, theorem.by.arguments
    if not questions(theorem) or rule is kernel.discharge:
        return [theorem]
    if rule is kernel.follows:
        return list(theorem.by.uses)
    grounds = [part for used in theorem.by.uses for part in _grounds(used)]
    with suppress(Refused):
        if rule is kernel.generalise:
            _, var, over = arguments
            return [kernel.generalise(part, var, over) if var in part.statement.free else part for part in grounds]
        if rule is kernel.instantiate:
            return [_instance(part, arguments[1]) for part in grounds]
        return grounds
    return [theorem]


def _instance(theorem: Theorem, values: dict[Var, Term]) -> Theorem:
    relevant = {var: value for var, value in values.items() if var in theorem.statement.free}
    return kernel.instantiate(theorem, relevant) if relevant else theorem


def _openings(theorem: Theorem) -> Iterator[tuple[list[Theorem], list[Theorem]]]:
    """The ways to take some of its questions in. Each gives what is left of it, and the grounds of the rest."""
    yield [], _grounds(theorem)
    main, lemmas = theorem, list[Theorem]()
    while main.by.rule is kernel.cut:
        main, lemma = main.by.arguments
        lemmas.insert(0, lemma)
    for lemma in filter(questions, lemmas):
        others = [other for other in lemmas if other is not lemma]
        yield [reduce(kernel.cut, others, main)], _grounds(lemma)
