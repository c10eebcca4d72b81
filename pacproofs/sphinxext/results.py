"""The claims of one Sphinx project, and their results."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from uuid import uuid4

from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from pacproofs.claims.claim import Claim
from pacproofs.claims.library import Library
from pacproofs.claims.runner import check_claims
from pacproofs.models import load_model
from pacproofs.report import ClaimResult

logger = logging.getLogger(__name__)


class Project:
    def __init__(self, specs: Sequence[Path], models: Sequence[Path]) -> None:
        self.specs, self.models = specs, models
        self.results: dict[Claim, ClaimResult] = {}
        # A key for the models. Python may import or read anything, so no two builds are known to have the same.
        self.inputs = uuid4().hex if models else ""

    @cached_property
    def library(self) -> Library:
        return Library(self.specs, map(load_model, self.models))

    @property
    def listed(self) -> list[Claim]:
        """The project's own claims or, if it has none, the built-in ones."""
        return self.library.claims(self.library.own) or self.library.built_in()

    @cached_property
    def definitions(self) -> list[Claim]:
        """The project's own definitions or, if it has no spec file, the built-in ones, to be searched in full."""
        return self.library.definitions(self.library.own or self.library.files, in_full=True)

    def check(self, claims: Sequence[Claim]) -> list[ClaimResult]:
        def log(done: int, total: int) -> None:
            claim, result = next(reversed(self.results.items()))
            logger.info("checked %s: %s", claim.key, result.verdict)

        check_claims(self.library, claims, progress=log, results=self.results)
        return [self.results[claim] for claim in claims]


_projects: dict[Path, Project] = {}


def start_project(env: BuildEnvironment, confdir: Path) -> None:
    """Paths are relative to conf.py. The project is kept here, since the environment gets pickled."""
    specs = [confdir / path for path in env.config.pacproofs_specs]
    models = [confdir / path for path in env.config.pacproofs_models]
    _projects[Path(env.doctreedir)] = Project(specs, models)


def project(env: BuildEnvironment) -> Project:
    return _projects[Path(env.doctreedir)]
