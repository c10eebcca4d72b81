"""Axis-aligned boxes: the models `rectangles` and `boxes`."""

from pacproofs.models.boxes.concepts import Box, tightest_box

__all__ = ["Box", "tightest_box"]
