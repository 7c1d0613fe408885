import asyncio
import subprocess
import sys

import pytest

from council_adapters.documents.reader import DocumentReader
from council_core.ports.documents import MAX_FILE_BYTES, Section, Unreadable
from tests import samples
from tests.refusals import refused

LONG_TABLE = b"a,b\n" + b"1,2\n" * 600_000


@pytest.fixture
def processes(monkeypatch):
    """Each process that the reader starts, with its environment."""
    started, start = asyncio.Queue(), asyncio.create_subprocess_exec

    async def watched(*command, **options):
        process = await start(*command, **options)
        started.put_nowait((process, options["env"]))
        return process

    monkeypatch.setattr(asyncio, "create_subprocess_exec", watched)
    return started


async def test_a_fact_on_page_40_comes_back_with_its_page(reader):
    reading = await reader.read("Report.PDF", samples.pdf([*["Filler"] * 39, "Churn is 7%."]))
    assert reading.title == "Report.PDF"
    assert reading.sections[39] == Section("page 40", "Churn is 7%.")


async def test_every_parser_works_within_the_caps(reader):
    *readings, picture = await asyncio.gather(
        reader.read("a.docx", samples.docx("Café")),
        reader.read("a.xlsx", samples.xlsx({"S": [["Café"]]})),
        reader.read("a.pptx", samples.pptx({"title": "Café"})),
        reader.read("a.png", samples.png()),
    )
    assert [reading.sections[0].text for reading in readings] == ["Café"] * 3
    assert picture.image.data.startswith(b"\x89PNG")


async def test_small_text_starts_no_process(reader, processes):
    assert (await reader.read("note.txt", b"Ship it")).sections == (Section("", "Ship it"),)
    assert processes.empty()


async def test_a_refusal_names_the_file(reader):
    with refused(kind=Unreadable, match=r"“blank\.pdf” holds no text") as raised:
        await reader.read("blank\0.pdf", samples.pdf([""]))
    assert raised.value.code == "FILE_EMPTY"


async def test_an_oversized_file_is_refused_unread(reader, processes):
    with refused(kind=Unreadable, match="25 MB"):
        await reader.read("big.txt", bytes(MAX_FILE_BYTES + 1))
    assert processes.empty()


async def test_a_slow_parser_is_killed(processes):
    with refused(kind=Unreadable, match=r"limit of 0\.01 s"):
        await DocumentReader(parse_seconds=0.01).read("a.csv", LONG_TABLE)
    process, _ = processes.get_nowait()
    assert process.returncode not in {None, 0}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps a process's memory")
async def test_a_hungry_parser_is_stopped():
    with refused(kind=Unreadable, match="limit of 64 MB of memory"):
        await DocumentReader(parse_memory=64 * 2**20).read("a.csv", LONG_TABLE)


async def test_a_crashed_parser_is_a_refusal(reader, processes):
    reading = asyncio.create_task(reader.read("a.csv", LONG_TABLE))
    process, _ = await processes.get()
    process.kill()
    with refused(kind=Unreadable, match="stopped the program"):
        await reading


async def test_cancelling_kills_the_parser_which_never_had_our_keys(reader, processes, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "secret")
    reading = asyncio.create_task(reader.read("a.csv", LONG_TABLE))
    process, environment = await processes.get()
    reading.cancel()
    with pytest.raises(asyncio.CancelledError):
        await reading
    assert process.returncode not in {None, 0}
    assert "DISCORD_TOKEN" not in environment


async def test_two_parsers_run_at_once_and_closing_ends_them(reader, processes):
    readings = [asyncio.create_task(reader.read("a.csv", LONG_TABLE)) for _ in range(5)]
    running = [await processes.get(), await processes.get()]
    await reader.aclose()
    await asyncio.wait(readings)
    assert processes.empty()
    assert all(process.returncode not in {None, 0} for process, _ in running)


def test_without_the_extra_plain_formats_work_and_others_name_it():
    script = """
import sys
sys.modules.update(dict.fromkeys("PIL anydoc lxml olefile openpyxl pypdfium2 xlrd".split()))
from council_adapters.documents import formats
from council_adapters.documents.parsers import source
from council_core.ports.documents import Unreadable
for name, data in zip("a.txt a.md a.csv a.json a".split(), b"1 2 3 4 %PDF-".split()):
    file = source.Source(name, data)
    try:
        print(formats.parse(file).sections[0].text)
    except Unreadable as refusal:
        print(refusal.code)
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.startswith("1\n2\n3\n4\nMISSING_EXTRA")
