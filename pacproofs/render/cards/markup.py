"""HTML and SVG, for what docutils has no nodes for. Every string that is not `Markup` already is escaped."""

from html import escape

from docutils import nodes

VOID = ("input", "link")


class Markup(str):
    """What `tag` returns."""


def attributes(values: dict[str, object]) -> str:
    """An underscore stands for a hyphen. True is a bare attribute, and False or None leaves one out."""
    shown = {name.rstrip("_").replace("_", "-"): value for name, value in values.items()}
    return "".join(
        f" {name}" if value is True else f' {name}="{escape(str(round(value, 2) if type(value) is float else value))}"'
        for name, value in shown.items()
        if value is not None and value is not False
    )


def join(*parts: str) -> Markup:
    return Markup("".join(part if isinstance(part, Markup) else escape(part) for part in parts))


def tag(element: str, /, *children: str, **values: object) -> Markup:
    """
    >>> tag("p", "1 < 2", tag("input", value='"', hidden=True), class_="a")
    '<p class="a">1 &lt; 2<input value="&quot;" hidden></p>'
    """
    return Markup(f"<{element}{attributes(values)}>" + ("" if element in VOID else f"{join(*children)}</{element}>"))


def raw(*parts: str) -> nodes.raw:
    """Only HTML shows it."""
    return nodes.raw("", join(*parts), format="html")
