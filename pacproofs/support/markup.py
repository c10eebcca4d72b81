"""Writing HTML, SVG and MathML. Every string that is not `Markup` already is escaped, so users' text stays text."""

from html import escape

VOID = ("input", "link")  # the elements that have no closing tag


class Markup(str):
    """Text that is markup already, and is not escaped again."""


def join(*parts: str) -> Markup:
    return Markup("".join(part if isinstance(part, Markup) else escape(part) for part in parts))


def tag(element: str, /, *children: str, **attributes: object) -> Markup:
    """An element. In the name of an attribute, an underscore stands for a hyphen, or at the end for nothing.

    >>> tag("p", "1 < 2", tag("input", value='"', hidden=True, id=None), class_="a")
    '<p class="a">1 &lt; 2<input value="&quot;" hidden></p>'
    """
    opening = f"<{element}{''.join(_attribute(name, value) for name, value in attributes.items())}>"
    return Markup(opening if element in VOID else f"{opening}{join(*children)}</{element}>")


def _attribute(name: str, value: object) -> str:
    name = name.rstrip("_").replace("_", "-")
    if value is None or value is False:
        return ""
    if value is True:
        return f" {name}"
    if type(value) is float:
        value = round(value, 2)  # a position in a picture
    return f' {name}="{escape(str(value))}"'
