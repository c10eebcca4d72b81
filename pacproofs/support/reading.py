"""A number as it is shown to a person. `core.exact.decimals` chooses the digits, and reports store them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reading:
    """It is exact, or rounded, or both. A number that is known only roughly has ends in place of either.

    >>> print(Reading(exact="1/3", rounded="0.333"), Reading(rounded="1e-20"), Reading(least="0.9"), sep="; ")
    1/3 (~0.333); ~1e-20; at least 0.9
    """

    exact: str | None = None  # a whole number, a decimal or a fraction
    rounded: str | None = None
    least: str | None = None
    most: str | None = None

    @property
    def is_range(self) -> bool:
        return self.least is not None

    def __str__(self) -> str:
        if self.is_range:
            return f"at least {self.least}" if self.most is None else f"between {self.least} and {self.most}"
        if self.exact is None:
            return f"~{self.rounded}"
        return self.exact if self.rounded is None else f"{self.exact} (~{self.rounded})"
