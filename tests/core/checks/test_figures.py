"""How a check's line and a brief's figures are told."""

import pytest

from council_core.conversation.uploads import Upload
from council_core.domain.checks import Check
from council_core.domain.figures import figures_in
from council_core.presentation.views.brief.layout import brief_view
from council_core.presentation.views.checks.posts import check_lines, workings_view
from council_core.presentation.views.checks.wording import finding
from tests.scripts import asking

TOTAL = 'sum(row["usd"] for row in tables["spend.csv"])'


@pytest.mark.parametrize(
    ("given", "line"),
    [
        ({"subject": "SaaS in 2026, USD"}, "SaaS in 2026, USD = **60,853.09**"),
        ({"subject": "SaaS is 48,000"}, "Computed from spend.csv: **60,853.09**"),
        ({}, "Computed from spend.csv: **60,853.09**"),
        ({"request": "2 / 3", "value": "0.6666666666667"}, "`2 / 3` = **≈0.6667**"),
        (
            {"subject": "Spend", "value": "{'SaaS': 7560, 'year': 2026, 'a': 1, 'b': 2, 'c': 3}"},
            "Spend — SaaS: **7,560** · year: **2026** · a: **1** · b: **2** · c: **3**",
        ),
        (
            {"subject": "Cost", "value": "{'now': 1892, 'per year': 2089}"},
            "Cost — now: **1,892** · per year: **2,089**",
        ),
        ({"value": "{'from': 2024, 'n': 3}", "tables": ()}, "Computed: from: **2024** · n: **3**"),
        ({"value": "[1500, 2500]", "tables": ()}, "Computed: **1,500; 2,500**"),
        ({"value": "63.2"}, "Computed from spend.csv: **63.2**"),
        ({"value": "https://a.example/x", "tables": ()}, "Computed: **a.example/x**"),
    ],
)
def test_a_lines_figure_comes_from_the_result(given, line):
    usual = {"request": TOTAL, "value": "60853.09", "tables": ("spend.csv",)}
    assert finding(Check(kind="compute", number=1, **usual | given)) == line


def test_several_figures_get_a_line_each_and_the_work_shows_them_all():
    value = str({name: 1000 * n for n, name in enumerate("abcdef", 1)})
    several = Check(kind="compute", number=1, request="totals", subject="Spend", value=value)
    one = Check(kind="compute", number=2, request="2 + 2", value="4")

    assert check_lines([several, one], {}) == (
        "**C1**: Spend\n- a: **1,000**\n- b: **2,000**\n- c: **3,000**\n- d: **4,000**\n"
        "- and 2 more\n\n**C2**: `2 + 2` = **4**"
    )
    work = workings_view([several], {}).text
    assert work.startswith("**C1**: Spend\n\n```python\ntotals\n```\n\n- a: **1,000**")
    assert work.endswith("- e: **5,000**\n- f: **6,000**")


@pytest.mark.parametrize(
    ("written", "exact", "agrees"),
    [
        ("$60,853.09", "60853.09", True),
        ("60.853,09 €", "60853.09", True),
        ("60.9k", "60853.09", True),
        ("61,000", "60853.09", True),
        ("12.5%", "0.1254", True),
        ("60,853.90", "60853.09", False),
        ("60,000", "60853.09", False),
        ("100,000", "60853.09", False),
    ],
)
def test_a_figure_agrees_to_its_own_precision(written, exact, agrees):
    assert figures_in(written)[0].rounds(figures_in(exact)[0]) is agrees


