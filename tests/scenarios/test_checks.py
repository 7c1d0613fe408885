"""Working things out and looking things up, the same on every platform."""

import io
import os
from functools import cache

import pytest
from openpyxl import Workbook

from tests.scripts import SHIP, WAIT, asking, computed
from tests.standins.searxng import FACT, PRICING

WORKBOOK_ROWS = int(os.environ.get("COUNCIL_TEST_WORKBOOK_ROWS", "3000"))
"""Set it to 100000 for the full size, which takes too long for every run."""


def cents(rows):
    return [("SaaS" if n % 3 else "Cloud", 100_003 + n * 7919 % 89_989) for n in range(rows)]


def delimited(rows, between, point):
    lines = (f"{kind}{between}{cost // 100}{point}{cost % 100:02}" for kind, cost in cents(rows))
    return "\n".join([f"category{between}amount", *lines]).encode()


@cache
def workbook(rows):
    book, saved = Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet("Sheet1")
    for row in [("category", "amount"), *((kind, cost / 100) for kind, cost in cents(rows))]:
        sheet.append(row)
    book.save(saved)
    return saved.getvalue()


FILES = {
    "spend.csv": (300, lambda: delimited(300, ",", ".")),
    "ausgaben.csv": (300, lambda: delimited(300, ";", ",")),
    "spend.xlsx/Sheet1": (WORKBOOK_ROWS, lambda: workbook(WORKBOOK_ROWS)),
}


@pytest.mark.parametrize("table", FILES)
async def test_a_total_over_a_file_dropped_mid_round_is_exact_in_the_brief(stage, table):
    rows, content = FILES[table]
    total = f"{sum(cost for kind, cost in cents(rows) if kind == 'SaaS') / 100:,.2f}"
    code = f'sum(r["amount"] for r in tables["{table}"] if r["category"] == "SaaS")'
    thread, _ = await stage.held_debate()
    stage.model.on("turn", always=True).answer(checks=asking("compute", code, subject="SaaS spend"))
    stage.model.on("brief").answer(summary=lambda call: f"SaaS cost ${computed(call)}.")

    await stage.ben.say(thread, files={table.partition("/")[0]: content()})
    brief = await stage.brief(thread)

    assert f"Computed: ${total} (C1)" in brief.text
    line = await stage.sees(thread, "C1", "SaaS spend", total)
    assert line is not brief
    work = await stage.ann.press(line, "Show the work")
    await stage.chat.until(lambda: code in work.text)
    assert stage.chat.refusals == []


async def test_a_fact_from_the_web_settles_the_crux_and_the_brief_links_it(stage, searxng):
    await stage.stop()
    await stage.start(COUNCIL_SEARCH_PROVIDER="searxng")
    model, quote = stage.model, {"ref": "C1, vendor.example", "quote": "costs $1,728 a year"}
    model.on("review").answer(checks=asking("search", "extended support price"))
    model.on("ballot", always=True).answer(choice=lambda c: WAIT if FACT in c.prompt else SHIP)
    model.on("brief").answer(summary="Waiting costs only $1,728 a year (C1).", sources=[quote])
    await stage.seat()

    thread = await stage.deliberate(rounds=1)
    brief = await stage.brief(thread)

    assert searxng.queries == ["extended support price"]
    assert [FACT in call.prompt for call in model.calls_for("turn")] == [False] * 3 + [True] * 3
    for said in (WAIT, PRICING, "2026-11-02", "Quoted: $1,728 (C1)"):
        assert said in brief.text
    assert stage.chat.refusals == []
