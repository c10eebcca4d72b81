"""Any finite class: the model `finite`."""

from pacproofs.models.finite.concepts import completed, draw_world  # noqa  # MOVING

SIZE = "size(H)"
