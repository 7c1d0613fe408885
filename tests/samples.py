"""Small files of every format that Council reads, made on the spot."""

import io
import struct
import textwrap
import zlib


def pdf(pages: list[str | None], *, encrypted: bool = False) -> bytes:
    """One page for each text (Windows-1252, wrapped). None is a scanned page: only a picture."""
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Count %d /Kids [%s] >>"
        % (len(pages), b" ".join(b"%d 0 R" % (5 + 2 * n) for n in range(len(pages)))),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
        _stream(
            b"\x80",
            b"/Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8",
        ),
    ]
    for text in pages:
        objects.append(
            b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents %d 0 R /Resources "
            b"<< /Font << /F 3 0 R >> /XObject << /Scan 4 0 R >> >> >>" % (len(objects) + 2)
        )
        objects.append(_stream(b"612 0 0 792 0 0 cm /Scan Do" if text is None else _typeset(text)))
    return pdf_of(objects, encrypted=encrypted)


def pdf_of(objects, *, encrypted: bool = False) -> bytes:
    """A PDF of these objects, numbered from 1. The first is its catalogue."""
    objects = list(objects)
    body = b"%PDF-1.4\n"
    index = b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, content in enumerate(objects, 1):
        index += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    trailer = b"/Size %d /Root 1 0 R" % (len(objects) + 1)
    if encrypted:  # a lock that the empty password does not open
        key = b"<" + b"ab" * 32 + b">"
        trailer += b" /ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4"
        trailer += b" /O %s /U %s >>" % (key, key)
    return body + index + b"trailer\n<< %s >>\nstartxref\n%d\n%%%%EOF\n" % (trailer, len(body))


def _stream(content: bytes, attributes: bytes = b"") -> bytes:
    return b"<< %s /Length %d >>\nstream\n%s\nendstream" % (attributes, len(content), content)


def _typeset(text: str) -> bytes:
    lines = [
        line
        for paragraph in text.splitlines()
        for line in textwrap.wrap(paragraph, 110, break_on_hyphens=False)
    ]
    shown = b" ".join(b"<%s> Tj T*" % line.encode("cp1252").hex().encode() for line in lines)
    return b"BT /F 9 Tf 11 TL 40 750 Td %s ET" % shown


def png(width: int = 32, height: int = 32, *, rows: int | None = None) -> bytes:
    """A red picture. With `rows`, it holds only that many, whatever its header claims."""

    def chunk(kind: bytes, content: bytes) -> bytes:
        checksum = zlib.crc32(kind + content)
        return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", checksum)

    pixels = (b"\x00" + b"\xe8\x4c\x3d" * width) * (height if rows is None else rows)
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
        + chunk(b"IDAT", zlib.compress(pixels))
        + chunk(b"IEND", b"")
    )


def docx(*blocks: str | list[list[str]]) -> bytes:
    """A text is a paragraph, or a heading if it starts with "# ". A list of rows is a table."""
    from docx import Document

    document = Document()
    for block in blocks:
        if isinstance(block, list):
            _fill(document.add_table(len(block), len(block[0])), block)
        elif block.startswith("# "):
            document.add_heading(block[2:])
        else:
            document.add_paragraph(block)
    return saved(document)


def xlsx(sheets: dict[str, list[list]]) -> bytes:
    """Rows by sheet name. A cell is a value, or a pair of a value and its number format."""
    from openpyxl import Workbook

    workbook = Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row, cells in enumerate(rows, 1):
            for column, cell in enumerate(cells, 1):
                if isinstance(cell, tuple):
                    sheet.cell(row, column, cell[0]).number_format = cell[1]
                else:
                    sheet.cell(row, column, cell)
    return saved(workbook)


def pptx(*slides: dict) -> bytes:
    """Each slide may have a `title`, a `body`, a `table` (a list of rows) and `notes`."""
    from pptx import Presentation

    deck = Presentation()
    for content in slides:
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = content.get("title", "")
        slide.placeholders[1].text = content.get("body", "")
        if rows := content.get("table"):
            frame = slide.shapes.add_table(len(rows), len(rows[0]), 0, 5_000_000, 900_000, 900_000)
            _fill(frame.table, rows)
        if notes := content.get("notes"):
            slide.notes_slide.notes_text_frame.text = notes
    return saved(deck)


def html(title: str, *paragraphs: str) -> bytes:
    """An article between a menu and a footer. The paragraphs are markup."""
    article = "".join(text if text.startswith("<") else f"<p>{text}</p>" for text in paragraphs)
    return (
        f'<!doctype html>\n<html><head><meta charset="utf-8"><title>{title}</title></head>\n<body>'
        '<nav><a href="/">Home</a> <a href="/pricing">Pricing</a></nav>\n'
        f"<article><h1>{title}</h1>\n{article}</article>\n"
        "<footer>All rights reserved</footer></body></html>\n"
    ).encode()


def saved(document) -> bytes:
    """The bytes of a Word, Excel or PowerPoint object."""
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _fill(table, rows: list[list[str]]) -> None:
    for row, cells in enumerate(rows):
        for column, text in enumerate(cells):
            table.cell(row, column).text = text
