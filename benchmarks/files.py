"""Times reading a long PDF and a long workbook, through the parser's own process.

    python benchmarks/files.py

It uses nothing but the reader, so another checkout's Python can run it to compare two versions.
"""

import asyncio
import io
import resource
import time
from datetime import date, timedelta
from statistics import median

import xlsxwriter

from council_adapters.documents.reader import DocumentReader

RUNS = 3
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


async def timed_read(name, data):
    """Returns the seconds that it took, and the longest that the event loop stood still."""
    start, stall = time.perf_counter(), 0
    reading = asyncio.create_task(DocumentReader().read(name, data))
    while not reading.done():
        before = time.perf_counter()
        await asyncio.sleep(0.005)
        stall = max(stall, time.perf_counter() - before - 0.005)
    reading.result()
    return time.perf_counter() - start, stall


async def main():
    files = {f"{pages} pages.pdf": pdf(pages) for pages in (30, 100, 300, 1000)}
    files["100,000 rows.xlsx"] = workbook(100_000)
    seconds = {}
    print(f"| File | Median of {RUNS} | Longest stall of the event loop |\n|---|---|---|")
    for name, data in files.items():
        times, stalls = zip(*[await timed_read(name, data) for _ in range(RUNS)], strict=True)
        seconds[name] = median(times)
        print(f"| {name} | {seconds[name]:.2f} s | {max(stalls) * 1000:.0f} ms |")
    for few, many in ((30, 300), (100, 1000)):
        ratio = seconds[f"{many} pages.pdf"] / seconds[f"{few} pages.pdf"]
        print(f"\n{many} pages take {ratio:.1f} times as long as {few}.", end="")
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024
    print(f"\nThe largest parser held {peak} MB.")


if __name__ == "__main__":
    asyncio.run(main())
