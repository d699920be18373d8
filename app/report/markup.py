"""HTML and SVG as trees, so that text can never become markup."""

from xml.etree.ElementTree import Element, tostring

from app.console import printable

Child = Element | str | None


def tag(name: str, *children: Child, **attributes: object) -> Element:
    """`class_` is written class, and `text_anchor` text-anchor."""
    element = Element(name)
    for key, value in attributes.items():
        text = f"{round(value, 3):.12g}" if isinstance(value, float) else str(value)
        element.set(key.rstrip("_").replace("_", "-"), printable(text))
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif child and len(element):
            element[-1].tail = (element[-1].tail or "") + printable(child)
        elif child:
            element.text = (element.text or "") + printable(child)
    return element


def written(element: Element) -> str:
    """In ASCII, which survives any shell's redirection."""
    content: bytes = tostring(element, "us-ascii", "html")
    return content.decode() + "\n"
