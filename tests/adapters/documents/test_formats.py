import base64
import io
from datetime import date, datetime, time, timedelta

import pytest
from docx import Document
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl import load_workbook
from PIL import Image
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from council_adapters.documents import limits
from council_adapters.documents.parsers.sheets.cells import as_shown
from council_adapters.documents.parsers.source import Source
from council_core.ports.documents import Unreadable
from council_core.presentation.messages import explain, message
from tests import samples
from tests.adapters.documents.reading import read, sections, text, zipped
from tests.adapters.documents.writers import compound

COSTS = [["Item", "Cost", "Owner"], ["Rent", "1200", "Ana"], ["Power", "45", "Bo"]]
COST_LINES = "| Item | Cost | Owner |\n| Rent | 1200 | Ana |\n| Power | 45 | Bo |"
CSV = "".join(",".join(row) + "\n" for row in COSTS)
# A red square, encoded once, since the library that reads HEIC cannot write it.
RED_HEIC = """
AAAAHGZ0eXBoZWljAAAAAG1pZjFoZWljbWlhZgAAAVZtZXRhAAAAAAAAACFoZGxyAAAAAAAAAABwaWN0AAAAAAAAAAAAAAAA
AAAAACJpbG9jAAAAAERAAAEAAQAAAAABegABAAAAAAAAAB0AAAAjaWluZgAAAAAAAQAAABVpbmZlAgAAAAABAABodmMxAAAA
AA5waXRtAAAAAAABAAAA1mlwcnAAAAC3aXBjbwAAAHhodmNDAQNwAAAAkAAAAAAAHvAA/P34+AAADwNgAAEAGEABDAH//wNw
AAADAJAAAAMAAAMAHroCQGEAAQArQgEBA3AAAAMAkAAAAwAAAwAeoCCBBZbqSSmubgIaDAgAAAMAyAAAAwAIQGIAAQAHRAHB
crAiQAAAABNjb2xybmNseAABAA0ABoAAAAAUaXNwZQAAAAAAAABAAAAAQAAAABBwaXhpAAAAAAMICAgAAAAXaXBtYQAAAAAA
AAABAAEEgQIDBAAAACVtZGF0AAAAGSgBrxOA5qhw0//+JpR//Trnh+nl0tJ5v3w=
"""


def test_markdown_has_a_section_for_each_heading_outside_code():
    markdown = "Intro\n\n# Plan\n## Steps\n```sh\n# not a heading\n```\n\nCosts\n---\n"
    table = "|Item|Cost|Owner|\n|-|-|-|\n|Rent|1200|Ana|\n|Power|45|Bo|\n"
    assert sections("plan.MD", markdown + table) == [
        ("", "Intro"),
        ("Steps", "Plan\n\nSteps\n\n```sh\n# not a heading\n```"),
        ("Costs", f"Costs\n\n{COST_LINES}"),
    ]


def test_logs_and_code_are_located_by_line_and_kept_whole():
    code = "\n".join(f"    # step {number}, then; more" for number in range(1, 101))
    assert text("job.py", code) == code
    assert sections("job.py", code)[-1][0].endswith("–100")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("costs.csv", CSV),
        ("COSTS.CSV", CSV.replace(",", ";").replace("\n", "\r\n").encode("utf-16")),
        ("costs.txt", CSV.replace(",", "\t").encode("utf-16-le")),
        ("costs.xls", CSV),
        ("costs.csv", CSV.replace("\nPower", "\n\nPower") + ",,\n"),
        ("costs.csv", samples.xlsx({"Costs": COSTS})),
        ("costs.xls", "<table>" + "".join(f"<tr><td>{'<td>'.join(row)}" for row in COSTS)),
    ],
    ids=range(7),
)
def test_a_table_reads_the_same_however_it_was_exported(name, data):
    assert text(name, data) == COST_LINES


@pytest.mark.parametrize(
    ("data", "lines"),
    [
        (
            '{"plan": {"name": "Caf\\u00e9\\u0000", "items": [{"cost": 1.10, "paid": true}]}}',
            "plan.name: Café\nplan.items[0]: cost: 1.10; paid: true",
        ),
        ('{"a": 1}\n{"a": null}\n', "[0]: a: 1\n[1]: a: null"),
        ('{"a": 1, // why\n}', '{"a": 1, // why\n}'),
        ('{"a": 1, "a": 2}', '{"a": 1, "a": 2}'),
    ],
)
def test_json_values_keep_their_paths_and_loose_json_its_text(data, lines):
    assert text("data.json", data) == lines


