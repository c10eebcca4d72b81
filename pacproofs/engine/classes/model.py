"""The model that a [[class]] table gives. It supplies the same interface as a built-in one."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from pacproofs.engine.classes.arithmetic import arithmetic_of
from pacproofs.engine.classes.concepts import FormulaClass
from pacproofs.engine.classes.facts import class_facts
from pacproofs.engine.classes.formulas import read_formulas
from pacproofs.engine.classes.learners import learner_of
from pacproofs.errors import InputError
from pacproofs.models.concept_class import ConceptClass, Domain
from pacproofs.models.model import Model
from pacproofs.models.primitives import Primitive
from pacproofs.report import ClassWording
from pacproofs.support.files import Table, in_file, inside
from pacproofs.syntax.latex import symbol

FIT_COST = 300  # in turns of a loop, for a first question to Z3


def read_class(wording: ClassWording) -> Model:
    own = FormulaClass(read_formulas(wording), wording.dimension)
    learner, families = learner_of(own)
    parameters = {
        name: Primitive(("concept",), "real", partial(own.parameter, index), f"{symbol(name)}(#1)", "a in H")
        for index, name in enumerate(own.names)
    }
    domain = Domain(
        points=own.points, coordinates=str(wording.dimension), draw_point=own.draw_point, is_real_space=True
    )
    concepts = ConceptClass(
        concept=own.member,
        domain=domain,
        hypotheses=own.hypotheses,
        vocabulary=parameters,
        infinite=frozenset({"X", "H"}),
        is_extensional=False,
        always_has_target=False,
        draw_target=own.draw_target,
        fit=own.fit,
        fit_hypothesis=own.charged_fit,
        fit_cost=FIT_COST,
        cover=own.cover,
        lists_each_labelling=True,
        vc=own.vc,
        proves_dimension=True,
        most_labellings=own.most_labellings,
        general_position=own.moment_curve,
        families=families,
        arithmetic=arithmetic_of(own.formulas, wording.dimension),
        parameters=len(own.names),
        wording=wording,
    )
    facts = class_facts(own.formulas, [concepts.symbols[name] for name in own.names], wording.dimension)
    return Model.of(wording.id, concepts, learner, given=facts)


def read_classes(tables: Iterable[tuple[Path, Table]]) -> dict[str, Model]:
    """Read [[class]] tables, each with its file and in its order. Several files may repeat one."""
    models: dict[str, Model] = {}
    read_so_far = Counter[Path]()
    for path, table in tables:
        wording = ClassWording.model_validate(table.model_dump())
        with in_file(path), inside(f"class '{wording.id}'", "class", read_so_far[path]):
            if wording.id not in models:
                models[wording.id] = read_class(wording)
            elif models[wording.id].wording != wording:
                error = InputError(
                    "another class has this id", "rename one of them", code="repeated-id", name=wording.id
                )
                raise error.within("", "id")
        read_so_far[path] += 1
    return models
