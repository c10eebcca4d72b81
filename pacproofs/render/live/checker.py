"""A spec file in a text box, and the verdicts on it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

from docutils import nodes

from pacproofs.claims.built_in import BUILT_IN
from pacproofs.claims.claim import Claim, path_of
from pacproofs.claims.library import select
from pacproofs.errors import Diagnostic, InputError
from pacproofs.render.cards.card import Card
from pacproofs.render.cards.elements import box, line
from pacproofs.render.live.forms import Fields, Reply, as_file, button, form, row, text_box
from pacproofs.report import ClaimResult
from pacproofs.support.markup import tag

LONGEST_QUOTED_LINE = 200
MOST_CLAIMS_IN_STATUS = 5


def editor(text: str, *, is_page: bool = False) -> nodes.Element:
    """The form. As a whole page it keeps its text in its address, and offers examples."""
    share = tag("a", "A link to this text", class_="pac-share", hidden=True)
    controls = [text_box("Spec file", "spec", text), row(button("Check"), share)]
    if is_page:
        links = (tag("a", _title(example), href=f"#spec={quote(example)}") for example in examples())
        controls.insert(0, row(tag("span", "Start from:"), *links, data_examples=True))
    return form("checker", controls)


def _title(example: str) -> str:
    """An example starts with a comment that names it."""
    return example.partition("\n")[0].removeprefix("# ")


def examples() -> list[str]:
    return [path.read_text(encoding="utf-8") for path in sorted(Path(__file__).with_name("examples").glob("*.toml"))]


def run(fields: Fields) -> Iterator[Reply]:
    with as_file(fields["spec"]) as path:
        try:
            yield from _check(path, fields.get("form", "live"))
        except InputError as error:
            yield _correction(error.diagnostic.without_file(str(path)))


def _correction(diagnostic: Diagnostic) -> Reply:
    place = diagnostic.place
    if place.line is None or place.file is not None:  # the text in the box has no file
        heading = line("This text needs correcting", kind="subheading")
        return Reply([box("error", heading, line(str(diagnostic)))], "This text needs correcting.")
    heading = line(f"Line {place.line} needs correcting", kind="subheading")
    quoted = nodes.literal_block("", (place.line_text or "")[:LONGEST_QUOTED_LINE])
    message = str(replace(diagnostic, place=replace(place, line=None)))
    return Reply(
        [box("error", heading, quoted, line(message))], f"Line {place.line} needs correcting.", line=place.line
    )


def _check(path: Path, anchor: str) -> Iterator[Reply]:
    from pacproofs.claims.runner import check_claims, with_support
    from pacproofs.engine.decide.policy import REPLAY, VERIFY

    library, claims = select([path])
    _lend_certificates(path, claims)
    results: dict[Claim, ClaimResult] = {}
    for claim in with_support(claims):
        yield Reply(status=f"Checking {claim.id}…")
        # The reader waits for the cross-check of their own claims, but not for that of ours.
        check_claims(library, [claim], jobs=1, results=results, policy=REPLAY if claim.is_built_in else VERIFY)
    cards = [Card(claim, results[claim], f"{anchor}-{number}", shows_lines=True) for number, claim in enumerate(claims)]
    yield Reply(
        [card.definition([card]) if card.claim.is_definition else card.whole() for card in cards],
        " ".join(f"{claim.id} is {results[claim].verdict}." for claim in claims[:MOST_CLAIMS_IN_STATUS]),
    )


def _lend_certificates(path: Path, claims: Sequence[Claim]) -> None:
    """A copy of a built-in claim starts from that claim's certificates. Those that no longer fit mean a search."""
    from pacproofs.claims.certificates import beside, file_text, read_certificates

    entries: dict[str, Any] = {}
    for claim in claims:
        for place in BUILT_IN.with_claim(claim.id):
            entries |= read_certificates(beside(path_of(place))).entries
    beside(path).write_text(file_text(entries), encoding="utf-8")
