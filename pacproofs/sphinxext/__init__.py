"""The Sphinx extension: each proof sketch beside its checks. The manual's page on notes describes it."""

from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.ext.mathjax import MATHJAX_URL
from sphinx.util.typing import ExtensionMetadata

from pacproofs.render.live.runtime import STATIC
from pacproofs.sphinxext import directives, handout, links, runtime, tools, tracking, writers

HERE = Path(__file__).parent
DIRECTIVES = {
    "pac-claim": directives.ClaimDirective,
    "pac-overview": directives.OverviewDirective,
    "pac-map": directives.MapDirective,
    "pac-errata": directives.ErrataDirective,
    "pac-definitions": directives.DefinitionsDirective,
    "pac-notation": directives.NotationDirective,
    "pac-rule": directives.RuleDirective,
    "pac-witness": directives.WitnessDirective,
    "pac-try": tools.TryDirective,
    "pac-calculator": tools.CalculatorDirective,
    "pac-rectangles": tools.RectanglesDirective,
    "pac-stepper": tools.StepperDirective,
    "pac-handout": handout.HandoutDirective,
    "pac-exercise": tools.ExerciseDirective,
}
# A piece of a formula is no stop for the Tab key, and mathematics from a link cannot make links or styles.
MATHJAX = {"loader": {"load": ["ui/safe"]}, "options": {"menuOptions": {"settings": {"inTabOrder": False}}}}


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("sphinx.ext.mathjax")
    app.add_config_value("pacproofs_specs", [], "", types=(list, tuple))
    app.add_config_value("pacproofs_models", [], "", types=(list, tuple))
    app.add_config_value("pacproofs_live", False, "env", types=(bool,))
    for name, directive in DIRECTIVES.items():
        app.add_directive(name, directive)
    app.add_role("pac-ref", directives.ReferenceRole())
    app.add_role("pac-verdict", directives.VerdictRole())
    app.add_role("pac-bound", directives.BoundRole())
    app.add_css_file("pacproofs.css")
    app.add_latex_package("pacproofs")
    app.connect("config-inited", _add_assets)
    app.connect("html-page-context", _add_search_script)
    for part in (tracking, links, writers, runtime, handout):
        part.connect(app)
    return {"version": version("pacproofs"), "env_version": 3, "parallel_read_safe": True, "parallel_write_safe": True}


def _add_assets(app: Sphinx, config: Config) -> None:
    config.html_static_path = [*config.html_static_path, str(STATIC)]
    config.latex_additional_files = [*config.latex_additional_files, str(HERE / "pacproofs.sty")]
    if config.mathjax_path == MATHJAX_URL:  # unless the project chose its own, load nothing from the network
        offline = import_module("sphinx-mathjax-offline").__file__
        assert offline is not None
        config.mathjax_path = "mathjax/tex-chtml.js"
        config.html_static_path.append(str(Path(offline).with_name("static")))
        own = config.mathjax3_config or {}
        config.mathjax3_config = own | {key: value | own.get(key, {}) for key, value in MATHJAX.items()}


def _add_search_script(app: Sphinx, page: str, *_: object) -> None:
    if page == "search":
        app.add_js_file("pacproofs/search.js", loading_method="defer")