async def test_a_brief_tells_computed_quoted_and_assumed_apart(board, model):
    model.on("review", always=True).answer(checks=asking("compute", "[4150 * 12, 0.86]"))
    debate_id = (await board.decide("Renew for $90,000?", rounds=0)).id
    summary = "Not $90,000: $4,150 a month is $49,800 a year (C1), or €42,828 at 0.86."
    model.on("brief").answer(summary=summary, working=["In euros: 49,800 × 0.86 = 42,828"])

    await board.run("evidence", text="They now quote 4150 a month.", debate=debate_id)
    debate = await board.ended(debate_id)

    text = brief_view(debate, debate.brief).markdown()
    assert "Computed: $49,800 (C1)\nQuoted: $4,150 (E1)\n" in text
    assert "Assumed or unchecked: €42,828 · 0.86\n" in text
    forwarded = (await board.run("export", format="brief")).file.content
    assert "is $49,800 a year, or" in forwarded
    assert "Web search was off" not in text


async def test_a_short_figure_is_computed_only_if_its_sentence_cites_the_check(board, model):
    code = "{'gone': 2 * 4, 'even': 4 / 10, 'linux': 497 / 5}"
    model.on("review").answer(checks=asking("compute", code))
    summary = "You gain until 40% leave (C1). Under clause 2.3, offer $8 or $100, with a $0 fee."
    model.on("brief").answer(summary=summary, sources=[{"ref": "C1", "quote": "'even': 0.4"}])

    debate = await board.decide("Raise the price from $6?", rounds=0)

    text = brief_view(debate, debate.brief, whole=True).markdown()
    assert "Computed: 40% (C1)\nAssumed or unchecked: $8 · $100\n" in text
    assert "'even'" not in text


async def test_a_brief_lists_no_check_that_it_does_not_use(board, model):
    model.on("review").answer(checks=asking("compute", "4150 * 12"))
    model.on("brief").answer(summary="Renew, whatever it costs.")

    debate = await board.decide(rounds=0)

    assert debate.checks[1].value == "49800"
    assert "49,800" not in brief_view(debate, debate.brief, whole=True).markdown()


async def test_a_count_or_a_date_in_a_file_is_not_the_source_of_a_price(board, model):
    model.on("brief").answer(summary="At $100 an hour (E0), a 14% rise costs $40 a run.")
    file = Upload.of("runs.csv", b"day,runs,price\n2026-07-14,100,$40\n")

    brief = (await board.decide(file=file, rounds=0)).brief

    assert {each.text: each.source for each in brief.figures} == {
        "$100": "",
        "14%": "",
        "$40": "E0",
    }


async def test_a_remembered_price_is_flagged_while_search_is_off(board, model):
    model.on("brief").answer(summary="The team plan costs $49 a seat.")

    debate = await board.decide("Which plan should we buy?", rounds=0)

    assert "Web search was off" in brief_view(debate, debate.brief).text


async def test_a_brief_rests_on_a_check_that_only_its_plan_cites(board, model):
    model.on("frame").answer(checks=asking("compute", "21 - 2", subject="Days left"))
    model.on("brief").answer(next_steps=["Post the notice in time (C1)."])

    assert (await board.decide(rounds=0)).brief.checks == (1,)


async def test_a_price_in_an_example_is_not_taken_for_a_remembered_one(board, model):
    model.on("brief").answer(reasons=["Take a $100 item that costs you $70."])

    assert (await board.decide("Should we give 20% off?", rounds=0)).brief.caveats == ()


async def test_a_chinese_brief_is_traced_with_its_own_brackets_and_units(board, model):
    asked = [asking("compute", each) for each in ("4150 * 12", "2 + 5")]
    model.on("review", always=True).answer(checks=lambda call: [c for a in asked for c in a(call)])
    debate = await board.decide("要续约吗？", rounds=0)
    year, weeks = sorted(debate.checks.values(), key=lambda check: check.value)
    summary = f"每月4150元（E1），一年约5万元，工期见【Ｃ{weeks.number}】，另需800元。"
    model.on("brief").answer(summary=summary)

    await board.run("evidence", text="现在报价每月４，１５０元。", debate=debate.id)
    brief = (await board.ended(debate.id)).brief

    traced = {figure.text: figure.source for figure in brief.figures}
    assert traced == {"4150元": "E1", "5万元": year.label, "800元": ""}
    assert brief.checks == (1, 2)
