"""Writes the same content in each format, by the formats' specifications.

A paragraph is a list of runs, each a text or a pair of a text and "raised", "lowered" or "struck".
A table is its rows and its merges, as (top, left, bottom, right) from 0.
"""

import io
import struct
from email.message import EmailMessage

import openpyxl
import xlsxwriter
import xlwt
from docx import Document
from pptx import Presentation

from tests import samples
from tests.adapters.documents.reading import zipped

OASIS = "urn:oasis:names:tc:opendocument:xmlns"
ODF = " ".join(
    f'xmlns:{prefix}="{OASIS}:{prefix.replace("draw", "drawing")}:1.0"'
    for prefix in ("office", "style", "text", "table", "draw", "presentation")
)
ODF_STYLES = "".join(
    f'<style:style style:name="{name}" style:family="text"><style:text-properties {setting}/>'
    "</style:style>"
    for name, setting in [
        ("raised", 'style:text-position="super 58%"'),
        ("lowered", 'style:text-position="sub 58%"'),
        ("struck", 'style:text-line-through-style="solid"'),
    ]
) + (
    '<text:list-style style:name="numbered"><text:list-level-style-number text:level="1" '
    'style:num-format="1" style:num-suffix="."/></text:list-style>'
)


def runs_of(paragraph):
    return [(run, None) if isinstance(run, str) else run for run in paragraph]


def spans(rows, merges):
    """Yields each row as (text, rows down, columns across), with None where a merge covers."""
    sizes = {(top, left): (low - top + 1, right - left + 1) for top, left, low, right in merges}
    covered = {
        (r + down, c + across)
        for (r, c), (h, w) in sizes.items()
        for down in range(h)
        for across in range(w)
    }
    covered -= sizes.keys()
    for r, row in enumerate(rows):
        yield [
            None if (r, c) in covered else (text, *sizes.get((r, c), (1, 1)))
            for c, text in enumerate(row)
        ]


# Web pages, books and e-mail


def html(body):
    return f'<html xmlns="http://www.w3.org/1999/xhtml"><body>{body}</body></html>'.encode()


def html_runs(paragraph):
    tags = {"raised": "sup", "lowered": "sub", "struck": "s", None: "span"}
    return "<p>{}</p>".format("".join(f"<{tags[s]}>{t}</{tags[s]}>" for t, s in runs_of(paragraph)))


def html_table(rows, merges):
    cell = '<td rowspan="{1}" colspan="{2}">{0}</td>'
    lines = ("".join(cell.format(*each) for each in row if each) for row in spans(rows, merges))
    return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"


def epub(body):
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": f'<container xmlns="{OASIS}:container">'
            '<rootfiles><rootfile full-path="book.opf"/></rootfiles></container>',
            "book.opf": '<package xmlns="http://www.idpf.org/2007/opf"><manifest>'
            '<item id="a" href="a.xhtml" media-type="application/xhtml+xml"/></manifest>'
            '<spine><itemref idref="a"/></spine></package>',
            "a.xhtml": html(body),
        }
    )


def eml(body, files=()):
    message = EmailMessage()
    message.set_content("Plain copy")
    message.add_alternative(html(body).decode(), subtype="html", cte="base64")
    for name, data in dict(files).items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return bytes(message)


def msg(body, files=()):
    def properties(header, texts, others=()):
        """Returns a storage's streams. A text is type 0x1F, bytes 0x102, and a number 3."""
        streams, listing = {}, header
        for tag, value in texts.items():
            kind, data = (
                (0x1F, value.encode("utf-16-le")) if isinstance(value, str) else (0x102, value)
            )
            streams[f"__substg1.0_{tag:04X}{kind:04X}"] = data
            listing += struct.pack("<HHIQ", kind, tag, 6, len(data))
        listing += b"".join(struct.pack("<HHIQ", 3, tag, 6, value) for tag, value in others)
        return {**streams, "__properties_version1.0": listing}

    root = properties(bytes(32), {0x001A: "IPM.Note", 0x1013: html(body)}, [(0x3FDE, 65001)])
    for at, (name, data) in enumerate(dict(files).items()):
        attachment = properties(bytes(8), {0x3707: name, 0x3701: data}, [(0x3705, 1)])
        root[f"__attach_version1.0_#{at:08X}"] = attachment
    return compound(root)


# Office


