import sys
import tempfile
from pathlib import Path

from measure import process, report


def run():
    with tempfile.TemporaryDirectory() as folder:
        command = (sys.executable, "-m", "sphinx", "-W", Path(__file__).parents[2] / "docs", folder)
        first, again = (process(*command)[0] for _ in range(2))
    report(
        "the site, rebuilt with nothing changed", f"{again:.1f} s, after {first:.0f} s at first", "10 s", again <= 10
    )
