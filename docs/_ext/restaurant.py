"""The restaurant problem of Russell and Norvig, learnt as a decision list and as a decision tree."""

from functools import cache
from random import Random
from statistics import mean

from sklearn.tree import DecisionTreeClassifier

from pacproofs.models import greedy
from pacproofs.render.figures.style import BLUE, ORANGE

YES_OR_NO = ("alternate", "bar", "weekend", "hungry", "raining", "reservation")
CHOICES = {
    "patrons": ("none", "some", "full"),
    "wait": ("0-10", "10-30", "30-60", "over 60"),
    "price": ("low", "middle", "high"),
    "type": ("French", "Italian", "Thai", "burger"),
}
SIZES = (2, 5, 10, 20, 30, 45, 60, 80, 100)
TRIALS, TESTS = 20, 300


def will_wait(visit):
    if visit["patrons"] != "full":
        return visit["patrons"] == "some"
    if visit["wait"] == "30-60":
        return visit["weekend"] if visit["alternate"] else visit["reservation"] or visit["bar"]
    if visit["wait"] == "10-30":
        return not visit["hungry"] or not visit["alternate"] or visit["raining"]
    return visit["wait"] == "0-10"


def examples(rng, count):
    """Uniform visits, with one Boolean variable for each value of an attribute."""
    points, labels = [], []
    for _ in range(count):
        visit = {name: rng.randrange(2) for name in YES_OR_NO} | {name: rng.choice(CHOICES[name]) for name in CHOICES}
        one_hot = (int(visit[name] == value) for name in CHOICES for value in CHOICES[name])
        points.append((*one_hot, *(visit[name] for name in YES_OR_NO)))
        labels.append(int(will_wait(visit)))
    return points, labels


@cache
def accuracies(m):
    rng, lists, trees = Random(m), [], []
    for _ in range(TRIALS):
        (points, labels), (fresh, answers) = examples(rng, m), examples(rng, TESTS)
        # Greedy takes the first test that will do, so a fixed order of the variables would be a hint.
        order = rng.sample(range(len(points[0])), len(points[0]))
        points, fresh = ([tuple(x[i] for i in order) for x in listed] for listed in (points, fresh))
        h = greedy(points, labels, n=len(points[0]), k=len(points[0]))
        lists.append(mean(h(x) == y for x, y in zip(fresh, answers, strict=True)))
        trees.append(
            DecisionTreeClassifier(criterion="entropy", random_state=0).fit(points, labels).score(fresh, answers)
        )
    return mean(lists), mean(trees)


def learning_curves(axes):
    lists, trees = zip(*map(accuracies, SIZES), strict=True)
    axes.plot(SIZES, trees, "--", color=ORANGE, marker="s", label="decision tree")
    axes.plot(SIZES, lists, color=BLUE, marker="o", label="greedy decision list")
    axes.set(xlabel="examples, $m$", ylabel="share correct on fresh examples", ylim=(0.45, 1))
    axes.legend(loc="lower right")
