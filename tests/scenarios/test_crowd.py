"""Many people replying at once, the same on every platform."""

import asyncio
import re

import pytest

from council_core.domain.debate import user_actions
from tests.scenarios.stage import showing, turns


@pytest.fixture
async def out_of_restarts(stage, monkeypatch):
    """Evidence waits, so that the thread changes only by its receipts. Carol is still thinking."""
    monkeypatch.setattr(user_actions, "MAX_RESTARTS", 0)
    return await stage.held_debate()


async def test_a_crowd_shares_receipts_and_the_debate_goes_on(stage):
    people = [stage.space.add_person(f"Guest{number}") for number in range(30)]
    thread, _ = await stage.held_debate()
    ballot = stage.model.on("ballot", always=True).hold()

    for number, person in enumerate(people):
        await person.say(thread, f"Region {number} sold {number + 100} units.")
        await asyncio.sleep(0.05)
    for number in range(len(people)):
        await stage.sees(thread, f"Guest{number}", f"Region {number} sold", " from ")
    ballot.release()
    await stage.brief(thread)

    assert len([m for m in thread.messages if "Not evidence" in m.buttons]) < len(people) / 2
    assert sorted(turns(thread)) == ["Alice", "Bob", "Carol"]
    assert stage.chat.refusals == []


async def test_each_author_withdraws_their_own_from_a_shared_receipt(stage, out_of_restarts):
    thread, _ = out_of_restarts
    cy, dee = stage.space.add_person("Cy"), stage.space.add_person("Dee")
    for person, text in ((stage.ben, "Churn is 4%."), (cy, "We have 9 bugs."), (cy, "3 are bad.")):
        await person.say(thread, text)
    receipt = await stage.sees(thread, "E1", "Churn is 4%.", "E2", "E3", "they wait")

    assert "Only" in (await dee.press(receipt, "Not evidence")).text
    assert (await stage.ann.press(receipt, "Not evidence")).buttons == [
        f"Withdraw E{number}" for number in (1, 2, 3)
    ]
    assert "E1" in (await stage.ben.press(receipt, "Not evidence")).text
    choice = await cy.press(receipt, "Not evidence")
    assert choice.buttons == ["Withdraw E2", "Withdraw E3"]
    await cy.press(choice, "Withdraw E3")

    await stage.chat.until(lambda: receipt.text.count("is withdrawn.") == 2)
    assert "We have 9 bugs." in receipt.text
    assert "Churn" not in receipt.text
    assert "it waits" in receipt.text


async def test_a_receipt_says_that_its_evidence_had_to_wait(stage, out_of_restarts):
    thread, carol = out_of_restarts
    await stage.ben.say(thread, "The bill was $6,604.")
    receipt = await stage.sees(thread, "E1", "waits for the next round or the ballot")

    carol.release()
    await stage.brief(thread)

    assert "Had to wait: members saw it at the ballot." in receipt.text


async def test_past_the_limit_each_person_is_told_once(stage, out_of_restarts, monkeypatch):
    thread, carol = out_of_restarts
    monkeypatch.setattr(user_actions, "MAX_EVIDENCE", 1)

    def refusals():
        return [
            call
            for call in stage.chat.calls
            if re.search("Start a new one|Delete or with", str(vars(call)))
        ]

    for number, person in enumerate([stage.ben] * 4 + [stage.ann] * 4):
        await person.say(thread, f"We sold {number + 100} units.")
    await stage.chat.until(lambda: len(refusals()) >= 2)
    carol.release()
    await stage.brief(thread)

    assert len(refusals()) == 2
    assert len(showing(thread, "units", " from ")) <= 2
