"""Building the site, from an empty cache of verdicts, and again with nothing changed."""

import shutil
import sys
import tempfile
from configparser import ConfigParser
from pathlib import Path

from measure import BEFORE, compare, process, report

ROOT = Path(__file__).parents[2]


def run():
    with tempfile.TemporaryDirectory() as folder:
        first, again = (build(ROOT, Path(folder, "ours")).seconds for _ in range(2))
        report("the site, from an empty cache", f"{first:.1f} s", "55 s", first <= 55)
        report("the site, rebuilt with nothing changed", f"{again:.1f} s", "10 s", again <= 10)
        if BEFORE:
            compare("the site", [first], [build(Path(BEFORE), Path(folder, "theirs")).seconds], 2)


def build(checkout, folder):
    """Build a copy of the checkout in folder/site, with the command in its own tox.ini."""
    for part in ("docs", "pacproofs", "spec"):
        shutil.copytree(checkout / part, folder / part, dirs_exist_ok=True)
    settings = ConfigParser(interpolation=None)
    settings.read(checkout / "tox.ini")
    _, *options, docs, _ = settings["testenv:docs"]["commands"].split()
    environment = (f"PYTHONPATH={folder}", f"PACPROOFS_CACHE={folder / 'verdicts'}")
    return process("env", *environment, sys.executable, "-m", "sphinx", *options, docs, "site", cwd=folder)
