"""The ZIP of XML parts that Office, OpenDocument and EPUB files are."""

import io
import posixpath
import zipfile
from typing import Any, NamedTuple

from lxml import etree


class Relation(NamedTuple):
    kind: str
    """The last word of its type, such as "comments"."""
    target: str
    """A part's name, or an outside address."""


class Package:
    """Parts are parsed strictly, so a damaged one raises an error instead of going missing."""

    def __init__(self, data: bytes) -> None:
        self.archive = zipfile.ZipFile(io.BytesIO(data))
        self.names = self.archive.namelist()
        self._trees: dict[str, Any] = {}

    def tree(self, name: str) -> Any:
        """Returns a part's root element. Changes to it are kept by `saved`."""
        if name not in self._trees:
            parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
            self._trees[name] = etree.fromstring(self.archive.read(name), parser)
        return self._trees[name]

    def relations(self, name: str = "") -> dict[str, Relation]:
        """Returns what a part, or with no name the package, refers to, by id."""
        folder, file = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        found = {}
        for entry in self.tree(listing).iter("{*}Relationship") if listing in self.names else ():
            target = entry.get("Target")
            if entry.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
            found[entry.get("Id")] = Relation(entry.get("Type").rpartition("/")[2], target)
        return found

    def related(self, name: str, *kinds: str) -> list[str]:
        return [target for kind, target in self.relations(name).values() if kind in kinds]

    @property
    def main_part(self) -> str:
        return self.related("", "officeDocument")[0]

    def saved(self, replaced: dict[str, bytes] | None = None) -> bytes:
        changed = {name: etree.tostring(tree) for name, tree in self._trees.items()}
        changed |= replaced or {}
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as copy:
            for name in dict.fromkeys(self.names):
                copy.writestr(name, changed.get(name) or self.archive.read(name))
        return file.getvalue()


def attribute(element: Any, name: str, default: str = "") -> str:
    """Returns an attribute in any namespace, since Strict Office files have their own."""
    values = () if element is None else element.attrib.items()
    return next((value for key, value in values if key.rpartition("}")[2] == name), default)


def is_on(setting: Any) -> bool:
    """Whether an Office element that is a switch, such as bold, is there and on."""
    return setting is not None and attribute(setting, "val", "1") in {"1", "true", "on"}


def become_text(element: Any, text: str) -> None:
    """Turns an element of a Word run into the run's text."""
    element.clear(keep_tail=True)
    element.tag, element.text = etree.QName(etree.QName(element).namespace, "t"), text
    element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")


def local_name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def paragraphs_in(element: Any) -> list[str]:
    """Returns the plain text of an Office element's paragraphs."""
    texts = ("".join(t.text or "" for t in each.iter("{*}t")) for each in element.iter("{*}p"))
    return [text for text in texts if text.strip()]
