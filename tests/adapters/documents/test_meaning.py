"""What changes a text's meaning is kept, in every format that can hold it."""

import io
import zipfile

import openpyxl
import pytest
import xlwt
from docx import Document
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.styles import Font
from pptx import Presentation
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.oxml import parse_xml

from council_core.presentation.messages import explain
from tests import samples
from tests.adapters.documents import writers
from tests.adapters.documents.reading import read, sections, text, zipped
from tests.adapters.documents.writers import PARAGRAPHS, at, pdf, rtf

SITE = "https://example.com/terms"
ODF_COMMENT = "<office:annotation><text:p>Too high</text:p></office:annotation>"
XLINK = 'xmlns:xlink="http://www.w3.org/1999/xlink"'
ODF_LINK = f'<text:p><text:a {XLINK} xlink:href="{SITE}">Fee</text:a></text:p>'


@pytest.mark.parametrize("extension", PARAGRAPHS)
def test_raised_and_struck_text_is_marked(extension):
    runs = ["Serve 10", ("1", "raised"), ("2", "raised"), " by the 1", ("st", "raised"), " at "]
    data = PARAGRAPHS[extension]([*runs, ("the old fee", "struck"), " $60."])
    assert text(f"a.{extension}", data) == "Serve 10^12 by the 1st at ~~the old fee~~ $60."


@pytest.mark.parametrize("extension", sorted(PARAGRAPHS.keys() - {"pdf"}))
def test_lowered_text_is_marked(extension):
    data = PARAGRAPHS[extension](["CO", ("2", "lowered"), " falls"])
    assert text(f"a.{extension}", data) == "CO₂ falls"


@pytest.mark.parametrize(
    ("selector", "expected"),
    [
        ("#was .price", "~~90~~ 60"),
        ("del.price, .old > span", "~~90~~ 60"),
        (".sale.price, .other", "90 ~~60~~"),
        (".price:hover, #gone .price, /* .price, */ .other", "90 60"),
    ],
)
def test_a_style_sheet_strikes_only_what_it_selects(selector, expected):
    prices = '<b id=was class=old><span class=price>90</span></b> <i class="price sale">60</i>'
    sheet = f"<style>@media screen {{ {selector} {{ text-decoration: line-through }} }}</style>"
    assert text("a.html", sheet + prices) == expected


def xlsx_with(**settings):
    book = openpyxl.Workbook()
    book.active.append(["Item", "Cost"])
    book.active.append(["Fee", 500])
    for name, setting in settings.items():
        setattr(book.active["B2"], name, setting)
    return samples.saved(book)


def xls_with(style):
    sheet = (book := xlwt.Workbook()).add_sheet("S")
    sheet.write(0, 0, "Cost")
    sheet.write(1, 0, 0.125, style)
    return samples.saved(book)


def docx_with_comment():
    document = Document()
    document.add_comment(document.add_paragraph().add_run("Fee"), "Too high", author="Ann")
    return samples.saved(document)


def docx_with_list():
    document = Document()
    for words, style in [("Pay", "List Number"), ("Note", None), ("Leave", "List Number")]:
        document.add_paragraph(words, style)
    return samples.saved(document)


def docx_math(markup):
    return writers.docx(f"<w:p><w:r><w:t>2</w:t></w:r><m:oMath>{markup}</m:oMath></w:p>")


def math(**parts):
    return "".join(f"<m:{name}><m:r><m:t>{t}</m:t></m:r></m:{name}>" for name, t in parts.items())


def field(name):
    return rf'{{\field{{\*\fldinst HYPERLINK "{SITE}"}}{{\fldrslt {name}}}}}'


def docx_with(*runs):
    """A run is a text, a pair of a text and its settings, or markup."""
    pairs = (run if isinstance(run, tuple) else (run, "") for run in runs)
    inner = (
        f"<w:rPr>{settings}</w:rPr><w:t xml:space='preserve'>{run}</w:t>" if run[0] != "<" else run
        for run, settings in pairs
    )
    return writers.docx(f"<w:p>{''.join(f'<w:r>{each}</w:r>' for each in inner)}</w:p>")


def docx_field(settings):
    return (
        f'<w:fldChar w:fldCharType="begin"><w:ffData>{settings}</w:ffData></w:fldChar></w:r>'
        '<w:r><w:instrText>FORM</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/>'
    )


def rtf_field(settings):
    return rf"{{\field{{\*\fldinst FORM {{\*\formfield{{{settings}}}}}}}{{\fldrslt}}}}"


