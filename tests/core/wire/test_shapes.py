import json

from council_core.domain.debate import values
from council_core.presentation.views.brief.layout import brief_view, details_view
from council_core.presentation.wire.briefs import Disagreement
from council_core.presentation.wire.councils import Member
from council_core.presentation.wire.debates import Debate
from council_core.presentation.wire.events import AgentThinking
from council_core.presentation.wire.projection import Projection
from tests.scripts import WAIT, hold_views


def events_of(debate):
    projection = Projection(debate.id, debate.entries[0])
    return [event.to_json() for entry in debate.entries for event in projection.events(entry)]


def words_of(point):
    yield from (point["lead"], point["text"], point["detail"])
    for each in point["points"]:
        yield from words_of(each)


def test_a_whole_weight_has_no_point_and_what_was_not_chosen_has_no_key():
    named = {"name": "Al", "role": "critic", "perspective": "cost"}

    assert Member(**named, weight=1.0).to_text().endswith('"weight":1}')
    assert Member(**named, weight=1.5, model="m").to_text().endswith('"weight":1.5,"model":"m"}')


def test_half_a_surrogate_pair_does_not_end_a_stream():
    said = "Caf\u00e9 \ud83d"
    piece = AgentThinking(debate_id="d", from_start=True, agent_id="al", round=1, reasoning=said)

    assert json.loads(piece.to_text().encode("ascii"))["reasoning"] == said


async def test_a_reason_or_brief_that_is_lacking_is_null_or_absent_as_released(room, model):
    await room.seat()
    held = model.on("turn").hold()
    debate_id = await room.deliberate()
    await held.reached()
    await room.run("stop")
    stopped = await room.ended(debate_id)

    states = [event for event in events_of(stopped) if event["type"] == "session:state"]
    assert [event.get("reason", "absent") for event in states] == [
        "absent",
        "absent",
        "Stopped by Ann.",
    ]
    shape = Debate.of(stopped).to_json()
    assert (shape["outcome"], "brief" in shape) == (None, False)


async def test_the_room_is_sent_the_words_that_chat_shows(room, model):
    await room.seat(voting="confidence")
    hold_views(model)
    model.on("brief").answer(risks=["A rollback"], next_steps=["Retest"], would_change=["A pass"])
    debate = await room.decide(rounds=1)
    whole = brief_view(debate, debate.brief, whole=True)
    views = (details_view(debate, debate.brief), whole)
    in_chat = {field.title: field.text for view in views for field in view.fields}

    [worded] = [event["worded"] for event in events_of(debate) if "worded" in event]

    assert worded["support"] in whole.text
    assert worded["footer"] in whole.footer
    assert {field.title for field in whole.fields} < {each["title"] for each in worded["sections"]}
    for section in worded["sections"]:
        for point in section["points"]:
            shown = in_chat.get(section["title"], whole.text)
            assert all(words in shown for words in words_of(point))
    [tally] = [each for each in worded["sections"] if each["key"] == "tally"]
    bars = {point["lead"]: point["share"] for point in tally["points"]}
    assert round(bars[WAIT], 2) == 0.33


def test_a_split_that_no_model_has_named_still_has_an_issue():
    split = Disagreement.json_of(values.Disagreement(issue="", camps=()))

    assert split["issue"] == "Which option to take"
