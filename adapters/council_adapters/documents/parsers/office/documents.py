"""Turns anydoc's blocks into an outline, with a section for each heading or slide."""

import re
from collections.abc import Iterable, Iterator

import anydoc
from anydoc import Block, Inline

from council_adapters.documents.parsers import images, notation
from council_adapters.documents.parsers.office import preparation
from council_adapters.documents.parsers.office.preparation import LOCATOR
from council_adapters.documents.parsers.outline import Outline
from council_adapters.documents.parsers.source import Source
from council_adapters.documents.tables.grid import Grid, Merge
from council_core.ports.documents import Unreadable
from council_core.reasons import Reason


def read_word(source: Source, outline: Outline) -> None:
    _Walk(preparation.word(source.data), "docx", outline).add_all()


def read_powerpoint(source: Source, outline: Outline) -> None:
    _Walk(preparation.powerpoint(source.data), "pptx", outline).add_all()


def read_open_text(source: Source, outline: Outline) -> None:
    _Walk(preparation.open_document(source.data), "odt", outline).add_all()


def read_open_slides(source: Source, outline: Outline) -> None:
    _Walk(preparation.open_document(source.data), "odp", outline).add_all()


def read_epub(source: Source, outline: Outline) -> None:
    _Walk(preparation.epub(source.data), "epub", outline).add_all()


def read_rich_text(source: Source, outline: Outline) -> None:
    _Walk(preparation.rich_text(source.data), "rtf", outline).add_all()
    unescaped = re.sub(rb"\\[\\{}]", b"", source.data)
    if unescaped.count(b"{") > unescaped.count(b"}"):
        outline.warn(Reason.of("PARTLY_READ.damaged"))


def read_old_word(source: Source, outline: Outline) -> None:
    _Walk(source.data, "doc", outline).add_all()
    outline.warn(Reason.of("PARTLY_READ.doc"))


def read_old_powerpoint(source: Source, outline: Outline) -> None:
    _Walk(source.data, "ppt", outline).add_all()
    outline.warn(Reason.of("PARTLY_READ.ppt"))


def read_binary_excel(source: Source, outline: Outline) -> None:
    _Walk(source.data, "xlsx", outline).add_all()
    outline.warn(Reason.of("PARTLY_READ.xlsb"))