def pdf_with_letter_x_as(letter):
    code = letter.encode("utf-16-be").hex()
    table = f"1 beginbfchar <78> <{code}> endbfchar"
    font = "Helvetica /ToUnicode 6 0 R"
    stream = f"/Length {len(table)} >>\nstream\n{table}\nendstream %"
    return pdf(at(50, 700, "Pay 2x") + at(50, 600, "A") + at(200, 600, "B"), stream, font=font)


def pptx_with(markup="", *, address=None, comment=None):
    """A slide that says "Fee". The markup goes into its paragraph."""
    deck = Presentation(io.BytesIO(writers.pptx_runs(["Fee"])))
    slide = deck.slides[0]
    [run] = slide.shapes[0].text_frame.paragraphs[0].runs
    run.hyperlink.address = address
    spaces = f'xmlns:a="{SCHEMAS}/drawingml/2006/main" xmlns:m="{SCHEMAS}/officeDocument/2006/math"'
    run._r.getparent()[:0] = parse_xml(f"<a:p {spaces}>{markup}</a:p>")
    if comment:
        listing = f'<cmLst xmlns="{SCHEMAS}/presentationml/2006/main"><cm><text>{comment}</text>'
        content = f"{listing}</cm></cmLst>".encode()
        part = Part(PackURI("/ppt/comments/a.xml"), "text/xml", slide.part.package, content)
        slide.part.relate_to(part, f"{SCHEMAS}/officeDocument/2006/relationships/comments")
    return samples.saved(deck)


