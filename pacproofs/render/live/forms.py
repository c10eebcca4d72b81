"""The form of a tool, its fields, and what a tool says back."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from docutils import nodes

from pacproofs.calculator.values import read_number
from pacproofs.errors import InputError
from pacproofs.render.cards.elements import box, raw, unsearched
from pacproofs.support.files import inside
from pacproofs.support.markup import Markup, tag

Fields = Mapping[str, str]


@dataclass(frozen=True)
class Reply:
    """A tool may give several, and each replaces the last."""

    shown: Sequence[nodes.Node] | None = None
    status: str = ""  # what it is doing or, in the last one, what it found. A screen reader says it
    fields: Fields = field(default_factory=dict)  # new values for the form
    line: int | None = None  # of the text box, to be selected


def form(tool: str, controls: Sequence[str], shown: Sequence[nodes.Node] = (), *, eager: bool = False) -> nodes.Element:
    """The script enables the controls. An `eager` tool runs whenever one of them changes."""
    status = tag(
        "div",
        tag("span", "To use this, turn on JavaScript, and open the site from a web server.", role="status"),
        tag("progress", hidden=True, aria_label="Progress"),
        tag("button", "Stop", type="button", hidden=True),
        class_="pac-status",
    )
    parts = [raw(tag("fieldset", *controls, disabled=True, class_="pac-controls"), status), box("output", *shown)]
    html = {"data-tool": tool, "autocomplete": "off"} | ({"data-eager": ""} if eager else {})
    return unsearched(box("tool", *parts, tag="form", html=html))


def row(*controls: str, **values: object) -> Markup:
    return tag("div", *controls, class_="pac-fields", **values)


def button(text: str, action: str = "") -> Markup:
    return tag("button", text, value=action)


def hidden(name: str, value: str) -> Markup:
    return tag("input", type="hidden", name=name, value=value)


def whole(caption: str, name: str, value: object, low: int, high: int, **values: object) -> Markup:
    entry = tag("input", type="number", name=name, value=value, min=low, max=high, required=True, **values)
    return tag("label", caption, entry)


def slider(caption: str, name: str, value: str, ends: tuple[float, float, float], **values: object) -> Markup:
    """The box beside it also takes what the slider cannot reach, such as 3**10."""
    low, high, step = map(str, ends)
    start = str(float(min(read_number(value), ends[1])))
    moved = tag(
        "input", type="range", min=low, max=high, step=step, value=start, data_sets=name, aria_label=f"Slide {caption}"
    )
    return tag(
        "span",
        tag("label", caption, tag("input", name=name, value=value, size=6)),
        moved,
        class_="pac-slider",
        **values,
    )


def choice(caption: str, name: str, options: Sequence[Markup]) -> Markup:
    return tag("label", caption, tag("select", *options, name=name))


def text_box(caption: str, name: str, text: str) -> Markup:
    rows = min(24, max(4, text.count("\n") + 2))
    # HTML drops a line break that comes first, so one is put there to be dropped.
    entry = tag(
        "textarea", "\n" + text, name=name, rows=rows, spellcheck="false", autocapitalize="off", aria_label=caption
    )
    return tag("label", tag("span", caption), entry, class_="pac-editor")


def read_whole(fields: Fields, name: str, low: int, high: int) -> int:
    with inside(name):
        value = read_number(fields[name])
        if not isinstance(value, int) or not low <= value <= high:
            cure = f"write a whole number from {low} to {high}"
            raise InputError(f"it cannot be {fields[name][:60]}", cure, code="bad-value", name=name)
        return value


@contextmanager
def as_file(text: str) -> Iterator[Path]:
    """The text is read just as a file is. Messages leave out the name that it is given."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "spec.toml")
        path.write_text(text, encoding="utf-8", errors="replace")
        try:
            yield path
        except InputError as error:
            raise error.of(error.diagnostic.without_file(str(path))) from None
