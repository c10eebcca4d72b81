"""The exact value of a formula on one case."""
