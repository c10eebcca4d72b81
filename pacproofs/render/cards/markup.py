"""MOVING: import these from support.markup, and `raw` from cards.elements."""

from pacproofs.render.cards.elements import raw
from pacproofs.support.markup import Markup, join, tag

__all__ = ["Markup", "join", "raw", "tag"]