class _Walk:
    def __init__(self, data: bytes, kind: anydoc.Format, outline: Outline) -> None:
        try:
            document = anydoc.to_document(data, kind)
        except anydoc.EncryptedError as error:
            raise Unreadable("FILE_ENCRYPTED") from error
        except anydoc.ResourceLimitError as error:
            raise Unreadable("READ_FAILED") from error
        self._kind, self._outline = kind, outline
        self._blocks, self._assets = document.blocks, document.assets
        self._notes = {note.id: note.blocks for note in document.notes}
        self._note_numbers: dict[str, int] = {}
        self._pictures: list[int | None] = []
        self._has_words = False

    def add_all(self) -> None:
        for locator, blocks in self._divided():
            if locator:
                self._outline.start(locator)
            self._pictures, self._has_words = [], False
            parts = list(self._parts(blocks))
            if self._has_words or not self._add_as_scans(locator):
                self._add(parts, by_heading=not locator)
                self._outline.pictures_left_out += len(self._pictures)
        self._outline.start("footnotes")
        for note, blocks in self._notes.items():
            if text := self._text(blocks):
                self._outline.add(f"{self._note_mark(note)} {text}")

    def _divided(self) -> list[tuple[str, list[Block]]]:
        """Returns the blocks under each locator that was written into the file."""
        divisions: list[tuple[str, list[Block]]] = [("", [])]
        for block in self._blocks:
            texts = (each.text or "" for each in _innermost(block).content or ())
            if (text := "".join(texts)).startswith(LOCATOR):
                divisions.append((text.removeprefix(LOCATOR), []))
            else:
                divisions[-1][1].append(block)
        return divisions

    def _add_as_scans(self, locator: str) -> bool:
        """Adds the pictures of a slide or document that has no words, if they can all be shown."""
        files = [self._assets[at].data for at in self._pictures if at is not None]
        if len(files) < len(self._pictures) or not all(map(images.can_open, files)):
            return False
        for number, data in enumerate(files, 1):
            self._outline.add_scan(locator or f"picture {number}", images.scan_of, data)
        return True

    def _add(self, parts: Iterable[tuple[Block, str | Grid]], *, by_heading: bool) -> None:
        heading = ""
        for block, part in parts:
            if isinstance(part, Grid):
                self._outline.add_table(part, heading if self._kind == "xlsx" else None)
            elif block.kind == "heading" and by_heading:
                self._outline.heading(heading := part)
            else:
                self._outline.add(part)

    def _parts(self, blocks: Iterable[Block]) -> Iterator[tuple[Block, str | Grid]]:
        for block in blocks:
            if block.table and block.table.kind == "data":
                yield block, self._grid(block.table)
            elif block.table:
                cells = (slot.cell for row in block.table.grid for slot in row if slot.cell)
                yield from self._parts(inner for cell in cells for inner in cell.blocks)
            elif block.list:
                yield block, "\n".join(self._items(block.list))
            elif block.blocks and self._kind in {"pptx", "odp", "ppt"}:
                yield block, (notes := self._text(block.blocks)) and f"Notes: {notes}"
            elif block.blocks:
                yield from self._parts(block.blocks)
            elif block.text:
                self._has_words = True
                yield block, notation.equation(block.text) if block.kind == "math" else block.text
            else:
                yield block, self._inline(block.content or ()).strip()

    def _text(self, blocks: Iterable[Block]) -> str:
        texts = (
            part if isinstance(part, str) else "\n".join(" | ".join(row) for _, row in part.rows)
            for _, part in self._parts(blocks)
        )
        return "\n".join(filter(None, texts))

    def _grid(self, table: anydoc.Table) -> Grid:
        # `header_rows` is anydoc's guess as often as the author's word, so it is not used.
        grid = Grid([])
        for number, slots in enumerate(table.grid, 1):
            cells = [slot.cell for slot in slots]
            grid.rows.append((number, [self._text(cell.blocks) if cell else "" for cell in cells]))
            grid.merges += [
                Merge(number, at, number + cell.row_span - 1, at + cell.col_span - 1)
                for at, cell in enumerate(cells)
                if cell and cell.row_span * cell.col_span > 1
            ]
            runs = (r for cell in cells if cell for b in cell.blocks for r in b.content or ())
            if all(run.style.bold for run in runs if run.style):
                grid.marked.add(number)
        return grid

    def _items(self, listing: anydoc.List) -> Iterator[str]:
        for number, item in enumerate(listing.items, listing.start):
            label = item.marker_label or notation.list_label(listing.marker, number)
            yield f"{label} {self._text(item.blocks)}".replace("\n", "\n  ")

    def _inline(self, inlines: Iterable[Inline]) -> str:
        text, after_equation = "", False
        for each in inlines:
            if each.kind == "math":  # Spaces keep 2, 1/4 and 5 from becoming 21/45.
                text = f"{text.rstrip(' ')} {notation.equation(each.text or '')}"
            else:
                run = self._run(each)
                text += f" {run}" if after_equation and run[:1].isalnum() else run
            after_equation = each.kind == "math"
            self._has_words |= bool(each.text and each.text.strip())
        return text

    def _run(self, run: Inline) -> str:
        if run.target:
            text = self._inline(run.content or ())
            return notation.link(text, run.target.value) if run.target.kind == "external" else text
        if run.source:
            self._pictures.append(run.source.asset_id)
            return notation.picture(run.alt)
        if run.note_id:
            return self._note_mark(run.note_id)
        if run.checked is not None:
            return f"{notation.checkbox(run.checked)} "
        if run.style and run.style.strike:
            return notation.STRUCK.around(run.text or "")
        return "\n" if run.kind == "line_break" else run.text or ""

    def _note_mark(self, note: str) -> str:
        return f"[^{self._note_numbers.setdefault(note, len(self._note_numbers) + 1)}]"


def _innermost(block: Block) -> Block:
    """Returns the block, or the paragraph in it if a slide's style made that a list."""
    items = block.list.items if block.list else []
    return items[0].blocks[0] if len(items) == 1 and items[0].blocks else block
