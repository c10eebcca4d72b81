"""The Boolean cube as a domain, which several classes share. A proof takes it on trust that a point has n bits."""

from pacproofs.models import boolean
from pacproofs.models.concept_class import Domain

CUBE = Domain(points=boolean.points, coordinates="n", draw_point=boolean.draw_point, is_cube=True, pools=boolean.pools)
