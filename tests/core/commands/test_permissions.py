"""Every command and button, as a creator, an admin, a stranger and someone from another server."""

import pytest

from council_core.commands import COMMANDS
from council_core.domain.people import Surface
from council_core.errors import CouncilError
from council_core.presentation.messages import explain
from council_core.text import id_for
from tests.refusals import refused
from tests.room import caller

HOME = {"surface": Surface.SLACK, "workspace": "slack:HOME"}
CREATOR = caller("Cleo", **HOME)
PEOPLE = {
    "creator": CREATOR,
    "admin": caller("Ada", admin=True, **HOME),
    "stranger": caller("Sam", **HOME),
    # The same id as the creator's, and an admin at home: neither may count here.
    "outsider": caller("Cleo", admin=True, surface=Surface.SLACK, workspace="slack:AWAY"),
}
ANYONE, INSIDERS = set(PEOPLE), {"creator", "admin", "stranger"}
OWNERS, ADMINS = {"creator", "admin"}, {"admin", "outsider"}

# Each $ stands for something that the creator made, which an outsider must never reach.
TABLE = {
    "create": (ANYONE, {"name": "New", "topic": "Things"}),
    "add": (OWNERS, {"name": "Zed", "role": "critic", "perspective": "x", "council": "$council"}),
    "remove": (OWNERS, {"name": "Alice", "council": "$council"}),
    "show": (INSIDERS, {"council": "$council"}),
    "use": (INSIDERS, {"council": "$council"}),
    "delete": (OWNERS, {"council": "$council", "yes": "1"}),
    "list": (ANYONE, {}),
    "role": (OWNERS | {"outsider"}, {"name": "Steward", "brief": "Think anew."}),
    "roles": (ANYONE, {}),
    "confirm_role": (OWNERS, {"role": id_for("steward")}),
    "edit": (OWNERS, {"member": "Alice", "weight": "2", "council": "$council"}),
    "documents": (ANYONE, {}),
    "keep": (INSIDERS, {"debate": "$ended"}),
    "deliberate": (INSIDERS, {"question": "Ship it?", "council": "$council"}),
    "quick": (INSIDERS, {"question": "Ship it?", "council": "$council"}),
    "debate_this": (INSIDERS, {"answer": "$quick"}),
    "evidence": (INSIDERS, {"text": "A fact.", "debate": "$held"}),
    "stop": (OWNERS, {"debate": "$held"}),
    "reopen": (INSIDERS, {"debate": "$ended"}),
    "withdraw": (OWNERS, {"debate": "$ended", "number": "1"}),
    "pause": (INSIDERS, {"debate": "$held"}),
    "continue": (INSIDERS, {"debate": "$held"}),
    "ask": (INSIDERS, {"debate": "$ended", "member": "alice", "question": "Why?"}),
    "vote": (INSIDERS, {"proposal": "Ship", "council": "$council"}),
    "cast": (INSIDERS, {"proposal": "$proposal", "choice": "reject"}),
    "history": (ANYONE, {}),
    "export": (INSIDERS, {"debate": "$ended"}),
    "details": (INSIDERS, {"debate": "$ended"}),
    "checks": (INSIDERS, {"debate": "$ended"}),
    "draft": (INSIDERS, {"debate": "$ended"}),
    "outcome": (OWNERS, {"debate": "$ended", "result": "Go ahead"}),
    "decide": (OWNERS, {"debate": "$ended", "option": "Go ahead"}),
    "review": (OWNERS, {"debate": "$ended", "when": "never"}),
    "later": (OWNERS, {"debate": "$ended"}),
    "accept": ({"stranger"}, {"debate": "$ended"}),
    "back": (INSIDERS, {"debate": "$held", "option": "Go ahead"}),
    "home": (ANYONE, {}),
    "learn": (ANYONE, {"text": "A note."}),
    "forget": (OWNERS, {"debate": "$ended"}),
    "usage": (ANYONE, {}),
    "config": (ADMINS, {"pace": "1"}),
    "help": (ANYONE, {}),
}
USES_IT_UP = {"add", "confirm_role", "remove", "delete", "stop", "continue", "forget"}


def test_the_table_leaves_no_command_out():
    assert TABLE.keys() == COMMANDS.keys()