def docx_runs(paragraph):
    document = Document()
    written = document.add_paragraph()
    for text, style in runs_of(paragraph):
        font = written.add_run(text).font
        font.superscript, font.strike = style == "raised", style == "struck"
        font.subscript = style == "lowered"
    return samples.saved(document)


def pptx_runs(paragraph):
    deck = Presentation()
    box = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 9, 9)
    settings = {"raised": {"baseline": "30000"}, "struck": {"strike": "sngStrike"}, None: {}}
    settings["lowered"] = {"baseline": "-25000"}
    for text, style in runs_of(paragraph):
        run = box.text_frame.paragraphs[0].add_run()
        run.text = text
        run.font._element.attrib.update(settings[style])
    return samples.saved(deck)


def xlsx_runs(paragraph):
    settings = {"raised": {"font_script": 1}, "struck": {"font_strikeout": True}, None: {}}
    settings["lowered"] = {"font_script": 2}
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        parts = [p for t, s in runs_of(paragraph) for p in (book.add_format(settings[s]), t)]
        book.add_worksheet().write_rich_string(0, 0, *parts)
    return file.getvalue()


def xls_runs(paragraph):
    settings = {"raised": "escapement superscript", "struck": "struck_out on", None: ""}
    settings["lowered"] = "escapement subscript"
    book = xlwt.Workbook()
    runs = [(text, xlwt.easyfont(settings[style])) for text, style in runs_of(paragraph)]
    book.add_sheet("S").write_rich_text(0, 0, runs)
    return samples.saved(book)


def docx_table(rows, merges):
    def cell(text, down, across, merge="restart"):
        merged = f'<w:vMerge w:val="{merge}"/>' if down > 1 else ""
        content = f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"
        return f'<w:tc><w:tcPr><w:gridSpan w:val="{across}"/>{merged}</w:tcPr>{content}</w:tc>'

    lines = [[cell(*each) if each else "" for each in row] for row in spans(rows, merges)]
    for top, left, bottom, right in merges:
        for line in lines[top + 1 : bottom + 1]:
            line[left] = cell("", 2, right - left + 1, "continue")
    return docx(f"<w:tbl>{''.join('<w:tr>' + ''.join(line) + '</w:tr>' for line in lines)}</w:tbl>")


def docx(body):
    schemas = "http://schemas.openxmlformats.org"
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "_rels/.rels": f'<Relationships xmlns="{schemas}/package/2006/relationships">'
            '<Relationship Id="a" Target="word/document.xml" '
            f'Type="{schemas}/officeDocument/2006/relationships/officeDocument"/></Relationships>',
            "word/document.xml": f'<w:document xmlns:w="{schemas}/wordprocessingml/2006/main" '
            f'xmlns:m="{schemas}/officeDocument/2006/math"><w:body>{body}</w:body></w:document>',
        }
    )


def pptx_table(rows, merges):
    deck = Presentation(io.BytesIO(samples.pptx({"table": rows})))
    table = deck.slides[0].shapes[-1].table
    for top, left, bottom, right in merges:
        table.cell(top, left).merge(table.cell(bottom, right))
    return samples.saved(deck)


def stored(text):
    return int(text) if text.isdecimal() else text or None


def xlsx_table(rows, merges):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(list(map(stored, row)))
    for top, left, bottom, right in merges:
        book.active.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
    return samples.saved(book)


def xls_table(rows, merges):
    book = xlwt.Workbook()
    sheet = book.add_sheet("S")
    for r, row in enumerate(spans(rows, merges)):
        for c, cell in enumerate(row):
            if cell and cell[1:] == (1, 1):
                sheet.write(r, c, stored(cell[0]))
            elif cell:
                sheet.write_merge(r, r + cell[1] - 1, c, c + cell[2] - 1, stored(cell[0]))
    return samples.saved(book)


def xlsb_table(rows, merges):
    def record(kind, payload=b""):
        kind = bytes([kind]) if kind < 128 else bytes([kind & 127 | 128, kind >> 7])
        return kind + bytes([len(payload)]) + payload

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    def relation(kind, target):
        return (
            '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
            '<Relationship Id="a" Type="http://schemas.openxmlformats.org/officeDocument/2006/'
            f'relationships/{kind}" Target="{target}"/></Relationships>'
        )

    sheet = b""
    for r, row in enumerate(rows):
        sheet += record(0, struct.pack("<I13x", r))
        sheet += b"".join(record(6, struct.pack("<II", c, 0) + wide(t)) for c, t in enumerate(row))
    sheet += b"".join(record(176, struct.pack("<4I", m[0], m[2], m[1], m[3])) for m in merges)
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "_rels/.rels": relation("officeDocument", "xl/workbook.bin"),
            "xl/_rels/workbook.bin.rels": relation("worksheet", "sheet.bin"),
            "xl/workbook.bin": record(156, bytes(8) + wide("a") + wide("S")),
            "xl/sheet.bin": sheet,
        }
    )


