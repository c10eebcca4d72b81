from pacproofs.models.dnf.colouring import *  # noqa  # MOVING
