import sys
from pathlib import Path

from pacproofs.support.garbage import collect_less

sys.path.insert(0, str(Path(__file__).with_name("_ext")))
collect_less()

project = html_title = "pacproofs"
extensions = ["myst_parser", "pacproofs.sphinxext", "catalogue", "course", "tables"]
pacproofs_live = True
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
exclude_patterns = ["examples"]
html_theme = "furo"
html_static_path = ["_static"]
html_css_files = ["site.css"]
html_js_files = ["menu.js"]
html_show_copyright = html_show_sourcelink = False