def test_an_uploaded_page_keeps_its_content_and_drops_its_furniture():
    table = "<table><tr><th>Site<th>Item<th>Cost<tr><td rowspan=2>Oslo<td>Rent<td>9<tr><td>Gas<td>4"
    page = samples.html("Plan", "We <b>open</b> soon.<script>x()</script>", "<h2>Costs</h2>", table)
    assert sections("page", page.replace(b"</article>", b"</table></article>")) == [
        ("Plan", "Plan\n\nWe open soon."),
        ("Costs", "Costs\n\n| Site | Item | Cost |\n| Oslo | Rent | 9 |\n| Oslo | Gas | 4 |"),
    ]


def test_a_pdf_names_its_pages_and_keeps_scanned_ones_as_pictures():
    data = samples.pdf(["First", None, None, "", "Café “five”"])
    assert sections("no-extension", data) == [("page 1", "First"), ("page 5", "Café “five”")]
    assert [scan.locator for scan in read("report.pdf", data).scans] == ["page 2", "page 3"]


def test_a_scanners_stamp_does_not_make_a_scan_readable():
    stamped = samples.pdf([None]).replace(
        b"612 0 0 792 0 0 cm", b"BT /F 9 Tf 9 9 Td (Scanned by Acme) Tj ET 612 0 0 792 0 0 cm"
    )
    reading = read("scan.pdf", stamped)
    assert (reading.sections, len(reading.scans)) == ((), 1)


def test_a_document_or_slide_of_nothing_but_pictures_is_a_scan():
    document, deck = Document(), Presentation(io.BytesIO(samples.pptx({"title": "Plan"}, {})))
    document.add_picture(io.BytesIO(samples.png()))
    deck.slides[1].shapes.add_picture(io.BytesIO(samples.png()), 0, 0)
    assert [scan.locator for scan in read("a.docx", samples.saved(document)).scans] == ["picture 1"]
    assert [scan.locator for scan in read("a.pptx", samples.saved(deck)).scans] == ["slide 2"]


def test_scans_past_the_limit_are_named():
    pages, file = [Image.new("L", (8, 8))] * 22, io.BytesIO()
    pages[0].save(file, "TIFF", save_all=True, append_images=pages[1:])
    reading = read("fax.tif", file.getvalue())
    assert len(reading.scans) == 20
    assert "from page 21 on" in explain(reading.warning)


def test_a_heic_photo_becomes_a_jpeg():
    image = read("IMG_1.HEIC", base64.b64decode(RED_HEIC)).image
    red, green, _ = Image.open(io.BytesIO(image.data)).getpixel((0, 0))
    assert (image.media_type, red > 240, green < 15) == ("image/jpeg", True, True)


def test_a_list_of_json_records_is_a_table():
    [table] = read("a.json", '[{"id": "007", "cost": 1.50}, {"id": "8", "paid": true}]').tables
    assert table.columns == ["id", "cost", "paid"]
    assert table.rows == [["007", 1.5, None], ["8", None, True]]


def test_json_records_of_nothing_but_strings_are_judged_like_csv():
    data = '[{"id": "007", "cost": "1.50", "by": "Jo\\u0000"}, {"id": "8", "cost": "20"}]'
    assert read("a.json", data).tables[0].rows == [["007", 1.5, "Jo"], ["8", 20, None]]


def test_a_range_broken_over_two_lines_of_a_pdf_keeps_its_hyphen():
    found = text("a.pdf", samples.pdf(["Expect 10-\n20 long-\nterm hires."]))
    assert found.replace("\n", "") == "Expect 10-20 long-term hires."


def test_word_keeps_headings_paragraphs_and_tables_in_order():
    facts = [["Owner", "Ana"], ["Status", "Late"]]
    data = samples.docx("Intro", "# Costs", "Before", COSTS, "After", "# Facts", facts)
    assert sections("plan.docx", data) == [
        ("", "Intro"),
        ("Costs", f"Costs\n\nBefore\n\n{COST_LINES}\n\nAfter"),
        ("Facts", "Facts\n\n| Owner | Ana |\n| Status | Late |"),
    ]