SCHEMAS = "http://schemas.openxmlformats.org"
ODF_LIST = (
    '<text:list text:style-name="numbered"><text:list-item text:start-value="2">'
    "<text:p>Leave</text:p></text:list-item></text:list>"
)
ANSWERS = "[x] Agreed [ ] Refused Pro"
ODF_FORM = (
    f'<office:forms xmlns:form="{writers.OASIS}:form:1.0"><form:form>'
    '<form:checkbox form:id="a" form:label="Agreed" form:current-state="checked"/>'
    '<form:radio form:id="b" form:label="Refused"/>'
    '<form:text form:id="c" form:current-value="Pro"/>'
    "</form:form></office:forms><text:p>{}</text:p>"
).format(" ".join(f'<draw:control draw:control="{name}"/>' for name in "abc"))
RAISED_BY_STYLE = '<style>p .a{vertical-align: super}</style><p>10<span class="a">6</span></p>'
SHIFTED = RAISED_BY_STYLE.replace("super", "baseline; position: relative; top: -0.5em")
MATHML = '<p>2<math xmlns="http://www.w3.org/1998/Math/MathML">{}</math></p>'
QUARTER = MATHML.format("<mfrac><mn>1</mn><mn>4</mn></mfrac>")
FEE = at(50, 700, "Fee")
ON_FEE = "/Rect [48 697 70 710]"
LIST = '<ol start="2"><li>Leave</li></ol>'
KEPT = {
    "comment.docx": (docx_with_comment, "Fee [Comment by Ann: Too high]"),
    "comment.odt": (
        lambda: writers.odt(f"<text:p>F{ODF_COMMENT}ee</text:p>"),
        "Fee [Comment: Too high]",
    ),
    "comment.ods": (
        lambda: writers.ods(f"{ODF_COMMENT}<text:p>Fee</text:p>"),
        "A1: [Comment: Too high]",
    ),
    "comment.xlsx": (
        lambda: xlsx_with(comment=Comment("Too high", "Ann")),
        "B2: [Comment: Too high]",
    ),
    "comment.rtf": (lambda: rtf(r"Fee{\*\annotation{\b Too} high}"), "Fee [Comment: Too high]"),
    "comment.pdf": (
        lambda: pdf(FEE, f"/Subtype /Highlight {ON_FEE} /Contents (Too high) /T (Ann)"),
        "“Fee”: [Comment by Ann: Too high]",
    ),
    "comment.pptx": (lambda: pptx_with(comment="Too high"), "Fee\n\n[Comment: Too high]"),
    "comment.odp": (
        lambda: writers.odp(f"<text:p>F{ODF_COMMENT}ee</text:p>"),
        "Fee [Comment: Too high]",
    ),
    "link.pptx": (lambda: pptx_with(address=SITE), f"Fee ({SITE})"),
    "link.eml": (lambda: writers.eml(f'<a href="{SITE}">Fee</a>'), f"Fee ({SITE})"),
    "link.msg": (lambda: writers.msg(f'<a href="{SITE}">Fee</a>'), f"Fee ({SITE})"),
    "link.html": (lambda: writers.html(f'<a href="{SITE}">Fee</a>'), f"Fee ({SITE})"),
    "link.epub": (lambda: writers.epub(f'<p><a href="{SITE}">Fee</a></p>'), f"Fee ({SITE})"),
    "link.odt": (lambda: writers.odt(ODF_LINK), f"Fee ({SITE})"),
    "link.odp": (lambda: writers.odp(ODF_LINK), f"Fee ({SITE})"),
    "link.ods": (lambda: writers.ods(ODF_LINK), f"Fee ({SITE})"),
    "link.rtf": (lambda: rtf(field("Fee")), f"Fee ({SITE})"),
    "link.xlsx": (lambda: xlsx_with(hyperlink=SITE), f"B2: {SITE}"),
    "link.docx": (
        lambda: writers.docx(
            f"<w:p><w:fldSimple w:instr='HYPERLINK \"{SITE}\"'>"
            "<w:r><w:t>Fee</w:t></w:r></w:fldSimple></w:p>"
        ),
        f"Fee ({SITE})",
    ),
    "link.pdf": (
        lambda: pdf(FEE, f"/Subtype /Link {ON_FEE} /A << /S /URI /URI ({SITE}) >>"),
        f"“Fee”: {SITE}",
    ),
    "form.docx": (
        lambda: docx_with(
            docx_field('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>'),
            " Agreed ",
            docx_field('<w:checkBox><w:default w:val="0"/></w:checkBox>'),
            " Refused ",
            docx_field(
                '<w:ddList><w:result w:val="1"/>'
                '<w:listEntry w:val="Basic"/><w:listEntry w:val="Pro"/></w:ddList>'
            ),
        ),
        ANSWERS,
    ),
    "form.rtf": (
        lambda: rtf(
            rtf_field(r"\fftype1\ffres25\ffdefres1")
            + " Agreed "
            + rtf_field(r"\fftype1\ffres0\ffdefres1")
            + " Refused "
            + rtf_field(r"\fftype2\ffres1{\*\ffl Basic}{\*\ffl Pro}")
        ),
        ANSWERS,
    ),
    "form.odt": (lambda: writers.odt(ODF_FORM), ANSWERS),
    "form.html": (
        lambda: writers.html(
            "<input type=checkbox checked>Agreed<input type=radio>Refused<select><option>Basic"
            "<option selected>Pro</select><input type=password value=secret><input value=91,000>"
        ),
        f"{ANSWERS} 91,000",
    ),
    "symbols.docx": (
        lambda: docx_with(
            '<w:sym w:font="Symbol" w:char="F0B3"/>',
            "10",
            "<w:noBreakHyphen/>",
            "20 ",
            ("m", '<w:rFonts w:ascii="Symbol"/>'),
            "g",
        ),
        "≥10-20 μg",
    ),
    "symbols.rtf": (
        lambda: rtf(
            r"{\fonttbl{\f0 Arial;}{\f1\fcharset2 Symbol;}}"
            r'{\field{\*\fldinst SYMBOL 179 \\f "Symbol" \\s 11}{\fldrslt\f1\fs22}}10\_20 {\f1 m}g'
        ),
        "≥10-20 μg",
    ),
    "symbols.pdf": (lambda: pdf_with_letter_x_as("𝑥"), "Pay 2𝑥\n"),
    "hidden.docx": (lambda: docx_with("Pay ", ("or not", "<w:vanish/>")), "Pay [Hidden: or not]"),
    "hidden.rtf": (lambda: rtf(r"Pay \v or not\v0  now"), "Pay [Hidden: or not] now"),
    "footer.rtf": (lambda: rtf(r"{\footer {\b Draft} only}Pay"), "Pay\nDraft only"),
    "raised.docx": (lambda: docx_with("10", ("6", '<w:position w:val="8"/>')), "10^6"),
    "raised.html": (lambda: writers.html(RAISED_BY_STYLE), "10^6"),
    "raised.epub": (lambda: writers.epub(RAISED_BY_STYLE), "10^6"),
    "shifted.html": (lambda: writers.html(SHIFTED), "10^6"),
    "shifted.epub": (lambda: writers.epub(SHIFTED), "10^6"),
    "utf-8.rtf": (lambda: rtf("Café 北京 🙂"), "Café 北京 🙂"),
    "comment-on-struck.rtf": (
        lambda: rtf(r"{\strike Fee{\*\annotation Too high}}"),
        "~~Fee~~ [Comment: Too high]",
    ),
    "run-on.html": (lambda: writers.html(QUARTER.replace("</p>", "5</p>")), "2 1/4 5"),
    "run-on.epub": (lambda: writers.epub(QUARTER.replace("</p>", "5</p>")), "2 1/4 5"),
    "fraction.pptx": (
        lambda: pptx_with(
            '<m xmlns="http://schemas.microsoft.com/office/drawing/2010/main">'
            f"<m:oMath><m:f>{math(num=1, den=4)}</m:f></m:oMath></m>"
        ),
        "1/4",
    ),
    "fraction.odt": (
        lambda: writers.odt(
            QUARTER.replace("<p>2", "<text:p>2<draw:frame><draw:object>").replace(
                "</p>", "</draw:object></draw:frame></text:p>"
            )
        ),
        "2 1/4",
    ),
    "fraction.rtf": (
        lambda: rtf(r"2{\mmath{\*\moMath{\mf{\mnum{\mr 1}}{\mden{\mr 4}}}}}"),
        "2 1/4",
    ),
    "fraction.html": (lambda: writers.html(QUARTER), "2 1/4"),
    "fraction.epub": (lambda: writers.epub(QUARTER), "2 1/4"),
    "fraction.pdf": (
        lambda: pdf(
            at(50, 700, "Pay 2")
            + at(77, 705, "1", 7)
            + "77 703 4 0.4 re f "
            + at(77, 696, "4", 7)
            + at(84, 700, "now")
        ),
        "Pay 2 1/4 now",
    ),
    "power.html": (
        lambda: writers.html(MATHML.format("<msup><mi>x</mi><mn>2</mn></msup>")),
        "2 $x^{2}$",
    ),
    "letters.html": (
        lambda: writers.html("<ol type=a><li value=5><p>Pay</p><li>Leave</ol>"),
        "e. Pay\n\nf. Leave",
    ),
    "list.docx": (docx_with_list, "1. Pay\n\nNote\n\n2. Leave"),
    "list.pptx": (
        lambda: pptx_with('<a:pPr><a:buAutoNum type="arabicPeriod" startAt="2"/></a:pPr>'),
        "2. Fee",
    ),
    "list.odt": (lambda: writers.odt(ODF_LIST), "2. Leave"),
    "list.odp": (lambda: writers.odp(ODF_LIST), "2. Leave"),
    "list.rtf": (lambda: rtf(r"{\listtext 2.\tab}Leave\par"), "2. Leave"),
    "list.html": (lambda: writers.html(LIST), "2. Leave"),
    "list.epub": (lambda: writers.epub(LIST.replace("start", 'type="i" start')), "ii. Leave"),
    "list.pdf": (
        lambda: pdf(
            "".join(at(50, y, n) + at(90, y, "Pay") for y, n in [(700, "1."), (688, "2.")])
        ),
        "1. Pay\n2. Pay",
    ),
    "fraction.docx": (lambda: docx_math(f"<m:f>{math(num=1, den=4)}</m:f>"), "2 1/4"),
    "power.docx": (lambda: docx_math(f"<m:sSup>{math(e='x', sup=2)}</m:sSup>"), "2 $x^{2}$"),
    "lowered.html": (lambda: writers.html("CO<sub>2</sub> 10<sup>-3</sup>"), "CO₂ 10^(-3)"),
    "styled.html": (
        lambda: writers.html(
            "<style>.a{text-decoration:line-through}</style><p class=a>Old <b>fee</b>"
        ),
        "~~Old fee~~",
    ),
    "struck.xlsx": (lambda: xlsx_with(font=Font(strike=True)), "| Fee | ~~500~~ |"),
    "struck.xls": (lambda: xls_with(xlwt.easyxf("font: struck_out on", "0.0%")), "~~12.5%~~"),
    "struck.pdf": (lambda: pdf(FEE, f"/Subtype /StrikeOut {ON_FEE}"), "~~Fee~~"),
    "deleted.rtf": (lambda: rtf(r"Pay {\deleted 10} 20"), "Pay ~~10~~ 20"),
    "underlined.pdf": (
        lambda: pdf(at(50, 700, "Pay Fee now") + "50 698.5 60 0.5 re f"),
        "Pay Fee now",
    ),
    "form.pdf": (
        lambda: pdf(
            at(50, 700, "Salary:") + at(70, 650, "Agreed"),
            "/Subtype /Widget /FT /Tx /T (a) /V (91,000) /Rect [100 695 200 712]",
            "/Subtype /Widget /FT /Btn /T (b) /V /Off /AS /Off /Rect [50 648 60 658]",
            "/Subtype /Widget /FT /Tx /T (Start) /V (March) /Rect [100 495 200 512]",
        ),
        "Salary: 91,000\n[ ] Agreed\n\nStart: March",
    ),
    "hyphens.pdf": (
        lambda: samples.pdf(["An early termi-\nnation by co-\nowners, if co-owners agree."]),
        "An early termination by co-owners, if",
    ),
    "spaced.pdf": (
        lambda: pdf(
            "BT /F 10 Tf 50 700 Td [(Item) -8000 (Debit) -8000 (Credit)] TJ "
            "0 -14 Td [(Beta) -18500 (500)] TJ ET"
        ),
        "| Item | Debit | Credit |\n| Beta |  | 500 |",
    ),
}


