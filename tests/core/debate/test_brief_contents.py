"""The brief gives the terms first, says each thing once, and folds its bookkeeping away."""

import json
import re

import pytest

from council_core.presentation.views.brief.layout import brief_view
from tests.refusals import refused
from tests.scripts import SHIP, SPLIT, WAIT, hold_views, in_round, tag_of, turns_in

LETTER = "Hello [name],\n\nWe will ship on Friday at noon, behind a flag."
WRITTEN = {
    "working": ["Cost of waiting: 7 days × $600 = $4,200"],
    "summary": "A week's delay costs $4,200, and a rollback $900.",
    "terms": ["Ship by noon.", "Keep the flag off for large customers."],
    "reasons": ["Each of the seven days loses $600:", "**If it fails:**\n- Roll back.\n- Say so."],
    "columns": ["Cost", "Days"],
    "rows": [
        {"heading": "Ship", "cells": ["$900 | at worst", ""]},
        {"heading": "Wait", "cells": ["$4,200", "7"]},
        {"heading": "Ragged", "cells": ["1"]},
    ],
    "lone_point": lambda call: {"member": tag_of("Carol")(call), "text": "Monday is a holiday."},
    "draft": {"title": "Note to support", "text": LETTER},
    "disagreements": [],
}


def shown(debate):
    return brief_view(debate, debate.brief).markdown()


async def test_chat_opens_with_the_terms_and_the_rest_is_a_click_away(board, model):
    model.on("brief").answer(**WRITTEN)
    debate = await board.decide(rounds=0)
    view = brief_view(debate, debate.brief)

    assert view.text.startswith(f"{WRITTEN['summary']}\n\n**Terms**\n- Ship by noon.\n- Keep")
    lead_in, table, after = view.text.split("\n\n")[-3:]
    assert [lead_in, after] == WRITTEN["reasons"]
    assert table.endswith("| Ship | $900 \\| at worst | – |\n| Wait | $4,200 | 7 |")
    assert "**Carol**: Monday is a holiday." in shown(debate)
    assert not any(folded in shown(debate) for folded in ("7 days ×", "Hello", "Ballots"))
    assert {"draft", "details"} < {each.command for each in view.buttons}
    assert (await board.run("draft")).text == LETTER
    assert "7 days × $600" in (await board.run("details")).markdown()

    forwarded = (await board.run("export", format="brief")).file.content
    for words in (f"## Recommendation: {SHIP}", "### Draft: Note to support", "seven days"):
        assert words in forwarded
    assert not any(each in forwarded for each in ("speaks in call", "Ballots", "7 days ×"))
    assert f"### The case for another option\n\n**{WAIT}**: " in forwarded
    assert "**Carol**" not in forwarded
    sent = json.loads((await board.run("export", format="json")).file.content)["brief"]
    assert (sent["terms"], sent["draft"]["text"]) == (WRITTEN["terms"], LETTER)
    assert sent["comparison"]["rows"][1] == ["Wait", "$4,200", "7"]


async def test_a_code_block_that_a_reason_leaves_open_ends_before_the_table(board, model):
    model.on("brief").answer(**WRITTEN | {"reasons": ["Run:\n```sql\nSELECT 1"]})

    assert "SELECT 1\n```\n\n|" in shown(await board.decide(rounds=0))


async def test_a_forwarded_brief_explains_the_labels_that_it_cites(board, model):
    debate = await board.decide(rounds=0)
    model.on("brief", always=True).answer(summary="Ship: E2 settles it, and we have staff (E1).")
    for fact in ("We have 3 testers.", "All 40 tests pass."):
        await board.run("evidence", text=fact, debate=debate.id)
        await board.ended(debate.id)

    forwarded = (await board.run("export", format="brief")).file.content

    assert re.search(r"\*\*E2\*\*: \w+ · “All 40 tests pass.”", forwarded)
    assert "E2 settles it, and we have staff.\n" in forwarded
    assert "3 testers" not in forwarded


async def test_a_factual_question_gets_its_answer_and_little_else(board, model):
    model.on("frame", always=True).answer(kind="factual")
    model.on("brief").answer(**WRITTEN, risks=["None to speak of"])
    debate = await board.decide(rounds=0)

    assert "`risks`" not in model.calls_for("brief")[0].prompt
    assert (debate.brief.terms, debate.brief.risks, debate.brief.comparison) == ((), (), None)
    with refused("NO_BRIEF", match="no draft"):
        await board.run("draft")


async def test_the_writer_reads_every_turn_whole(open_room, model):
    room = await open_room(COUNCIL_MODEL_WINDOW=32_000)
    await room.seat()
    hold_views(model)
    long = "We have reasons. " * 110 + "Ask for net-15."
    model.on("turn", member="Bob", when=in_round(1)).answer(reasoning=long, point="Terms matter.")
    await room.decide(rounds=1)

    [brief] = model.calls_for("brief")
    for call in (*turns_in(model, 1), *turns_in(model, 2)):
        assert json.loads(call.answer)["reasoning"] in brief.prompt


@pytest.mark.parametrize(
    ("carol_votes", "said"),
    [(WAIT, "2 of 3 agree, and did from the start"), (SHIP, "3 of 3 agree after debate, 2 at the")],
)
async def test_it_says_since_when_the_members_agree(board, model, carol_votes, said):
    model.on("ballot", member="Carol").answer(choice=carol_votes)

    assert said in shown(await board.decide(rounds=0))


async def test_it_says_when_every_seat_is_the_same_model(open_room):
    room = await open_room(COUNCIL_ALLOWED_MODELS="openai/other")
    await room.seat()
    assert "the same model" in shown(await room.decide(rounds=0))

    await room.run("edit", member="Carol", model="openai/other")
    assert "the same model" not in shown(await room.decide(rounds=0))


async def test_a_dissenter_whom_the_writer_files_with_the_winners_is_still_shown(board, model):
    def camps(call):
        sides = (("Alice", "Carol"), ("Bob",))
        return [{"position": "Soon", "members": [tag_of(n)(call) for n in each]} for each in sides]

    model.on("brief").answer(disagreements=lambda call: [{"issue": "When", "camps": camps(call)}])

    assert f"**Carol**: {SPLIT['Carol']} (70%)." in shown(await board.decide(rounds=0))
