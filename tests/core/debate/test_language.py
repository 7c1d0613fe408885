"""Which language a debate is held in, and that it is drawn in it whoever asks."""

import pytest

from council_core.debate.prompting.prompts import prompt
from council_core.domain.debate.fold import fold
from council_core.language import PSEUDO, speaking
from council_core.presentation.messages import message
from council_core.presentation.views.card import card
from council_core.presentation.views.formats.quick import id_in_footer
from council_core.presentation.views.source_titles import source_title
from council_core.presentation.views.thread import thread
from council_core.presentation.wire import debates as shapes
from tests.room import caller, transcript
from tests.scripts import ASKED, VAGUE, hold_views


def pseudo(key):
    with speaking(PSEUDO):
        return message(key)


async def test_the_framing_outranks_the_server_and_a_missing_catalogue_is_english(open_room, model):
    room = await open_room(COUNCIL_LANGUAGE=PSEUDO)
    hold_views(model)
    model.on("frame").answer(language="sw")
    await room.seat()

    debate = await room.decide(rounds=0)

    assert fold(debate.id, debate.entries[:1]).language == PSEUDO
    with speaking(PSEUDO):
        assert "**Options:**" in transcript(debate)
        assert shapes.Debate.of(debate).language == "sw"
    assert f'whose code is "{PSEUDO}"' in model.calls_for("turn")[0].prompt
    assert "by its code: sw" in model.calls_for("brief")[0].prompt


async def test_a_log_from_before_translation_is_drawn_as_it_was_posted(room, model):
    hold_views(model)
    model.on("frame").answer(language=PSEUDO)
    await room.seat()
    debate = await room.decide(rounds=0)
    first, *rest = debate.entries
    opened = first.event.model_copy(update={"language": ""})

    old = fold(debate.id, [first.model_copy(update={"event": opened}), *rest])

    assert f"[{pseudo('OFFICE.moderator')}]" in transcript(debate)
    assert "[Moderator]" in transcript(old)
    assert "**Options:**" in transcript(old)


@pytest.mark.parametrize(
    ("locale", "templates", "first"),
    [("es-ES", False, "es"), ("en-US", False, "de"), ("lt", False, "de"), ("es-ES", True, "de")],
)
async def test_the_card_is_in_the_askers_language_until_the_questions_is_known(
    open_room, locale, templates, first
):
    room = await open_room(templates=templates, COUNCIL_LANGUAGE="de")
    debate = await room.decide(by=caller().model_copy(update={"locale": locale}), rounds=0)

    with speaking(first):
        assert message("CARD.convening") in card(fold(debate.id, debate.entries[:1])).text


@pytest.mark.parametrize(
    ("locale", "named", "options"),
    [("en-US", "zh-Hant-TW", "選項"), ("zh-TW", "zh", "選項"), ("zh-TW", "zh-Hans", "选项")],
)
async def test_chinese_is_in_the_questions_script_or_else_the_askers(
    room, model, locale, named, options
):
    hold_views(model)
    model.on("frame").answer(language=named)
    await room.seat()

    debate = await room.decide(by=caller().model_copy(update={"locale": locale}), rounds=0)

    assert [each for each in ("選項", "选项") if each in transcript(debate)] == [options]


async def test_the_moderators_questions_are_headed_in_the_questions_language(open_room, model):
    room = await open_room(COUNCIL_PACE=0.1)
    model.on("convene").answer(language=PSEUDO, too_vague=True, unknowns=ASKED)

    opened = await room.deliberate(VAGUE, caller(paced=True))
    [post] = thread(await room.until(opened, lambda debate: debate.parked_until))

    assert post.view.text.startswith(pseudo("MODERATOR.questions"))
    assert post.speaker.name == pseudo("OFFICE.moderator")


async def test_a_quick_answer_learns_its_language_and_hands_it_on(room, model):
    model.on("quick").answer(language=PSEUDO)

    quick = await room.ended((await room.run("quick", question="Tea or coffee?")).debate)
    calls = len(model.calls)
    debate = await room.ended((await room.run("debate_this", answer=quick.id)).debate)

    assert calls == len(quick.seats) + 1
    assert card(quick).footer.startswith(pseudo("QUICK.label"))
    assert id_in_footer(card(quick).footer) == quick.id
    assert not any(seat.name.isascii() for seat in debate.seats)
    assert debate.seats[0].name in card(quick).text


@pytest.mark.parametrize(
    "title",
    [
        "the discussion",
        "E2, отчёт, page 40",
        "E2, отчёт, Расходы, rows 2–13",
        "E2, отчёт, footnotes",
        prompt("memory.title", question="Что делать?"),
        prompt("memory.file", title="E1, отчёт", day="2026-12-01") + ", slide 3",
    ],
)
def test_our_part_of_a_sources_title_is_translated(title):
    assert source_title(title) == title.replace("2026-12-01", "1 Dec 2026")
    with speaking(PSEUDO):
        assert not any(word.isascii() and word.isalpha() for word in source_title(title).split())
