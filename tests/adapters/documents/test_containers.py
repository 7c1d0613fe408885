"""Archives and e-mails, and damaged files."""

import json
import zlib

import pytest

from council_adapters.documents import limits
from council_core.ports.documents import Unreadable
from council_core.presentation.messages import explain
from tests import samples
from tests.adapters.documents import writers
from tests.adapters.documents.reading import read, sections, text, zipped

CONTAINERS = {
    "a.zip": lambda files: zipped({"body.txt": "Hello", "__MACOSX/._x": b"\0", **files}),
    "a.eml": lambda files: writers.eml("Hello", files),
    "a.msg": lambda files: writers.msg("Hello", files),
}
WITHOUT_RUNS = {
    "doc": writers.doc,
    "ppt": writers.ppt,
    "xlsb": lambda words: writers.xlsb_table([[words[:40]]], []),
    "zip": lambda words: zipped({"a.txt": words}),
}


@pytest.mark.parametrize("name", CONTAINERS)
def test_files_inside_are_read_one_level_deep_and_the_rest_are_named(name):
    files = {
        "costs.csv": b"Item,Cost\nRent,12\n",
        "terms.pdf": samples.pdf(["Net 30"]),
        "photo.png": samples.png(),
        "inner.zip": zipped({"a.txt": "Deep"}),
        "cut.docx": b"PK\x03\x04",
    }
    reading = read(name, CONTAINERS[name](files))

    assert [(each.locator, each.text) for each in reading.sections[1:]] == [
        ("costs.csv, rows 1–2", "| Item | Cost |\n| Rent | 12 |"),
        ("terms.pdf, page 1", "Net 30"),
    ]
    assert reading.sections[0].text == "Hello"
    assert [(table.name, table.rows) for table in reading.tables] == [("costs.csv", [("Rent", 12)])]
    assert [scan.locator for scan in reading.scans] == ["photo.png"]
    assert "“inner.zip” was not opened" in explain(reading.warning)
    assert "“cut.docx” is corrupt" in explain(reading.warning)


def test_an_email_in_an_archive_gives_its_text_but_not_its_attachments():
    reading = read("a.zip", zipped({"a.eml": writers.eml("Hello", {"b.txt": b"Deep"})}))
    assert [section.text for section in reading.sections] == ["Hello"]
    assert "a.eml: “b.txt” was not opened" in explain(reading.warning)


def test_an_email_is_decoded():
    data = "Subject: =?utf-8?q?f=C3=BCr?=\nContent-Type: text/plain; charset=utf-8\n"
    data += "Content-Transfer-Encoding: base64\n\n4oKsOSwxMDA=\n"
    assert text("a.eml", data) == "Subject: für\n\n€9,100"


@pytest.mark.parametrize("name", ["a.zip", "a.eml"])
def test_the_limits_count_all_the_files_inside_together(name, monkeypatch):
    def refusal(count, data):
        with pytest.raises(Unreadable) as raised:
            read(name, CONTAINERS[name]({f"{n}": data for n in range(count)}))
        return raised.value.code

    monkeypatch.setattr(limits, "MAX_CHARACTERS", 1000)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 20_000)
    assert refusal(51, b"a") == "TOO_MANY_FILES"
    assert refusal(2, b"word " * 120) == "TOO_MUCH_TEXT"
    assert refusal(2, writers.docx("<w:p/>" * 2000)) == "TOO_LARGE_UNPACKED"


@pytest.mark.parametrize("extension", sorted({*writers.PARAGRAPHS, *WITHOUT_RUNS} - {"html"}))
def test_a_file_that_is_cut_short_is_never_read_in_silence(extension):
    words = "The fee is due on Monday. " * 20
    old = WITHOUT_RUNS.get(extension)
    data = old(words) if old else writers.PARAGRAPHS[extension]([words, ("Not", "struck")])
    try:
        outcome = read(f"a.{extension}", data[: len(data) * 9 // 10]).warning
    except Unreadable as refusal:
        outcome = refusal.reason
    assert outcome.key == "FILE_CORRUPT" or "damaged" in explain(outcome)


def test_a_pdf_with_a_broken_page_says_so():
    drawn = "".join(writers.at(50, 700 - 12 * n, f"Clause {n * n}") for n in range(40))
    packed = zlib.compress(drawn.encode())

    def reading(stream):
        plain = b"/Length %d >>\nstream\n%s" % (len(drawn), drawn.encode())
        flate = b"/Length %d /Filter /FlateDecode >>\nstream\n%s" % (len(stream), stream)
        return read("a.pdf", writers.pdf(drawn).replace(plain, flate))

    assert reading(packed).warning is None
    assert reading(packed[:-4]).warning is None
    assert "damaged" in explain(reading(packed[:-60] + bytes(20) + packed[-40:]).warning)


def test_a_notebook_gives_its_cells_and_their_output():
    outputs = [{"text": ["41%\n"]}, {"data": {"image/png": "AAAA", "text/plain": "<Figure>"}}]
    outputs += [
        {"data": {kind: shown, "text/plain": "<IPython.core.display.Shown object>"}}
        for kind, shown in [("text/markdown", "North"), ("text/html", "<b>South</b>")]
    ]
    cells = [
        {"cell_type": "markdown", "source": ["# Churn"]},
        {"cell_type": "code", "source": "churn()", "outputs": outputs},
    ]
    assert sections("a.ipynb", json.dumps({"cells": cells})) == [
        ("cell 1", "# Churn"),
        ("cell 2", "```\nchurn()\n```\n\n41%\n\n[Picture, not read]\n\nNorth\n\nSouth"),
    ]
