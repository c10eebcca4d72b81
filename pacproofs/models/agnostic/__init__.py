"""Any class, with labels that no member need fit: the models `agnostic` and `any-distribution`."""

from pacproofs.models.agnostic.concepts import world_of  # noqa  # MOVING