def test_word_accepts_tracked_changes_and_reads_content_controls_and_footers():
    document = Document()
    changed = (
        f"<w:sdt {nsdecls('w')}><w:sdtContent><w:p><w:r><w:t>Pay </w:t></w:r>"
        "<w:del><w:r><w:delText>10</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>20</w:t></w:r></w:ins></w:p></w:sdtContent></w:sdt>"
    )
    document.element.body.insert(0, parse_xml(changed))
    document.sections[0].footer.paragraphs[0].text = "Draft"
    assert sections("a.docx", samples.saved(document)) == [("", "Pay 20"), ("footer", "Draft")]


def test_excel_shows_values_merges_hidden_sheets_and_formulas_without_results():
    rows = [
        ["Site", "Due", "Share"],
        ["Oslo", date(2026, 3, 1), (0.125, "0.0%")],
        [None, date(2026, 4, 1), "=1-C2"],
    ]
    workbook = load_workbook(io.BytesIO(samples.xlsx({"Costs": rows, "Old": [["Unused"]]})))
    workbook["Costs"].merge_cells("A2:A3")
    workbook["Old"].sheet_state = "hidden"
    assert sections("costs.xlsx", samples.saved(workbook)) == [
        (
            "Costs, rows 1–3",
            "| Site | Due | Share |\n| Oslo | 2026-03-01 | 12.5% |\n"
            "| Oslo | 2026-04-01 | =1-C2 (not calculated) |",
        ),
        ("Old (hidden), row 1", "Unused"),
    ]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (0.125, "0%", "13%"),
        (5, '0"%"', "5%"),
        (1234.5, '"$"#,##0.00', "$1,234.50"),
        (-1234.5, "#,##0.00\\ [$€-407]", "-1,234.50 €"),
        (-40, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"??_);_(@_)', "$(40)"),
        (-40, "0;[Red]0", "-40"),
        (2_500_000, '0.0,,"M"', "2.5M"),
        (501, "00000", "00501"),
        (1234.5, "0.00E+00", "1234.5"),
        (True, "General", "TRUE"),
        (datetime.combine(date(2026, 3, 1), time(9, 30)), "m/d/yy h:mm", "2026-03-01 09:30"),
        (timedelta(hours=26), "[h]:mm", "26:00:00"),
    ],
)
def test_a_cell_reads_as_a_person_sees_it(value, number_format, shown):
    assert as_shown(value, number_format) == shown


def test_powerpoint_gives_slides_with_their_tables_notes_and_charts():
    first = {"title": "Costs", "body": "Rising", "table": COSTS, "notes": "Ask Ana"}
    deck = Presentation(io.BytesIO(samples.pptx(first, {}, {})))
    figures = CategoryChartData()
    figures.categories = ["Q1", "Q2"]
    figures.add_series("Sales", [3, 4.5])
    deck.slides[2].shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 9000, 9000, figures)
    assert sections("deck.pptx", samples.saved(deck)) == [
        ("slide 1", f"Costs\n\n- Rising\n\n{COST_LINES}\n\nNotes: Ask Ana"),
        ("slide 3", "|  | Sales |\n| Q1 | 3 |\n| Q2 | 4.5 |"),
    ]


def test_a_photo_is_turned_upright_scaled_down_and_stripped():
    photo, file, exif = Image.new("RGB", (3200, 1600)), io.BytesIO(), Image.Exif()
    exif[0x0112] = 6  # taken with the phone on its side
    photo.save(file, "JPEG", exif=exif)
    image = read("mislabelled.PNG", file.getvalue()).image
    result = Image.open(io.BytesIO(image.data))
    assert (image.media_type, result.format, result.size) == ("image/jpeg", "JPEG", (784, 1568))
    assert not result.getexif()


@pytest.mark.parametrize(
    ("mode", "colour", "seen"), [("RGBA", (0, 0, 0, 0), 255), ("I;16", 32768, 128)]
)
def test_transparent_and_16_bit_pictures_stay_visible(mode, colour, seen):
    file = io.BytesIO()
    Image.new(mode, (4, 4), colour).save(file, "PNG")
    result = Image.open(io.BytesIO(read("chart.png", file.getvalue()).image.data))
    assert result.getpixel((0, 0)) == (seen,) * 3


