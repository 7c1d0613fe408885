"""Questions and requests, during a debate and after its brief."""

from tests.scenarios.stage import showing

SAVINGS = """\
| Saving | A month |
|---|---|
| Upgrade Postgres | $1,728 |
| Cheaper disks (estimate) | $1,560 |"""
JOB = "It pays $118k against my $95k, with five office days. They want an answer by Monday."
OFFER = "what the brief was missing"


async def decided(stage, **brief):
    stage.model.on("brief", always=True).answer(**brief)
    await stage.seat()
    thread = await stage.deliberate()
    await stage.brief(thread)
    return thread


async def logged(stage, thread):
    return repr((await stage.debate(thread)).entries)


async def test_facts_that_the_brief_asked_for_draw_one_offer_to_reopen(stage):
    thread = await decided(stage, missing_facts=["The pay"])
    calls = len(stage.model.calls)
    said = (JOB, "well? do I?", "// 3 kids too", "The commute is 70 minutes.")
    for text in said:
        await stage.ben.say(thread, text)

    offer = await stage.sees(thread, OFFER)
    assert len(stage.model.calls) == calls
    assert "$118k" not in await logged(stage, thread)
    await stage.ann.press(offer, "Reopen with this")

    await stage.brief(thread, 2)
    debate = await stage.debate(thread)
    assert [(e.author.name, e.text) for e in debate.admitted] == [("Ben", JOB), ("Ben", said[-1])]
    assert JOB in stage.model.calls_for("brief")[-1].prompt
    assert (await logged(stage, thread)).count("ReopenOffered") == 1
    assert not showing(thread, OFFER)
