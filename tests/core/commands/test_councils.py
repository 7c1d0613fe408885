import pytest

from council_core.commands import COMMANDS
from council_core.commands.table import find_command
from council_core.domain.people import Surface
from council_core.errors import CouncilError
from council_core.presentation.messages import explain
from tests.refusals import refused
from tests.room import caller

ALICE = {"name": "Alice", "role": "analyst", "perspective": "data"}


@pytest.fixture
async def room(open_room):
    room = await open_room(templates=True, COUNCIL_ALLOWED_MODELS="openai/gpt-*")
    await room.run("create", name="Board", topic="Releases")
    return room


async def refusal(room, command, by=None, **options):
    with pytest.raises(CouncilError) as refused:
        await room.run(command, by, **options)
    return refused.value


@pytest.mark.parametrize(
    ("command", "options", "code", "says"),
    [
        ("create", {"name": " \u200b", "topic": "x"}, "MISSING_NAME", "name"),
        ("create", {"name": "x" * 81, "topic": "x"}, "NAME_TOO_LONG", "80"),
        (
            "create",
            {"name": "x", "topic": "x", "voting": "dice"},
            "INVALID_VOTING_METHOD",
            "weighted",
        ),
        ("create", {"name": "x", "topic": "x", "preset": "jury"}, "INVALID_PRESET", "panel"),
        ("add", ALICE | {"role": "anlyst"}, "INVALID_ROLE", "Did you mean analyst"),
        ("add", ALICE | {"weight": -1}, "INVALID_WEIGHT", "0 or more"),
        ("add", ALICE | {"weight": "NaN"}, "INVALID_WEIGHT", "0 or more"),
        ("add", ALICE | {"weight": "heavy"}, "INVALID_WEIGHT", "heavy"),
        ("add", ALICE | {"weight": True}, "INVALID_WEIGHT", "number"),
        ("add", ALICE | {"avatar": "javascript:x"}, "INVALID_AVATAR", "https"),
        ("add", ALICE | {"model": "anthropic/opus"}, "MODEL_NOT_ALLOWED", "openai/gpt-*"),
        ("add", ALICE | {"colour": "red"}, "UNKNOWN_OPTION", "weight"),
        ("remove", {"name": "Zed"}, "MEMBER_NOT_FOUND", "no members"),
        ("show", {"council": "Jury"}, "COUNCIL_NOT_FOUND", "list"),
        ("add", {"council": "Jury"}, "COUNCIL_NOT_FOUND", "list"),
        ("deliberate", {"question": "x " * 3001}, "QUESTION_TOO_LONG", "6,000"),
        ("deliberate", {"question": "Ship it?", "rounds": 3}, "INVALID_ROUNDS", "0 to 2"),
        ("deliberate", {"question": "hi", "council": "Jury"}, "COUNCIL_NOT_FOUND", "list"),
        ("vote", {"proposal": "Ship"}, "NO_MEMBERS", "add"),
        ("stop", {}, "DEBATE_NOT_FOUND", "deliberate"),
        ("list", {"page": 2}, "INVALID_PAGE", "1 page"),
        ("role", {"name": "Critic", "brief": "Be kind."}, "DUPLICATE_ROLE", "built-in"),
        ("learn", {}, "MISSING_TEXT", "file"),
    ],
)
async def test_bad_input_names_the_cause_and_the_fix(room, command, options, code, says):
    error = await refusal(room, command, **options)

    assert error.code == code
    assert says in explain(error)
    assert (await room.context().find.council(None)).members == ()


async def test_members_are_unique_in_any_case_and_at_most_twelve(room):
    await room.run("add", **ALICE, weight="1,5", avatar="🦊")
    assert (await refusal(room, "add", **ALICE | {"name": "ALICE"})).code == "DUPLICATE_MEMBER"
    for number in range(11):
        await room.run("add", **ALICE | {"name": f"Member {number}"})
    assert "12" in explain(await refusal(room, "add", **ALICE | {"name": "Zed"}))

    assert "🦊 **Alice** (Analyst · weight 1.5)" in (await room.run("show")).text
    assert len((await room.decide()).brief.ballots) == 12
    assert "Removed **Alice**" in (await room.run("remove", name="alice")).text


async def test_each_channel_has_its_own_current_council(room):
    elsewhere = caller(channel="design")
    assert (await refusal(room, "show", elsewhere)).code == "COUNCIL_NOT_FOUND"
    await room.run("create", elsewhere, name="Jury", topic="Looks", preset="panel")

    assert (await room.run("show")).title == "Board"
    assert "confidence voting" in (await room.run("use", council="JURY")).footer
    assert (await room.run("show")).title == "Jury"


async def test_a_name_that_fits_several_lists_their_ids(room):
    first = await room.context().find.council(None)
    await room.run("create", name="board", topic="Other")

    assert first.id in explain(await refusal(room, "show", council="Board"))
    assert (await room.run("show", council=first.id)).title == "Board"


async def test_deleting_asks_first(room):
    asked = await room.run("delete")
    assert asked.asks
    assert "Board" in (await room.run("list")).text

    await room.run(asked.buttons[0].command, **asked.buttons[0].options)
    assert "No councils" in (await room.run("list")).text


async def test_a_saved_role_can_be_seated_and_votes_as_its_base(room):
    await room.run("role", name="Data Steward", brief="Ask who owns the data.", base="Critic")
    await room.run("add", name="Dee", role="data steward", perspective="ownership")

    assert "Ask who owns the data." in (await room.run("role", name="DATA_STEWARD")).text
    assert (await room.run("vote", proposal="Ship")).title == "Rejected: Ship"


async def test_peoples_votes_are_shown_beside_the_councils(room):
    await room.run("add", name="Olive", role="optimist", perspective="upside")
    reject = (await room.run("vote", proposal="Ship")).buttons[1]
    for name in ("Ann", "Ben", "Ben"):
        view = await room.run(reject.command, caller(name), **reject.options)

    assert view.title == "Approved: Ship"
    assert "0 approve · 2 reject" in view.fields[0].text


async def test_old_debates_are_erased_after_the_days_that_admins_chose(room):
    for day in ("Friday", "Monday"):
        await room.decide(f"Should we ship on {day}?")
    await room.run("config", caller(admin=True), keep_days=1)
    await room.app.erase_expired()
    assert "Friday" in (await room.run("history")).text

    room.engine.clock.skip(2 * 86_400)
    await room.app.erase_expired()
    assert "No debates" in (await room.run("history")).text


@pytest.mark.parametrize("surface", Surface)
async def test_help_covers_every_command_with_an_example(room, surface):
    by = caller(surface=surface)
    overview = (await room.run("help", by)).text
    assert len(overview.splitlines()) < 20
    for name in (name for name, command in COMMANDS.items() if command.is_typed_on(surface)):
        assert overview.count(f"`{name}`") == (name != "help")  # which the footer explains
        assert f"council {name}" in (await room.run("help", by, topic=name)).text


def test_a_mistyped_command_gets_a_suggestion():
    with refused(match="Did you mean `deliberate`"):
        find_command("delibrate")
