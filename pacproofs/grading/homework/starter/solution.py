"""PAC learning: the programming questions. The written ones are in answers.toml.

A learner takes a list of points, each a tuple, and a list of their labels, each 0 or 1. It returns a
function from a point to a label. A sample has at least one example, in any order and with repeats. It
may have no positives, and some concept of the class always fits it.

To try the examples below, run: python -m doctest solution.py
"""


def learn_rectangle(points, labels):
    """(15 points) Return the smallest closed axis-aligned rectangle that holds the positive examples.

    Points have two coordinates, which may be any numbers. With no positives the rectangle is empty.

    >>> h = learn_rectangle([(0, 3), (2, -1), (5, 5)], [1, 1, 0])
    >>> [int(h(x)) for x in [(0, -1), (1, 1), (2.5, 1)]]
    [1, 1, 0]
    """
    raise NotImplementedError


def learn_conjunction(points, labels, n):
    """(15 points) Learn by elimination: keep every literal that no positive example makes false.

    Points have n coordinates, each 0 or 1.

    >>> h = learn_conjunction([(1, 0, 1), (1, 0, 0), (0, 0, 0)], [1, 1, 0], 3)
    >>> [int(h(x)) for x in [(1, 0, 1), (1, 1, 0)]]
    [1, 0]
    """
    raise NotImplementedError


def learn_decision_list(points, labels, n, k):
    """(15 points) Return any decision list that fits the sample, with at most k literals in each test.

    Points have n coordinates, each 0 or 1. Note that k may be larger than n.

    >>> points = [(0, 0), (0, 1), (1, 0), (1, 1)]
    >>> h = learn_decision_list(points, [0, 1, 1, 0], 2, 2)
    >>> [int(h(x)) for x in points]
    [0, 1, 1, 0]
    """
    raise NotImplementedError


def hard_concept(learner, points, m):
    """(10 points) Play the adversary of the no-free-lunch theorem.

    `points` is the whole domain: 2m points, where m is at most 3. `learner(sample, labels)` is a
    deterministic learner, which you may call on any m of them, with repeats. Return a concept, as a
    function from a point to a label, that is hard for it. That is, if m examples are drawn uniformly and
    independently, its error on the uniform distribution is at least 1/8 with probability at least 1/7.

    >>> says_zero = lambda sample, labels: lambda x: 0
    >>> c = hard_concept(says_zero, [(0,), (1,)], 1)
    >>> bool(c((0,)) or c((1,)))
    True
    """
    raise NotImplementedError
