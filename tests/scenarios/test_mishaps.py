"""Nothing is lost, doubled or stuck, the same on every platform."""

import asyncio

from fastapi import FastAPI

from council_core.domain.debate.summary import Status
from council_core.presentation.messages import explain
from tests.scenarios.stage import showing, turns


async def test_a_lost_response_or_a_429_doubles_and_loses_nothing(stage):
    await stage.seat()
    faults, post = stage.chat.faults, stage.platform.persona_post
    faults.lose_response(post, times=2)
    faults.rate_limit(post, retry_after=1)
    faults.server_error(post)

    thread = await stage.deliberate()
    await stage.brief(thread)

    assert len([call for call in stage.chat.calls if call.fault]) == 4
    assert sorted(turns(thread)) == ["Alice", "Bob", "Carol"]
    assert len({m.text for m in thread.messages}) == len(thread.messages)


async def test_random_faults_lose_no_evidence_and_double_no_message(stage):
    thread, _ = await stage.held_debate(rounds=1)
    stage.chat.faults.at_random(seed=6, rate=0.3)
    facts = [f"Fact {number} holds." for number in range(3)]

    for fact in facts:
        await stage.ben.say(thread, fact)
    await stage.brief(thread)

    assert any(call.fault for call in stage.chat.calls)
    assert [len(showing(thread, "from", "Ben", fact)) for fact in facts] == [1, 1, 1]
    assert sorted(turns(thread)) == ["Alice", "Alice", "Bob", "Bob", "Carol", "Carol"]
    assert len({m.text for m in thread.messages}) == len(thread.messages)


async def test_a_message_that_a_moderator_deleted_stays_deleted(stage):
    thread, carol = await stage.held_debate()
    await stage.root.delete(showing(thread, "Alice speaks")[0])
    await stage.root.delete(showing(thread, "Board")[0])  # its Stop button is due to go

    carol.release()
    await stage.brief(thread)

    assert turns(thread) == ["Bob", "Carol"]
    assert not showing(thread, "Board")


async def test_a_deleted_thread_stops_its_debate(stage):
    thread, carol = await stage.held_debate()
    debate = await stage.debate(thread)

    await stage.platform.delete_thread(thread, stage.root)
    carol.release()
    await stage.settled()

    ended = await stage.room.ended(debate.id)
    assert ended.status is Status.STOPPED
    assert "deleted" in explain(ended.ending)


async def test_replies_edits_and_deletions_from_downtime_are_picked_up(stage, monkeypatch):
    monkeypatch.setattr("council_adapters.chat.service.CATCH_UP_PATIENCE", 60)  # for slow machines
    thread, _ = await stage.held_debate()
    waiting = stage.model.on("turn", member="Carol", always=True).hold(before_headers=True)
    edited = await stage.ben.say(thread, "Churn is 4%.")
    deleted = await stage.ben.say(thread, "The office is closed.")
    await stage.sees(thread, "E2")
    await stage.stop()

    await stage.ben.edit(edited, "Churn is 40%.")
    await stage.ben.delete(deleted)
    await stage.ben.say(thread, "// Is the bot down?")
    missed = await stage.root.say(thread, "The load test failed.")
    await stage.start()
    # Already, as a debate that resumed without it could end before it was read.
    replies = (await stage.debate(thread)).replies
    assert str(missed.id) in {*replies.unsorted, *replies.sorted}
    await stage.sees(thread, "E3", "Root")
    waiting.remove()
    waiting.release()
    await stage.room.app.debates.start((await stage.debate(thread)).id)
    await stage.brief(thread)

    debate = await stage.debate(thread)
    assert [e.text for e in debate.admitted] == ["Churn is 40%.", "The load test failed."]
    assert sorted(turns(thread)) == ["Alice", "Bob", "Carol"]
    assert len(showing(thread, "E1", "Churn is 40%.")) == 1


async def test_two_processes_deliver_a_debate_once(stage, open_room):
    await stage.seat()
    rival = await open_room(clock=stage.room.engine.clock, **stage.chat.env())
    async with stage.platform.service.running(rival.installation, FastAPI()):
        thread = await stage.deliberate()
        await stage.brief(thread)

    assert len(showing(stage.channel, "Asked by")) == 1
    assert sorted(turns(thread)) == ["Alice", "Bob", "Carol"]
    assert len({m.text for m in thread.messages}) == len(thread.messages)


async def test_evidence_from_another_surface_reaches_the_thread(stage, open_room):
    await stage.seat()
    thread = await stage.deliberate()
    await stage.brief(thread)
    debate = await stage.debate(thread)

    elsewhere = await open_room(clock=stage.room.engine.clock)
    await elsewhere.app.intake.add(debate.id, debate.opened.starter, "It failed in staging.")
    await elsewhere.app.debates.start(debate.id)

    await stage.brief(thread, 2)
    assert showing(thread, "E1", "It failed in staging.")


async def test_a_debate_erased_while_it_runs_leaves_no_writer(stage):
    thread, carol = await stage.held_debate()
    debate = await stage.debate(thread)

    await stage.ann.command(stage.channel, "forget", debate=debate.id)
    await carol.calls[0].closed.wait()
    await stage.ben.say(thread, "Is anyone there?")
    await stage.brief(await stage.deliberate())

    assert debate.id not in stage.room.engine.signals.watched
    assert not showing(thread, "E1")


async def test_mentions_from_downtime_reopen_an_ended_debate_and_talk_stays_talk(stage):
    await stage.seat()
    thread = await stage.deliberate()
    await stage.brief(thread)
    await stage.stop()

    await stage.ann.say(thread, "I would have waited.")
    await stage.ben.say(thread, f"{stage.chat.bot_mention} The load test failed.")
    await stage.ann.say(thread, "That will change its mind.")
    await stage.root.say(thread, f"{stage.chat.bot_mention} So did the backup.")
    await stage.start()
    await stage.sees(thread, "E2", "Root")
    await stage.brief(thread, 2)

    evidence = (await stage.debate(thread)).evidence.values()
    assert [each.text for each in evidence] == ["The load test failed.", "So did the backup."]
    assert len(showing(thread, "Reopened by")) == 1


async def test_a_vote_that_a_restart_interrupts_is_posted_once_it_is_decided(stage):
    await stage.seat()
    carol = stage.model.on("vote", member="Carol").hold()
    calling = asyncio.create_task(stage.ann.command(stage.channel, "vote", proposal="Freeze it"))
    await carol.reached()
    await stage.stop()
    calling.cancel()
    await asyncio.wait([calling])

    await stage.start()
    reviving = asyncio.create_task(stage.room.installation.local.revive())
    await stage.sees(stage.channel, "Approved: Freeze it")
    reviving.cancel()

    assert len(showing(stage.channel, "Freeze it")) == 1


async def test_an_upgrade_redraws_only_what_the_log_has_changed_since(stage):
    await stage.seat()
    thread = await stage.deliberate()
    await stage.brief(thread)
    await stage.stop()
    deliveries, debate = stage.room.app.deliveries, await stage.debate(thread)
    older = {"digest": "other words", "wording": 0}
    records = await deliveries.all(debate.id)
    await deliveries.save(debate.id, [each.model_copy(update=older) for each in records])
    edits = {post: post.edits for post in thread.messages if not post.buttons}

    await stage.start()
    await stage.ben.say(thread, f"{stage.chat.bot_mention} We have 9 bugs.")
    await stage.sees(thread, "Reopened by")
    await stage.brief(thread, 2)

    assert len(edits) >= 3
    assert {post: post.edits for post in thread.messages if post in edits} == edits
    assert len(showing(thread, "Alice speaks")) == 2
