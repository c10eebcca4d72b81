"""A spec file in a text box, and the verdicts on it."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from docutils import nodes

from pacproofs.claims.claim import Claim
from pacproofs.claims.library import select
from pacproofs.errors import InputError
from pacproofs.render.cards.card import Card
from pacproofs.render.cards.elements import box, line
from pacproofs.render.cards.markup import tag
from pacproofs.render.live.forms import Fields, Reply, as_file, button, form, row, text_box
from pacproofs.render.live.lines import line_of
from pacproofs.render.live.site import SiteCache
from pacproofs.report import ClaimResult


def editor(text: str, *, is_page: bool = False) -> nodes.Element:
    """A whole page keeps its text in its address, and has examples, each named by its first line."""
    share = tag("a", "A link to this text", class_="pac-share", hidden=True)
    controls = [text_box("Spec file", "spec", text), row(button("Check"), share)]
    if is_page:
        links = (tag("a", text[2:].partition("\n")[0], href=f"#spec={quote(text)}") for text in examples())
        controls.insert(0, row(tag("span", "Start from:"), *links, data_examples=True))
    return form("checker", controls)


def examples() -> list[str]:
    return [path.read_text(encoding="utf-8") for path in sorted(Path(__file__).with_name("examples").glob("*.toml"))]


def run(fields: Fields) -> Iterator[Reply]:
    try:
        with as_file(fields["spec"]) as path:
            yield from _check(path, fields.get("form", "live"))
    except InputError as error:
        message, number = str(error), line_of(fields["spec"], str(error))
        quoted = [nodes.literal_block("", fields["spec"].split("\n")[number - 1][:200])] if number else []
        place = f"Line {number}" if number else "This text"
        shown = box("error", line(f"{place} needs correcting", kind="subheading"), *quoted, line(message))
        yield Reply([shown], f"{place} needs correcting.", line=number)


def _check(path: Path, anchor: str) -> Iterator[Reply]:
    from pacproofs.claims.runner import check_claims, with_support

    library, claims = select([path])
    cache, results = SiteCache(None), dict[Claim, ClaimResult]()
    for claim in with_support(claims):
        if not cache.read(claim):
            yield Reply(status=f"Checking {claim.id}…")
        check_claims(library, [claim], jobs=1, results=results, cache=cache)
    cards = [Card(claim, results[claim], f"{anchor}-{number}") for number, claim in enumerate(claims)]
    yield Reply(
        [card.definition([card]) if card.claim.is_definition else card.whole() for card in cards],
        " ".join(f"{claim.id} is {results[claim].verdict}." for claim in claims[:5]),
    )
