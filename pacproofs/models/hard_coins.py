from pacproofs.models.agnostic.families import NoisyCoins, TwoLabels  # noqa  # MOVING
from pacproofs.models.finite.coins import Coins, Independent  # noqa

TwoKinds = (Independent, TwoLabels)
