"""Editing councils in place, and looking after saved roles and documents."""

import pytest

from tests.refusals import refused
from tests.room import caller


async def press(room, view, by=None):
    button = view.buttons[0]
    return await room.run(button.command, by, **button.options)


async def test_an_edited_member_keeps_its_place_colour_and_record(room):
    await room.seat()
    debate = await room.decide(rounds=0)
    await room.run("outcome", debate=debate.id, result=debate.options[0].label)
    before = await room.run("show")

    after = await room.run("edit", member="bob", name="Rob", role="Pessimist", perspective="cost")

    seats = await room.context().questions.seats(after.council)
    assert [seat.name for seat in seats] == ["Alice", "Rob", "Carol"]
    assert [seat.colour for seat in seats] == [seat.colour for seat in debate.seats]
    [old], [new] = ([x for x in v.text.splitlines() if "ob** (" in x] for v in (before, after))
    record = old[old.index("right ") : old.index("):")]
    assert "Pessimist" in new
    assert new.endswith(f"{record}): cost")


async def test_edit_changes_the_council_and_takes_a_members_own_face_away(room):
    await room.seat()
    await room.run("edit", member="Bob", avatar="🦊")

    await room.run("edit", member="Bob", avatar="Default", name="BOB")
    await room.run("edit", name="Panel", topic="Hiring", voting="weighted")

    council = (await room.run("show", council="panel")).council
    assert (council.topic, council.voting) == ("Hiring", "weighted")
    assert (council.members[1].name, council.members[1].avatar) == ("BOB", None)


async def test_an_edit_that_cannot_be_meant_says_why(room):
    await room.seat()
    for code, words, options in [
        ("INVALID_EDIT", "Say what to change", {"member": "Bob"}),
        ("INVALID_EDIT", "`weight` belongs to a member", {"weight": 2}),
        ("INVALID_EDIT", "`topic` belongs to the council", {"member": "Bob", "topic": "x"}),
        ("DUPLICATE_MEMBER", "alice", {"member": "Bob", "name": "alice"}),
        ("MEMBER_NOT_FOUND", "Dan", {"member": "Dan", "weight": 2}),
        ("MODEL_NOT_ALLOWED", "openai/dear", {"member": "Bob", "model": "openai/dear"}),
        ("FORBIDDEN", "creator", {"by": caller("Ben"), "name": "Mine"}),
    ]:
        with refused(code, match=words):
            await room.run("edit", **options)


async def test_a_weight_that_the_voting_ignores_is_warned_of(room):
    await room.seat()
    ignored = "ignores the weight of Dan"

    added = await room.run("add", name="Dan", role="critic", perspective="cost", weight=2)

    assert ignored in added.text
    assert ignored not in (await room.run("edit", voting="weighted")).text
    assert ignored in (await room.run("edit", voting="unanimous")).text


async def test_a_model_that_cannot_be_right_is_warned_of(room):
    operator = caller(operator=True)
    await room.seat()
    for model, warning in {
        "gpt 4": "provider/name",
        "llama": "provider/name",
        "antropic/claude-x": "Did you mean anthropic/claude-x?",
        "anthropic/zzz": "I know no model",
        "ollama/anything": None,
        "openai/anything-on-our-own-server": None,
    }.items():
        text = (await room.run("edit", operator, member="Bob", model=model)).text
        assert warning in text if warning else "⚠" not in text, model


async def test_replacing_a_role_asks_first_and_only_the_latest_draft_stands(room):
    await room.run("role", name="Steward", brief="Ask who owns it.", base="critic")

    stale = await room.run("role", name="steward", brief="Ask nothing.")
    asked = await room.run("role", name="Steward", brief="Ask who pays.")

    assert asked.asks
    assert "Ask who owns it." in (await room.run("role", name="Steward")).text
    with refused("ROLE_NOT_FOUND"):
        await press(room, stale)
    with refused("FORBIDDEN"):
        await press(room, asked, caller("Ben"))
    await press(room, asked)
    [saved] = await room.context().stores.roles.all()
    assert (saved.brief, saved.base) == ("Ask who pays.", "critic")


async def test_a_saved_role_is_listed_and_deleted_once_nobody_has_it(room):
    await room.run("role", name="Steward", brief="Ask who owns it.")
    await room.seat({"Sam": "steward"})
    assert "**Steward**: Ask who owns it." in (await room.run("roles")).text
    with refused("ROLE_IN_USE", match="Board"):
        await room.run("role", name="Steward", delete=True)
    with refused("INVALID_DELETE", match="built-in"):
        await room.run("role", name="critic", delete=True)
    await room.run("edit", member="Sam", role="critic")

    await press(room, await room.run("role", name="Steward", delete=True))

    assert "No roles are saved" in (await room.run("roles")).text


@pytest.mark.parametrize("search", ["", "note"])
async def test_documents_come_in_pages_with_the_ids_that_forget_takes(room, search):
    for number in range(11):
        await room.run("learn", text=f"Note {number} on the runway.")
    await room.run("learn", caller(channel="hr", private_to="hr"), text="Note on layoffs.")

    first = await room.run("documents", search=search)
    last = await room.run("documents", search=search, page=2)

    assert (len(first.text.splitlines()), first.footer[:11]) == (10, "Page 1 of 2")
    assert "layoffs" not in first.text + last.text
    await room.run("forget", document=last.text.split("`")[1])
    with refused("INVALID_PAGE"):
        await room.run("documents", search=search, page=2)
