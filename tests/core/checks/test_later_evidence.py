"""People are told when evidence may have put a computation out of date."""

import pytest

from council_core.conversation.uploads import Upload
from council_core.domain.checks import Check
from council_core.domain.debate import events as ev
from council_core.domain.debate.fold import apply
from council_core.domain.debate.outdated_checks import outdating_evidence
from council_core.presentation.export import as_markdown
from council_core.presentation.views.brief.layout import brief_view
from council_core.presentation.views.checks.posts import check_lines
from council_core.presentation.wire.debates import Debate
from tests.room import transcript
from tests.scripts import asking

COMPUTED = [
    ("10 * 45 * 12", "5400"),
    ("round(4150 * 12 * 0.15, 3)", "7470"),
    ("7470 / 9", "830"),
    ('round(100 * sum(row["usd"] for row in tables["spend.csv"][:5]) / 12, 3)', "61"),
]
MARKED = {
    "The price is $12, not $10.": [1],
    "We are 50 people, not 45.": [1],
    "The share is 20%, not 15%.": [2, 3],
    "Son 3.900 €, no 4.150.": [2, 3],
    "报价是26万，不是45万。": [1],
    "A seat costs $14.": [1, 2, 3],
    "Legal has signed off.": [],
    "Clause 3 ends on 5 May 2027, in 12 weeks.": [],
}


def add(debate, event):
    apply(debate, ev.Entry(seq=debate.seq + 1, at=0, event=event))


@pytest.fixture
async def computed(board):
    debate = await board.decide(rounds=0)
    for number, (code, value) in enumerate(COMPUTED, 1):
        tables = ("spend.csv",) if "tables" in code else ()
        check = Check(kind="compute", number=number, request=code, value=value, tables=tables)
        add(debate, ev.CheckDone(check=check))
    return debate


async def test_only_the_checks_that_a_fact_may_change_are_marked(computed):
    for number, (text, marked) in enumerate(MARKED.items(), 1):
        add(computed, ev.EvidenceAdded(number=number, author=computed.opened.starter, text=text))
        assert list(outdating_evidence(computed)) == marked, text
        add(computed, ev.EvidenceWithdrawn(number=number))
        assert not outdating_evidence(computed)


@pytest.mark.parametrize(
    ("computations", "text"),
    [
        ([("10 * 50 * 12", "6000"), ("6000 * 3", "18000")], "It is $12, not $10."),
        ([("100 * 12", "1200")], "It costs $150 a month."),
        ([("45 * 2000", "90000")], "We sell 2050 units, not 2000."),
    ],
)
async def test_round_numbers_are_inputs_too(board, computations, text):
    debate = await board.decide(rounds=0)
    for number, (code, value) in enumerate(computations, 1):
        add(
            debate,
            ev.CheckDone(check=Check(kind="compute", number=number, request=code, value=value)),
        )
    add(debate, ev.EvidenceAdded(number=1, author=debate.opened.starter, text=text))

    assert list(outdating_evidence(debate)) == list(debate.checks)


async def test_a_finding_that_is_made_again_after_the_evidence_is_not_marked(computed):
    add(computed, ev.EvidenceAdded(number=1, author=computed.opened.starter, text="It is $10."))
    again = Check(kind="compute", number=5, request="45 * 12 * 10", value="5400")
    add(computed, ev.CheckDone(check=again))

    first, outdating = computed.checks[1], outdating_evidence(computed)
    assert check_lines([first], outdating).startswith("**C1** (before E1): ")
    assert check_lines([first, again], outdating).startswith("**C1, C5**: ")


async def test_a_correction_marks_the_check_wherever_it_is_shown(board, model):
    code = "{'year': 10 * 45 * 12, 'month': 10 * 45}"
    model.on("frame").answer(checks=asking("compute", code, subject="Licences"))
    model.on("brief", always=True).answer(summary="It costs $5,400 a year (C1).")
    debate = await board.decide(rounds=0)
    assert "(before" not in transcript(debate)

    await board.run("evidence", text="The price is $12, not $10.")
    debate = await board.ended(debate.id)

    marked = "**C1** (before E1): Licences"
    assert f"{marked}\n- year: **5,400**" in transcript(debate)
    assert marked in brief_view(debate, debate.brief).markdown()
    assert marked in (await board.run("checks")).text
    assert f"{marked}\n\n```python" in as_markdown(debate, []).content.replace("  \n", "\n")
    assert Debate.of(debate).to_json()["evidence"][0]["mayOutdate"] == ["C1"]


async def test_a_sum_over_a_table_is_marked_only_when_its_file_is_replaced(board, model):
    total = asking("compute", 'sum(row["usd"] for row in tables["spend.csv"])')
    model.on("review").answer(checks=total)
    debate = await board.decide(file=Upload.of("spend.csv", b"what,usd\na,40\nb,50\n"), rounds=0)

    for name in ("staff.csv", "spend.csv"):
        file = Upload.of(name, b"what,usd\na,45\nb,50\n")
        await board.run("evidence", text="We have $9,000 left.", file=file, debate=debate.id)
        debate = await board.ended(debate.id)

    assert "**C1** (before E2): " in transcript(debate)
