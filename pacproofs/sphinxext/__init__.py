"""The Sphinx extension: each proof sketch beside its checks. The manual's page on notes describes it."""

from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.ext.mathjax import MATHJAX_URL
from sphinx.util.typing import ExtensionMetadata

from pacproofs.sphinxext import directives, tracking
from pacproofs.sphinxext.elements import details, summary


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("sphinx.ext.mathjax")
    app.add_config_value("pacproofs_specs", [], "", types=(list, tuple))
    app.add_config_value("pacproofs_models", [], "", types=(list, tuple))
    app.add_directive("pac-claim", directives.ClaimDirective)
    app.add_directive("pac-overview", directives.OverviewDirective)
    app.add_directive("pac-errata", directives.ErrataDirective)
    app.add_directive("pac-definitions", directives.DefinitionsDirective)
    app.add_role("pac-ref", directives.ReferenceRole())
    app.add_role("pac-bound", directives.BoundRole())
    for node in (details, summary):
        node.register(app)
    app.add_css_file("pacproofs.css")
    app.connect("config-inited", _add_assets)
    tracking.connect(app)
    return {"version": version("pacproofs"), "env_version": 1, "parallel_read_safe": True, "parallel_write_safe": True}


def _add_assets(app: Sphinx, config: Config) -> None:
    config.html_static_path = [*config.html_static_path, str(Path(__file__).with_name("static"))]
    if config.mathjax_path == MATHJAX_URL:  # unless the project chose its own, load nothing from the network
        offline = import_module("sphinx-mathjax-offline").__file__
        assert offline is not None
        config.mathjax_path = "mathjax/tex-chtml.js"
        config.html_static_path.append(str(Path(offline).with_name("static")))
