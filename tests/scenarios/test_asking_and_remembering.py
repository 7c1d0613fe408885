"""The council asks for the facts that it lacks, and keeps those that it is given."""

from tests.scenarios.stage import showing, turns
from tests.scripts import ASKED, ASSUMED, VAGUE, ask_first

JOB = "Senior analyst at a bank, $118k against $95k now."


async def asked(stage):
    """Returns a vague question's thread, and the moderator's questions in it."""
    ask_first(stage.model)
    await stage.root.command(stage.channel, "config", pace=0.1)
    thread = await stage.deliberate(VAGUE)
    return thread, await stage.sees(thread, *ASKED)


async def test_a_vague_question_is_answered_with_questions_and_the_reply_starts_the_debate(stage):
    thread, questions = await asked(stage)
    await stage.chat.until(lambda: "Waiting for answers" in thread.starter.text)
    assert len(stage.model.calls) == 1

    await stage.ann.say(thread, JOB)
    brief = await stage.brief(thread)

    assert all(JOB in call.prompt for call in stage.model.calls[1:])
    assert showing(thread, ASKED[0]) == [questions]
    assert not questions.buttons
    assert "Assumed" not in brief.text
    assert "answer changed" not in brief.text


async def test_go_on_without_states_what_is_assumed(stage):
    await stage.seat()
    thread, questions = await asked(stage)
    assert turns(thread) == []

    await stage.ann.press(questions, "Go on without")
    brief = await stage.brief(thread)

    assert len(showing(thread, ASSUMED)) == 2
    assert ASSUMED in brief.text
    assert sorted(turns(thread)) == ["Alice", "Bob", "Carol"]


async def test_an_answer_given_while_the_bot_was_down_wakes_the_debate(stage):
    thread, _ = await asked(stage)
    await stage.stop()
    await stage.ann.say(thread, JOB)
    await stage.start()

    await stage.brief(thread)
    assert JOB in stage.model.calls[-1].prompt


async def replied_to(stage, question, text, **reply):
    """Runs a debate with a reply during its openings, and returns the calls made after that."""
    thread, _ = await stage.held_debate(question=question)
    before = len(stage.model.calls)
    await stage.ben.say(thread, text, **reply)
    await stage.brief(thread)
    later = stage.model.calls[before:]
    assert later[-1].purpose == "brief"
    return later


async def test_a_follow_up_on_a_contract_knows_its_terms(stage):
    question = "A hotel wants 400 rolls a day at $1.60. Each costs us $0.70. Should we sign?"
    terms = "Only 250 a day is guaranteed, and delivery costs us $600 a month."
    await replied_to(stage, question, terms)
    before = len(stage.model.calls)

    await stage.brief(await stage.deliberate("They came back with 300. Do we take it?"))

    prompts = [call.prompt for call in stage.model.calls[before:]]
    assert all(question in prompt and terms in prompt for prompt in prompts)
    assert "from Ben on 20" in prompts[-1]


async def test_a_figure_given_in_spanish_reaches_the_writer_of_the_brief(stage):
    figure = "El 60 % de las ventas viene de gente que pasa por la calle."
    later = await replied_to(stage, "Me suben el alquiler. ¿Me quedo o me mudo?", figure)

    assert all(figure in call.prompt for call in later)


async def test_a_total_and_its_file_reach_the_writer_of_the_brief(stage):
    total, files = "Software comes to $71,250.", {"costs.csv": b"vendor,usd\nFigma,4810\n"}
    later = await replied_to(stage, "What did we spend on software?", total, files=files)

    assert all(total in call.prompt and "4810" in call.prompt for call in later)
