"""What OpenDocument text, slides and sheets share: their styles and comments."""

from typing import Any

from council_adapters.documents.parsers import notation
from council_adapters.documents.parsers.notation import LOWERED, RAISED, STRUCK, Mark
from council_adapters.documents.parsers.package import Package, attribute


def text_styles(package: Package) -> dict[str, dict[str, str]]:
    """Returns each style's text properties by their names, with those that it inherits."""
    styles: dict[str, dict[str, str]] = {}
    for part in sorted({"styles.xml", "content.xml"}.intersection(package.names), reverse=True):
        for style in package.tree(part).iterfind("*/{*}style"):
            own = (each.attrib.items() for each in style.iterfind("{*}text-properties"))
            styles[attribute(style, "name")] = {
                **styles.get(attribute(style, "parent-style-name"), {}),
                **{key.rpartition("}")[2]: value for items in own for key, value in items},
            }
    return styles


def mark_of(properties: dict[str, str]) -> Mark | None:
    position = properties.get("text-position", "0").split()[0].rstrip("%")
    if position != "0":
        return LOWERED if position.startswith(("sub", "-")) else RAISED
    return STRUCK if properties.get("text-line-through-style", "none") != "none" else None


def take_comment(annotation: Any) -> str:
    """Returns a comment as text, and empties its element."""
    text = " ".join("".join(each.itertext()) for each in annotation.iter("{*}p"))
    author = annotation.findtext("{*}creator")
    annotation.clear(keep_tail=True)
    return notation.comment(text, author)