def doc(text):
    header = bytearray(1024)
    struct.pack_into("<HHxxH", header, 0, 0xA5EC, 0xC1, 0x409)
    struct.pack_into("<II", header, 0x18, len(header), len(header) + len(text) + 1)
    struct.pack_into("<I", header, 0x4C, len(text) + 1)
    return compound({"WordDocument": bytes(header) + f"{text}\r".encode("cp1252")})


def ppt(text):
    def record(kind, payload, version=0):
        return struct.pack("<HHI", version, kind, len(payload)) + payload

    words = record(3999, struct.pack("<I", 4)) + record(4000, text.encode("utf-16-le"))
    return compound({"PowerPoint Document": record(1006, words, version=15)})


def compound(tree):
    """Returns the old Office container of under 60 KB. A dict in the tree is a folder."""
    end, none, entries, sectors, small = 0xFFFFFFFE, 0xFFFFFFFF, [], [], []

    def place(data, size, pool):
        pieces = [data[at : at + size].ljust(size, b"\0") for at in range(0, len(data), size)]
        start = len(pool)
        pool += [(piece, start + at + 1) for at, piece in enumerate(pieces)]
        pool[-1] = pieces[-1], end
        return start

    def add(name, content, kind):
        entries.append(entry := {"name": name, "kind": kind, "next": none, "child": none})
        at, entry["start"], entry["size"] = len(entries) - 1, 0, 0
        if kind == 2:
            pool = (64, small) if len(content) < 4096 else (512, sectors)
            entry["start"], entry["size"] = place(content, *pool), len(content)
            return at
        for inner in sorted(content, key=lambda each: (len(each), each.upper()), reverse=True):
            child = add(inner, content[inner], 1 if isinstance(content[inner], dict) else 2)
            entries[child]["next"], entry["child"] = entry["child"], child
        return at

    def table(pool):
        return b"".join(struct.pack("<I", link) for _, link in pool).ljust(512, b"\xff")

    add("Root Entry", tree, 5)
    packed = b"".join(piece for piece, _ in small)
    entries[0] |= {"start": place(packed, 512, sectors), "size": len(packed)}
    small_table = place(table(small), 512, sectors)
    listing = b"".join(
        struct.pack("<64sHBB", e["name"].encode("utf-16-le"), 2 * len(e["name"]) + 2, e["kind"], 1)
        + struct.pack("<3I36xIQ", none, e["next"], e["child"], e["start"], e["size"])
        for e in entries
    )
    directory = place(listing, 512, sectors)
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack("<16x5H6x", 62, 3, 0xFFFE, 9, 6)
    header += struct.pack("<10I", 0, 1, directory, 0, 4096, small_table, 1, end, 0, len(sectors))
    allocation = table([*sectors, (b"", 0xFFFFFFFD)])
    return header.ljust(512, b"\xff") + b"".join(piece for piece, _ in sectors) + allocation


# OpenDocument


def odf(kind, body):
    return zipped(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "content.xml": f"<office:document-content {ODF}><office:automatic-styles>{ODF_STYLES}"
            f"</office:automatic-styles><office:body><office:{kind}>{body}</office:{kind}>"
            "</office:body></office:document-content>",
        }
    )


def odt(body):
    return odf("text", body)


def odp(body):
    inner = body if body.startswith("<table:") else f"<draw:text-box>{body}</draw:text-box>"
    return odf("presentation", f"<draw:page><draw:frame>{inner}</draw:frame></draw:page>")


def ods(body):
    cell = f"<table:table-row><table:table-cell>{body}</table:table-cell></table:table-row>"
    return odf(
        "spreadsheet", body if body.startswith("<table:") else f"<table:table>{cell}</table:table>"
    )


def odf_runs(paragraph):
    runs = (f'<text:span text:style-name="{s}">{t}</text:span>' for t, s in runs_of(paragraph))
    return f"<text:p>{''.join(runs)}</text:p>"