@pytest.mark.parametrize("name", KEPT)
def test_what_changes_the_meaning_is_kept(name):
    make, expected = KEPT[name]
    assert expected in text(name, make())


@pytest.mark.parametrize(
    ("shifts", "header"),
    [
        ((40, 40, 40), "| Item | Debit | Credit |"),
        ((0, -40, -40), "| Item | Debit | Credit |"),
        ((None, -40, -40), "|  | Debit |  | Credit |  |"),
    ],
)
def test_a_heading_that_misses_its_column_in_a_pdf_is_never_given_to_another(shifts, header):
    names = zip((50, 200, 350), shifts, ("Item", "Debit", "Credit"), strict=True)
    drawn = "".join(at(x + shift, 700, name) for x, shift, name in names if shift is not None)
    drawn += at(50, 686, "Al") + at(200, 686, "5") + at(50, 672, "Bo") + at(350, 672, "6")
    assert text("a.pdf", pdf(drawn)).splitlines()[0] == header


def test_two_columns_of_prose_are_not_a_table():
    columns = (
        at(x, 700 - 12 * n, f"{side} line {n}")
        for x, side in [(50, "Left"), (320, "Right")]
        for n in (1, 2)
    )
    assert (
        text("a.pdf", pdf("".join(columns)))
        == "Left line 1\nLeft line 2\nRight line 1\nRight line 2"
    )


