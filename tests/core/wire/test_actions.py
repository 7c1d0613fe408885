import uuid

import pytest

from council_core.commands.actions import perform

MEMBER = {"name": "Alice", "role": "analyst", "perspective": "data"}


@pytest.fixture
async def act(open_room):
    room = await open_room(templates=True)

    async def act(action, **fields):
        return (await perform(room.context(), {"action": action, **fields}))["metadata"]

    return act


async def council(act, members=(), **fields):
    made = await act("create_council", name="Board", topic="Releases", **fields)
    for number, (role, weight) in enumerate(members):
        member = {"name": f"M{number}", "role": role, "perspective": "risk", "weight": weight}
        assert (await act("add_member", councilId=made["councilId"], member=member))["success"]
    return made["councilId"]


@pytest.mark.parametrize(
    ("action", "fields", "code"),
    [
        (None, {}, "MISSING_ACTION"),
        (" ", {}, "MISSING_ACTION"),
        ("dance", {}, "UNKNOWN_ACTION"),
        ("create_council", {"name": 7, "votingMethod": "dice"}, "MISSING_NAME"),
        ("create_council", {"name": "x", "votingMethod": "dice"}, "MISSING_TOPIC"),
        ("create_council", {"name": "x", "topic": "y", "votingMethod": 3}, "INVALID_VOTING_METHOD"),
        ("add_member", {"councilId": None}, "MISSING_COUNCIL_ID"),
        ("add_member", {"councilId": "nope"}, "COUNCIL_NOT_FOUND"),
        ("get_council", {"councilId": "n" * 500}, "COUNCIL_NOT_FOUND"),
        ("add_member", {"member": "Alice"}, "MISSING_MEMBER"),
        ("add_member", {"member": {}}, "MISSING_MEMBER_NAME"),
        ("add_member", {"member": {"name": "Zed"}}, "MISSING_MEMBER_ROLE"),
        ("add_member", {"member": {"name": "Zed", "role": "wizard"}}, "INVALID_ROLE"),
        ("add_member", {"member": MEMBER | {"perspective": ""}}, "MISSING_MEMBER_PERSPECTIVE"),
        ("add_member", {"member": MEMBER | {"weight": float("inf")}}, "INVALID_WEIGHT"),
        ("add_member", {"member": MEMBER | {"weight": [1]}}, "INVALID_WEIGHT"),
        ("add_member", {"member": MEMBER | {"name": " m0 "}}, "DUPLICATE_MEMBER"),
        ("remove_member", {}, "MISSING_MEMBER_NAME"),
        ("remove_member", {"memberName": "Zed"}, "MEMBER_NOT_FOUND"),
        ("deliberate", {"question": ["Ship?"]}, "MISSING_QUESTION"),
        ("vote", {"proposal": "\n"}, "MISSING_PROPOSAL"),
        ("list_councils", {"limit": 0}, "INVALID_LIMIT"),
    ],
)
async def test_error_codes(act, action, fields, code):
    council_id = await council(act, [("analyst", 1)])

    assert await act(action, **{"councilId": council_id, **fields}) == {
        "success": False,
        "error": code,
    }


async def test_fields_are_checked_before_members(act):
    empty = await council(act)

    assert (await act("deliberate", councilId=empty))["error"] == "MISSING_QUESTION"
    assert (await act("deliberate", councilId=empty, question="Ship?"))["error"] == "NO_MEMBERS"
    assert (await act("vote", councilId=empty, proposal="Ship"))["error"] == "NO_MEMBERS"
    assert (await act("remove_member", councilId=empty, memberName="Zed"))[
        "error"
    ] == "MEMBER_NOT_FOUND"


@pytest.mark.parametrize(
    ("method", "members", "outcome", "margin"),
    [
        ("majority", [("optimist", 1), ("domain_expert", 1), ("critic", 9)], "approved", 1),
        ("majority", [("optimist", 1), ("pessimist", 1)], "tied", 0),
        ("majority", [("analyst", 1)], "no_decision", 0),
        ("unanimous", [("optimist", 1), ("analyst", 1)], "approved", 1),
        ("unanimous", [("optimist", 1), ("critic", 1), ("devil_advocate", 1)], "rejected", 2),
        ("weighted", [("optimist", 1), ("domain_expert", 1), ("critic", 2.255)], "rejected", -0.26),
        ("weighted", [("optimist", 0), ("critic", 0)], "no_decision", 0),
        ("confidence", [("optimist", 3), ("critic", 1)], "approved", 0.5),
    ],
)
async def test_votes(act, method, members, outcome, margin):
    voted = await act(
        "vote", councilId=await council(act, members, votingMethod=method), proposal="Go"
    )

    assert (voted["outcome"], voted["margin"], voted["votingMethod"]) == (outcome, margin, method)
    assert [(vote["role"], vote["weight"]) for vote in voted["votes"]] == members


async def test_strings_are_stored_as_typed_and_answered_escaped(act):
    made = await act("create_council", name=" R&D <b> ", topic='Tom\'s "plan"')
    council_id = made["councilId"]
    await act("add_member", councilId=council_id, member=MEMBER | {"name": "<Al>"})
    debated = await act("deliberate", councilId=council_id, question="Is 1 < 2 & <i>so</i>?")

    assert uuid.UUID(council_id).version == 4
    assert made["council"]["name"] == "R&amp;D &lt;b&gt;"
    assert (await act("get_council", councilId=council_id))["council"]["name"] == made["council"][
        "name"
    ]
    assert "Is 1 &lt; 2 &amp; &lt;i&gt;so&lt;/i&gt;?" in debated["positions"][0]["rationale"]
    assert "<" not in str(debated)
    assert "templates" in debated["brief"]["demonstration"]
    assert (await act("remove_member", councilId=council_id, memberName="<al>"))["memberCount"] == 0


async def test_an_error_names_the_field_as_the_action_does(open_room):
    room = await open_room(templates=True)
    request = {"action": "create_council", "name": "x", "topic": "y", "votingMethod": "dice"}

    assert (await perform(room.context(), request))["result"].startswith("`votingMethod` must be")


async def test_only_a_model_is_spared_what_is_not_a_question(act, room):
    council_id = await council(act, [("analyst", 1)])
    request = {"action": "deliberate", "councilId": council_id, "question": "Test"}

    assert (await act(**request))["success"]
    assert (await perform(room.context(), request))["metadata"]["error"] == "NOT_A_QUESTION"


async def test_a_vote_draws_only_on_its_own_councils_debate(act, room, model):
    ours = await council(act, [("analyst", 1)])
    theirs = (await act("create_council", name="Other", topic="Hiring"))["councilId"]
    await act("add_member", councilId=theirs, member=MEMBER)
    await act("deliberate", councilId=ours, question="Adopt the zebra plan?")

    async def prompt_of_a_vote(council_id):
        await perform(room.context(), {"action": "vote", "councilId": council_id, "proposal": "Go"})
        return model.calls[-1].prompt

    assert "zebra" in await prompt_of_a_vote(ours)
    assert "zebra" not in await prompt_of_a_vote(theirs)


async def test_councils_are_listed_by_cursor(act):
    made = [await council(act) for _ in range(3)]
    first = await act("list_councils", limit=2)
    rest = await act("list_councils", limit=2, cursor=first["nextCursor"])

    assert [each["id"] for each in first["councils"] + rest["councils"]] == made
    assert rest["nextCursor"] is None
    assert (await act("list_councils"))["count"] == 3
