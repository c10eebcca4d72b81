"""Run the benchmarks named, or all of them. Exits 1 if a target is missed."""

import importlib
import sys
from pathlib import Path

import measure

every = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
for name in sys.argv[1:] or every:
    importlib.import_module(f"bench_{name}").run()
sys.exit(bool(measure.missed))