def odf_table(rows, merges):
    cell = (
        '<table:table-cell table:number-rows-spanned="{1}" table:number-columns-spanned="{2}">'
        "<text:p>{0}</text:p></table:table-cell>"
    )
    lines = (
        "".join(cell.format(*each) if each else "<table:covered-table-cell/>" for each in row)
        for row in spans(rows, merges)
    )
    body = "".join(f"<table:table-row>{line}</table:table-row>" for line in lines)
    return f'<table:table table:name="S">{body}</table:table>'


# RTF and PDF


def rtf(body):
    return rf"{{\rtf1\ansi {body}}}".encode()


def rtf_runs(paragraph):
    words = {"raised": r"\super ", "lowered": r"\sub ", "struck": r"\strike ", None: ""}
    return rtf("".join(f"{{{words[style]}{text}}}" for text, style in runs_of(paragraph)))


def rtf_table(rows, merges):
    body = ""
    for r, row in enumerate(rows):
        # A cell merged across is one cell that ends further right.
        inner = {
            c for t, left, b, right in merges if t <= r <= b for c in range(left + 1, right + 1)
        }
        starts = [c for c in range(len(row)) if c not in inner]
        edges = "".join(rf"\cellx{1000 * c}" for c in [*starts[1:], len(row)])
        body += rf"\trowd{edges}" + "".join(rf"\intbl {row[c]}\cell" for c in starts) + r"\row"
    return rtf(body)


def at(x, y, text, size=10):
    return f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET "


def pdf_runs(paragraph):
    """Sets the runs in a typewriter face, whose letters are 0.6 of their size wide."""
    drawn, x = "", 50
    for text, style in runs_of(paragraph):
        size, rise = (7, 4) if style == "raised" else (10, 0)
        drawn, start, x = drawn + at(x, 700 + rise, text, size), x, x + 0.6 * size * len(text)
        drawn += f"{start} 702.5 {x - start} 0.5 re f " if style == "struck" else ""
    return pdf(drawn, font="Courier")


def pdf_table(rows, _merges):
    cells = ((c, r, text) for r, row in enumerate(rows) for c, text in enumerate(row) if text)
    return pdf("".join(at(50 + 90 * c, 700 - 14 * r, text) for c, r, text in cells))


def pdf(drawn, *annotations, font="Helvetica"):
    listed = " ".join(f"{6 + n} 0 R" for n in range(len(annotations)))
    return samples.pdf_of(
        each.encode("cp1252")
        for each in [
            f"<< /Type /Catalog /Pages 2 0 R /AcroForm << /Fields [{listed}] >> >>",
            "<< /Type /Pages /Count 1 /Kids [3 0 R] >>",
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R "
            f"/Resources << /Font << /F 5 0 R >> >> /Annots [{listed}] >>",
            f"<< /Length {len(drawn)} >>\nstream\n{drawn}\nendstream",
            f"<< /Type /Font /Subtype /Type1 /BaseFont /{font} >>",
            *(f"<< /Type /Annot {each} >>" for each in annotations),
        ]
    )


def markdown_table(rows, _merges):
    lines = [f"|{'|'.join(row)}|" for row in rows]
    return "\n".join([lines[0], "|-" * len(rows[0]) + "|", *lines[1:]])


PARAGRAPHS = {
    "docx": docx_runs,
    "pptx": pptx_runs,
    "xlsx": xlsx_runs,
    "xls": xls_runs,
    "rtf": rtf_runs,
    "pdf": pdf_runs,
    **{f.__name__: lambda runs, f=f: f(odf_runs(runs)) for f in (odt, odp, ods)},
    **{f.__name__: lambda runs, f=f: f(html_runs(runs)) for f in (html, epub, eml, msg)},
}
TABLES = {
    "csv": lambda rows, _: "\n".join(map(",".join, rows)),
    "md": markdown_table,
    "docx": docx_table,
    "pptx": pptx_table,
    "xlsx": xlsx_table,
    "xls": xls_table,
    "xlsb": xlsb_table,
    "rtf": rtf_table,
    "pdf": pdf_table,
    **{f.__name__: lambda *table, f=f: f(odf_table(*table)) for f in (odt, odp, ods)},
    **{f.__name__: lambda *table, f=f: f(html_table(*table)) for f in (html, epub, eml, msg)},
}
