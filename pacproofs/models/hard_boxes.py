from pacproofs.models.boxes.families import Cross  # noqa  # MOVING
