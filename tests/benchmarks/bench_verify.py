"""The command `verify`. Set PACPROOFS_BEFORE to a checkout of 05e3eb6 to time that beside this."""

import os
import shutil
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

from measure import pacproofs, process, report

from pacproofs.support.files import SPEC

CORE = ["finite", "rectangles", "conjunctions", "decision-lists-size", "decision-lists", "no-free-lunch"]
EDITED = {"rectangles": "rectangles", "concentration": "hoeffding", "sauer": "sauer"}  # files, and a claim in each


def spread(seconds):
    return f"median {median(seconds):.1f} s, worst {max(seconds):.1f} s"


def run():
    with TemporaryDirectory() as folder, patch.dict(os.environ, PACPROOFS_CACHE=str(Path(folder, "cache"))):
        core()
        runs = [pacproofs("verify", "--jobs=2", *options) for options in (["--no-cache"], ["--no-cache"], [])]
        seconds, memory, _ = zip(*runs, strict=True)
        figure = f"{spread(seconds)}, {max(memory):.0f} MB"
        report("verify, the whole catalogue", figure, "45 s, 1 GB", median(seconds) <= 45 and max(memory) <= 1000)
        again = [pacproofs("verify", "--jobs=2")[0] for _ in range(5)]
        report("verify, the same again", spread(again), "2 s", median(again) <= 2)
        edits = [edited(Path(shutil.copy(SPEC / f"{topic}.toml", folder)), name) for topic, name in EDITED.items()]
        report("verify, a file with one claim edited", spread(edits), "none", True)


def core():
    ours, theirs, before = [], [], os.environ.get("PACPROOFS_BEFORE")
    for _ in range(3):
        ours.append(pacproofs("verify", "--jobs=2", "--no-cache", *CORE)[0])
        if before:
            theirs.append(process(sys.executable, "-m", "pacproofs", "verify", "--jobs=2", *CORE, cwd=before)[0])
    report("verify, the six core claims", spread(ours), "none", True)
    if before:
        ratio = median(theirs) / median(ours)
        report("the same at 05e3eb6", f"{spread(theirs)}: {ratio:.1f} times", "2.5 times", ratio >= 2.5)


def edited(path, name):
    pacproofs("verify", "--jobs=2", path)
    text = path.read_text(encoding="utf-8")
    path.write_text(text.replace(f'id = "{name}"\ntitle = "', f'id = "{name}"\ntitle = "Edited: '), encoding="utf-8")
    assert path.read_text(encoding="utf-8") != text
    return pacproofs("verify", "--jobs=2", path)[0]