async def made_by_the_creator(room):
    await room.seat(by=CREATOR)
    await room.run("role", CREATOR, name="Steward", brief="Think of the data.")
    ended = await room.decide("Is the secret plan wise?", CREATOR, rounds=0)
    await room.run("evidence", CREATOR, text="A fact.", debate=ended.id)
    await room.ended(ended.id)
    await room.run("review", CREATOR, debate=ended.id, when="never", owner="Sam")
    await room.run("config", PEOPLE["admin"], pace=30)
    await room.seat({"Alice": "analyst"}, by=CREATOR)
    reader = CREATOR.model_copy(
        update={"paced": True, "place": CREATOR.place.model_copy(update={"surface": Surface.WEB})}
    )
    held = await room.deliberate("Is the secret plan late?", reader)
    await room.until(held, lambda debate: debate.rounds and debate.latest_round.held_at)
    quick = await room.run("quick", CREATOR, question="Is the secret plan dear?")
    vote = await room.run("vote", CREATOR, proposal="The secret plan")
    return {
        "$council": (await room.context(CREATOR).find.council(None)).id,
        "$ended": ended.id,
        "$held": held,
        "$quick": (await room.ended(quick.debate)).id,
        "$proposal": vote.debate,
    }


async def attempt(room, command, by, options):
    """The error's code, if any, and what the caller is shown."""
    try:
        return None, (await room.run(command, by, **options)).markdown()
    except CouncilError as error:
        # Templates draft nothing, and to be told so is to have been let in.
        return None if error.reason.key == "NO_BRIEF.draft" else error.code, explain(error)


@pytest.mark.parametrize("command", TABLE)
async def test_who_may(open_room, command):
    room = await open_room(templates=True, COUNCIL_RATE_LIMIT=0)
    allowed, options = TABLE[command]
    succeeded, made = set(), None
    for who in ("outsider", "stranger", "creator", "admin"):
        made = made or await made_by_the_creator(room)
        given = {name: made.get(value, value) for name, value in options.items()}
        code, shown = await attempt(room, command, PEOPLE[who], given)
        if code is None:
            succeeded.add(who)
            made = None if command in USES_IT_UP else made
        if who == "outsider":
            assert code is None or code.endswith("_NOT_FOUND")
            assert "secret" not in shown
            assert "Board" not in shown
        else:
            assert code in {None, "FORBIDDEN"}

    assert succeeded == allowed


@pytest.mark.parametrize(
    ("policy", "command", "options", "allowed"),
    [
        ({"starters": "admins"}, "deliberate", {"question": "Ship it?"}, {"admin"}),
        ({"starters": "admins"}, "vote", {"proposal": "Ship"}, {"admin"}),
        ({"starters": "admins"}, "reopen", {}, {"admin"}),
        ({"starters": "admins"}, "ask", {"member": "Bob", "question": "Why?"}, {"admin"}),
        ({"evidence": "starter"}, "evidence", {"text": "A fact."}, OWNERS),
        ({"evidence": "admins"}, "evidence", {"text": "A fact."}, {"admin"}),
        ({"evidence": "admins"}, "learn", {"text": "A note."}, {"admin"}),
        ({"channels": "here"}, "deliberate", {"question": "Ship it?"}, set()),
    ],
)
async def test_admins_narrow_who_and_where(open_room, policy, command, options, allowed):
    room = await open_room(templates=True)
    await room.seat(by=CREATOR)
    await room.decide(by=CREATOR, rounds=0)
    await room.run("config", caller("Ada", admin=True, channel="other", **HOME), **policy)

    for who in INSIDERS:
        if who in allowed:
            assert await room.run(command, PEOPLE[who], **options)
        else:
            with refused(match="admin"):
                await room.run(command, PEOPLE[who], **options)


async def test_the_operator_lists_the_servers_and_limits_each_person(open_room):
    room = await open_room(templates=True, COUNCIL_ALLOWED_SERVERS="HOME", COUNCIL_RATE_LIMIT=2)
    with refused(match="COUNCIL_ALLOWED_SERVERS"):
        await room.run("help", PEOPLE["outsider"])

    for _ in range(2):
        await room.run("help", CREATOR)
    with refused(match=r"Try again in \d+ s"):
        await room.run("help", CREATOR)
    assert await room.run("help", PEOPLE["stranger"])