def pdf_with_ruled_figures(*figures):
    lines = (at(50, 100 + 30 * n, figure) for n, figure in enumerate(figures))
    return pdf("".join(lines) + "80 100 300 0.5 re f")


def test_a_picture_or_chart_that_is_left_out_is_owned_up_to():
    document, book, chart = Document(), openpyxl.Workbook(), BarChart()
    document.add_paragraph("Sales").add_run().add_picture(io.BytesIO(samples.png()))
    book.active.append([1])
    chart.add_data(Reference(book.active, 1, 1))
    book.active.add_chart(chart)
    drawn = FEE + "400 0 0 300 50 50 cm BI /W 1 /H 1 /CS /G /BPC 8 ID x EI"
    files = {"a.docx": samples.saved(document), "a.xlsx": samples.saved(book), "a.pdf": pdf(drawn)}
    files["a.xls"] = xls_with(xlwt.easyxf()) + bytes.fromhex("0908100000062000").ljust(512, b"\0")
    files["drawn.pdf"] = pdf_with_ruled_figures("0%", "20%", "40%", "60%")
    assert read("a.pdf", pdf_with_ruled_figures(1, 2, 3, 4, 0, 0, 0, 0)).warning is None
    for name, data in files.items():
        assert "pictures and charts were not read (1)" in explain(read(name, data).warning)
    assert text("a.docx", files["a.docx"]) == "Sales[Picture, not read]"


@pytest.mark.parametrize("extension", ["docx", "xlsx", "pptx"])
def test_a_strict_office_file_reads_as_an_ordinary_one(extension):
    data = PARAGRAPHS[extension](["10", ("6", "raised")])
    package, strict = zipfile.ZipFile(io.BytesIO(data)), {}
    for name in package.namelist():
        strict[name] = package.read(name)
        for family in [
            b"wordprocessingml",
            b"spreadsheetml",
            b"presentationml",
            b"drawingml",
            b"officeDocument",
        ]:
            ordinary = b"http://schemas.openxmlformats.org/%s/2006/" % family
            strict[name] = strict[name].replace(
                ordinary, b"http://purl.oclc.org/ooxml/%s/" % family
            )
    assert sections(f"a.{extension}", zipped(strict)) == sections(f"a.{extension}", data)


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.doc", writers.doc),
        ("a.ppt", writers.ppt),
        ("a.xlsb", lambda words: writers.xlsb_table([[words]], [])),
    ],
)
def test_an_old_format_is_read_with_a_warning_of_what_it_loses(name, make):
    reading = read(name, make("Café opens Monday."))
    assert [section.text for section in reading.sections] == ["Café opens Monday."]
    assert "read as ordinary" in explain(reading.warning)
