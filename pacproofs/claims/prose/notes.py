"""What became of each formula of a proof, for the report and for the pages."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from pacproofs.claims.prose.written import placed
from pacproofs.errors import InputError

MOST_SLIPS = 20


class Notes:
    """Its keys are places in the text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.slips: dict[int, InputError] = {}
        self.lets: dict[int, list[str]] = defaultdict(list)
        self.has_unread = False  # whether some mathematics or some condition has been passed over so far

    @contextmanager
    def reading(self, offset: int, *, is_required: bool = True) -> Iterator[None]:
        """What cannot be read inside this is a slip if it is required, and otherwise part of the sketch."""
        try:
            yield
        except InputError as error:
            self.has_unread = True
            if is_required:
                self.slips.setdefault(offset, placed(_with_cure(error), self.text, offset))
        if len(self.slips) > MOST_SLIPS:
            cause, cure = (getattr(self.slips[min(self.slips)].diagnostic, key) for key in ("cause", "cure"))
            too_many = InputError(
                f"more than {MOST_SLIPS} formulas cannot be read. In the first, {cause}", cure, code="too-large"
            )
            raise placed(too_many, self.text, min(self.slips))

    def defined(self, offset: int, head: str | None) -> None:
        if head is not None:
            self.lets[offset].append(head)


def _with_cure(error: InputError) -> InputError:
    """A letter that names nothing was more likely never introduced than misspelt."""
    name = error.diagnostic.terms.get("name", "")
    if error.diagnostic.code != "unknown-name" or len(name.partition("_")[0]) != 1:
        return error
    cure = f"introduce it first, as in 'Fix ${name} \\in ...$' or 'Let ${name} := ...$'"
    return InputError(error.diagnostic.cause, cure, code="unknown-name", name=name)
