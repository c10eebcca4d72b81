"""The fixed samples on which a learner is tried. They are the same on every machine."""
