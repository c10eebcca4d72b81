"""Putting terms in the place of others. Unlike a substitution, it replaces any subterm, and proves nothing."""

from collections.abc import Mapping

from pacproofs.core.logic.terms import Bind, Call, Term


def replaced(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace each occurrence, also inside a loop."""
    if term in replacements:
        return replacements[term]
    if not any(old.free <= term.free for old in replacements):
        return term
    parts = tuple(replaced(part, replacements) for part in term.parts)
    if isinstance(term, Bind):
        return Bind(term.op, parts[0], parts[1], parts[2:], term.hint)
    return Call(term.op, parts) if isinstance(term, Call) else term


def replaced_outside_loops(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace just the occurrences that Z3 can see."""
    if term in replacements:
        return replacements[term]
    if not isinstance(term, Call):
        return term
    return Call(term.op, tuple(replaced_outside_loops(arg, replacements) for arg in term.args))
