"""Bookkeeping on folds: sums, products, means, sizes and extremes. All of it is derived through the kernel.

conditions  derives theorems with no context, and then shows the conditions that they gathered
laws        what is true of every finite sum or product
summands    multiplies out the body of a sum or a mean
indices     chooses how the index of a range is counted
normal      gives the spellings of one quantity one normal form
"""

from pacproofs.engine.tactics.folds.normal import normal_form

__all__ = ["normal_form"]
