"""Targets that are DNFs of k terms and hypotheses that are k-CNFs, with the elimination of clauses."""

from pacproofs.models.concept_class import ConceptClass
from pacproofs.models.cube import CUBE
from pacproofs.models.dnf import colouring, concepts
from pacproofs.models.dnf.families import UnseenZeros
from pacproofs.models.learner import Learner, charged_fit_by
from pacproofs.models.model import Model
from pacproofs.models.scene import Listed

DNF_BY_CNF = ConceptClass(
    concept=concepts.DNF | Listed,
    domain=CUBE,
    hypotheses=concepts.cnfs,
    sizes={"n": 3, "k": 3},
    vocabulary={**concepts.VOCABULARY, **colouring.VOCABULARY},
    draw_target=concepts.draw_dnf,
    fit_by_search=concepts.fit_dnf,
    fit_hypothesis=charged_fit_by(concepts.eliminate_clauses, concepts.elimination_cost),
    is_intersection_closed=True,
    families=[UnseenZeros],
    shatters=lambda sizes: sizes["n"],
)
CLAUSE_ELIMINATION = Learner(
    function=concepts.eliminate_clauses, cost=concepts.elimination_cost, fits=True, closed_forms=True
)

MODELS = [Model.of("dnf", DNF_BY_CNF, CLAUSE_ELIMINATION)]
