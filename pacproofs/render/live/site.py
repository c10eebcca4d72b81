"""What the page knows of the site that it is part of."""

from dataclasses import dataclass, field
from hashlib import sha256

from pacproofs.claims.cache import Cache
from pacproofs.claims.claim import Claim
from pacproofs.engine.decide.policy import VERIFY, Policy
from pacproofs.report import ClaimResult


@dataclass
class Site:
    addresses: dict[str, str] = field(default_factory=dict)  # of what its pages show, by key
    results: dict[str, str] = field(default_factory=dict)  # on the built-in claims, from the run that built it


def result_key(claim: Claim) -> str:
    """The id is not enough: a definition has many models, and a library theorem may lack its last steps."""
    return sha256(f"{claim.key} {claim.statement.wording.model_dump_json()}".encode()).hexdigest()


class SiteCache(Cache):
    """What the site has checked is not checked again, whether a reader's claim cites it or only follows from it."""

    def read(self, claim: Claim, policy: Policy = VERIFY) -> ClaimResult | None:
        saved = SITE.results.get(result_key(claim)) if claim.is_built_in else None
        return ClaimResult.model_validate_json(saved) if saved else None


SITE = Site()
