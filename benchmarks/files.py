"""Times reading a long PDF and a long workbook, through the parser's own process.

    python benchmarks/files.py [CHECKOUT]

Given a checkout of another version, the two take turns at each file. Each read has a new process.
"""

import asyncio
import io
import json
import os
import resource
import subprocess
import sys
import time
from datetime import date, timedelta
from pathlib import Path
from statistics import median

import xlsxwriter

from council_adapters.documents.reader import DocumentReader

RUNS = 5
PACKAGES = ("adapters", "council")
LINES_A_PAGE = 50


def pdf(pages):
    """Pages of prose, every tenth of which ends in a table."""
    kids = " ".join(f"{4 + 2 * page} 0 R" for page in range(pages))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {pages} /Kids [{kids}] >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    for page in range(pages):
        prose = f"Page {page} says that the supplier may end the contract with notice in writing"
        texts = [(50, 750 - 12 * n, f"{prose}, as clause {n} allows.") for n in range(LINES_A_PAGE)]
        if page % 10 == 0:
            texts += [(50 + 120 * c, 130 - 12 * r, r * c) for r in range(8) for c in range(4)]
        stream = "\n".join(f"BT /F 10 Tf {x} {y} Td ({text}) Tj ET" for x, y, text in texts)
        objects += [
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] "
            f"/Resources << /Font << /F 3 0 R >> >> /Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        ]
    body, index = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF"
    return (body + index + trailer).encode()


def workbook(rows):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet("Orders")
        sheet.set_column(4, 4, None, book.add_format({"num_format": "$#,##0.00"}))
        sheet.set_column(5, 5, None, book.add_format({"num_format": "0.0%"}))
        sheet.write_row(0, 0, ["Id", "Day", "Customer", "Region", "Amount", "Margin"])
        for n in range(1, rows + 1):
            day, region = date(2026, 1, 1) + timedelta(n % 365), ("North", "South")[n % 2]
            sheet.write_row(n, 0, [n, day, f"Firm {n % 5000}", region, n * 0.37, n % 400 / 1000])
    return file.getvalue()


def processor_seconds():
    return sum(os.times()[:4])


async def timed_read(name, data):
    """Returns its seconds of CPU and of the clock, its longest stall, and the parser's memory."""
    start, used, stall = time.perf_counter(), processor_seconds(), 0
    reading = asyncio.create_task(DocumentReader(parse_seconds=600).read(name, data))
    while not reading.done():
        before = time.perf_counter()
        await asyncio.wait([reading], timeout=0.02)
        stall = max(stall, time.perf_counter() - before - 0.02)
    reading.result()
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024
    return processor_seconds() - used, time.perf_counter() - start, stall, megabytes


def read_with(checkout, name, data):
    path = os.pathsep.join(str(checkout / package) for package in PACKAGES)
    command = [sys.executable, __file__, "--read", name]
    output = subprocess.check_output(command, input=data, env={**os.environ, "PYTHONPATH": path})
    return json.loads(output)


def main(checkouts):
    files = {f"{pages} pages.pdf": pdf(pages) for pages in (30, 100, 300, 1000)}
    files["100,000 rows.xlsx"] = workbook(100_000)
    seconds = {}
    print("| File | Version | CPU | Clock | Longest stall | Parser's memory |")
    print("|---|---|---|---|---|---|")
    for name, data in files.items():
        turns = [[read_with(each, name, data) for each in checkouts] for _ in range(RUNS)]
        for checkout, runs in zip(checkouts, zip(*turns, strict=True), strict=True):
            used, clock, stalls, megabytes = zip(*runs, strict=True)
            seconds.setdefault(name, median(used))
            print(
                f"| {name} | {checkout.name} | {median(used):.2f} s | {median(clock):.2f} s "
                f"| {max(stalls) * 1000:.0f} ms | {max(megabytes)} MB |",
                flush=True,
            )
    for few, many in ((30, 300), (100, 1000)):
        ratio = seconds[f"{many} pages.pdf"] / seconds[f"{few} pages.pdf"]
        print(f"{many} pages take {ratio:.1f} times the CPU of {few}.")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--read", name]:
            print(json.dumps(asyncio.run(timed_read(name, sys.stdin.buffer.read()))))
        case others:
            main([Path(__file__).resolve().parents[1], *(Path(each).resolve() for each in others)])
