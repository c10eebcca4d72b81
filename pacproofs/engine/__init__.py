"""Deciding one statement: evaluating it, searching for a witness and searching for a proof."""
