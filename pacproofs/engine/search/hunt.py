"""MOVING: to state.py."""

from pacproofs.engine.search import cases, state


class Search(state.Search):
    def __init__(self, judge, evidence, scope=None):
        super().__init__(judge.statement, scope)
        judge.largest = self.judge.largest
        self.judge, self.evidence = judge, evidence

    hardest, complete, aims = cases.hardest_members, cases.with_random_world, state.Search.hard_masses
