"""The examples in the docstrings work."""

import doctest
import importlib
import pkgutil

import pacproofs.models


def test_the_learners_do_what_their_examples_say():
    modules = [
        importlib.import_module(f"pacproofs.models.{found.name}")
        for found in pkgutil.iter_modules(pacproofs.models.__path__)
    ]
    results = [doctest.testmod(module) for module in modules]
    assert sum(result.attempted for result in results) >= 4
    assert not any(result.failed for result in results)