BAD_FILES = {
    "locked.pdf": (lambda: samples.pdf(["x"], encrypted=True), "FILE_ENCRYPTED", "password"),
    "locked.xlsx": (
        lambda: compound({"EncryptedPackage": b"x"}),
        "FILE_ENCRYPTED",
        "password",
    ),
    "plan.vsd": (lambda: compound({"VisioDocument": b"x"}), "FILE_LEGACY", ".docx"),
    "cut.pdf": (lambda: samples.pdf(["x"])[:90], "FILE_CORRUPT", "PDF"),
    "words.pdf": (lambda: b"Access denied", "FILE_CORRUPT", "PDF"),
    "cut.docx": (lambda: samples.docx("x")[:900], "FILE_CORRUPT", "Word"),
    "cut.png": (lambda: samples.png()[:50], "FILE_CORRUPT", "image"),
    "nothing.txt": (lambda: b"", "FILE_EMPTY", "no text"),
    "spaces.csv": (lambda: " \r\n".encode("utf-16"), "FILE_EMPTY", "no text"),
    "blank.docx": (samples.docx, "FILE_EMPTY", "no text"),
    "program.exe": (lambda: bytes(range(256)) * 9, "FILE_UNSUPPORTED", "unknown"),
    "talk.mp4": (lambda: b"\0\0\0\x18ftypmp42" + bytes(99), "FILE_UNSUPPORTED", "video"),
    "voice.ogg": (lambda: b"OggS" + bytes(24) + b"OpusHead", "FILE_UNSUPPORTED", "voice note"),
    "voice.m4a": (lambda: b"\0\0\0\x18ftypisom" + bytes(99), "FILE_UNSUPPORTED", "voice note"),
    "locked.zip": (
        lambda: zipped({"a.txt": "a"}).replace(b"\x14\0\0\0\x08", b"\x14\0\x01\0\x08"),
        "FILE_ENCRYPTED",
        "password",
    ),
    "locked.odt": (
        lambda: zipped({"mimetype": "", "META-INF/manifest.xml": "<encryption-data/>"}),
        "FILE_ENCRYPTED",
        "password",
    ),
    "locked.eml": (
        lambda: "Content-Type: application/pkcs7-mime\n\nAA",
        "FILE_ENCRYPTED",
        "e-mail",
    ),
    "talks.zip": (
        lambda: zipped({"a.ogg": b"OggS" + bytes(99)}),
        "FILE_EMPTY",
        "“a.ogg” is a voice",
    ),
    "long.pdf": (lambda: samples.pdf(["x"] * 1001), "TOO_MANY_PAGES", "1,000"),
    "bomb.docx": (
        lambda: zipped({"[Content_Types].xml": "", "word/a": bytes(201 * limits.MB)}),
        "TOO_LARGE_UNPACKED",
        "200 MB",
    ),
    "wide.csv": (lambda: "a" + ",a" * 9999 + "\n" + "1,2\n" * 1001, "TOO_MUCH_TEXT", "10,000,000"),
    "bomb.png": (lambda: samples.png(9000, 9000, rows=1), "TOO_MANY_PIXELS", "64"),
    "bigger.png": (lambda: samples.png(90_000, 90_000, rows=1), "TOO_MANY_PIXELS", "64"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_refused_with_its_cause(name):
    make, code, hint = BAD_FILES[name]
    with pytest.raises(Unreadable) as raised:
        read(name, make())
    reason = raised.value.reason
    assert reason.code == code
    assert hint in message(reason.key, name=name, **reason.params)


@pytest.mark.parametrize("start", ["BMW", "MZ", "ID3", "PKI", "OTTO"])
def test_text_that_starts_like_another_format_is_text(start):
    assert text("note", f"{start} is the subject.") == f"{start} is the subject."


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.csv", "a.json", "a.html"])
def test_a_guessed_encoding_is_named_in_every_format(name):
    reading = read(name, "Crème brûlée à côté".encode("cp1252"))
    assert reading.sections[0].text == "Crème brûlée à côté"
    assert "guessed (Windows-1252)" in explain(reading.warning)


@pytest.mark.parametrize(
    ("words", "encoding", "declared"),
    [
        ("Zażółć gęślą jaźń", "iso-8859-2", "ISO-8859-2"),
        ("It’s a café", "cp1252", "latin1"),
        ("It’s a café", "utf-8", "latin1"),
        ("It’s a café", "utf-8", "nonsense"),
    ],
)
def test_a_servers_charset_counts_where_the_bytes_leave_doubt(words, encoding, declared):
    assert Source("page", words.encode(encoding), charset=declared).decoded().text == words
