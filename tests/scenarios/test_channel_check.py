"""`council doctor --channel`, on both platforms."""

import asyncio

import pytest

from council_adapters.chat.channel_check import FILE, Step
from council_adapters.diagnosis import Health
from council_core.presentation.messages import message
from tests.refusals import refused
from tests.scenarios.conftest import PLATFORMS
from tests.scenarios.stage import Stage, turns
from tests.standins.discord.model import Permission

on_discord = pytest.mark.parametrize("site", ["discord"], indirect=True)
on_slack = pytest.mark.parametrize("site", ["slack"], indirect=True)


@pytest.fixture(params=PLATFORMS)
async def site(request, open_room, model):
    """A stage on which no `serve` is running."""
    platform = PLATFORMS[request.param]
    async with platform.standin() as chat:
        stage = Stage(platform, chat, open_room, model)
        stage.room = await open_room(templates=True, **chat.env())
        yield stage
        assert chat.pings == []


async def check(stage, channel=None, found=None):
    found = [] if found is None else found
    channel = channel or stage.channel.id
    await stage.platform.service.check_channel(stage.room.installation, channel, found.append)
    return found


def said(found, health):
    return "\n".join(each.text for each in found if each.health is health)


def steps(found, health):
    """Those that worked, failed, or were not tried."""
    return {s for s in Step if message(f"CHANNEL_STEP.{s}") + "." in said(found, health)}


def left(stage):
    threads = [each for each in stage.channel.threads if not getattr(each, "deleted", False)]
    shown = [*stage.channel.messages, *(m for thread in threads for m in thread.messages)]
    return [each for each in shown if not each.deleted]


async def test_every_step_works_and_no_message_is_left(site):
    found = await check(site)

    assert steps(found, Health.GOOD) == set(Step)
    assert "Test Member" in str(site.chat.calls)
    assert FILE.name in str(site.chat.calls)
    assert left(site) == site.chat.refusals == []


async def test_a_debate_in_the_same_channel_is_not_disturbed(stage):
    thread, carol = await stage.held_debate()
    await stage.room.app.clock.sleep(5)  # The debate's first posts have used up the rate limit.
    before = len(stage.chat.calls)

    found = await check(stage)

    assert steps(found, Health.GOOD) == set(Step), said(found, Health.BAD)
    calls = str(stage.chat.calls[before:])
    assert not any(each in calls for each in ("connections.open", "get_gateway", "sync_commands"))
    carol.release()
    await stage.brief(thread)
    assert turns(thread) == ["Alice", "Bob", "Carol"]
    assert (await stage.debate(thread)).evidence == {}


async def test_a_post_whose_answer_was_lost_is_reported_and_removed(site):
    site.chat.faults.lose_response(site.platform.persona_post)

    found = await check(site)

    assert "Check the network" in said(found, Health.BAD)
    assert Step.UPLOAD in steps(found, Health.GOOD)
    assert left(site) == []


async def test_a_429_is_waited_out(site):
    site.chat.faults.rate_limit(site.platform.persona_post)
    assert steps(await check(site), Health.GOOD) == set(Step)


async def test_an_interrupted_check_tidies_up(site):
    found = []
    running = asyncio.create_task(check(site, found=found))
    await site.chat.until(lambda: any(map(site.platform.persona_post, site.chat.calls)))

    running.cancel()

    with pytest.raises(asyncio.CancelledError):
        await running
    assert Step.DELETE not in steps(found, Health.GOOD)
    assert left(site) == []


async def test_what_cannot_be_removed_is_named(site):
    site.chat.faults.server_error("delete", times=99, status=503)

    found = await check(site)

    assert steps(found, Health.BAD) == {Step.DELETE, Step.DELETE_PERSONA}
    assert "test messages could not be removed" in said(found, Health.NOTE)
    assert left(site)


@on_discord
@pytest.mark.parametrize(
    ("permission", "name", "failed"),
    [
        ("embed_links", "Embed Links", {Step.POST_CARD}),
        ("send_messages", "Send Messages and Embed Links", {Step.POST_CARD}),
        ("create_public_threads", "Create Public Threads", {Step.OPEN_THREAD}),
        ("send_messages_in_threads", "Send Messages in Threads", {Step.POST, Step.UPLOAD}),
        ("manage_webhooks", "Manage Webhooks", {Step.POST_PERSONA}),
        ("read_message_history", "Read Message History", {Step.FIND_CARD, Step.READ_THREAD}),
        ("attach_files", "Attach Files", {Step.UPLOAD}),
    ],
)
async def test_a_permission_that_is_taken_away_is_named(site, permission, name, failed):
    site.channel.deny(permission)

    found = await check(site)

    assert steps(found, Health.BAD) == failed
    assert said(found, Health.BAD).count(f"Allow {name} for") == len(failed)
    assert (Step.DELETE in steps(found, Health.GOOD)) == (permission != "send_messages")
    assert left(site) == []


@on_discord
async def test_a_channel_with_no_room_for_a_webhook_is_a_fault(site):
    for number in range(15):
        site.channel.add_webhook(f"Feed {number}")

    found = await check(site)

    assert "15 webhooks" in said(found, Health.BAD)
    assert steps(found, Health.NOTE) == {Step.EDIT_PERSONA, Step.DELETE_PERSONA}
    assert left(site) == []


@on_discord
async def test_the_thread_is_archived_and_named_unless_it_may_be_deleted(site):
    assert "The test thread" in said(await check(site), Health.NOTE)
    [thread] = site.channel.threads
    assert thread.archived

    site.space.bot_role.permissions |= int(Permission.manage_threads)

    assert "The test thread" not in said(await check(site), Health.NOTE)
    assert site.channel.threads == [thread]
    assert len(site.channel.webhooks) == 1


@on_discord
async def test_a_discord_channel_that_cannot_be_checked_is_refused(site):
    with refused("INVALID_CHANNEL", match="the id of a server"):
        await check(site, site.space.id)
    for other in (site.channel.add_thread("Talk"), site.space.add_channel("call", kind="voice")):
        with refused("INVALID_CHANNEL", match="not a text or announcement channel"):
            await check(site, other.id)
    site.channel.deny("view_channel")
    with refused("NOT_IN_CHANNEL", match="View Channel"):
        await check(site)
    site.chat.token = "another"
    with refused("BAD_TOKEN"):
        await check(site)


@on_slack
@pytest.mark.parametrize(
    ("scope", "failed"),
    [
        ("chat:write", {Step.POST_CARD}),
        ("chat:write.customize", {Step.POST_PERSONA}),
        ("channels:history", {Step.FIND_CARD, Step.READ_THREAD}),
        ("files:write", {Step.UPLOAD}),
    ],
)
async def test_a_scope_that_is_taken_away_is_named(site, scope, failed):
    site.space.scopes.remove(scope)

    found = await check(site)

    assert steps(found, Health.BAD) == failed
    assert said(found, Health.BAD).count(f"lacks {scope}.") == len(failed)
    assert site.space.files == {}
    # With no history to read, the message that shared the file cannot be found.
    assert bool(left(site)) == (FILE.name in said(found, Health.NOTE)) == ("history" in scope)


@on_slack
async def test_a_members_post_that_slack_will_not_delete_is_no_fault(site):
    site.chat.personas_deletable = False

    found = await check(site)

    assert said(found, Health.BAD) == ""
    assert Step.DELETE_PERSONA not in steps(found, Health.GOOD)
    assert "edited into a one-line note" in said(found, Health.NOTE)


@on_slack
async def test_a_channel_is_found_in_whichever_workspace_installed_the_app(site):
    other = site.chat.add_workspace("Other")
    await site.platform.install(site, other.add_person("Eve", admin=True))

    found = await check(site, other.add_channel("board", private=True).id)

    assert steps(found, Health.GOOD) == set(Step)


@on_slack
async def test_a_slack_channel_that_cannot_be_checked_is_refused(site):
    hidden = site.space.add_channel("board", private=True, bot_is_member=False)
    for channel in ("C99999999", hidden.id):
        with refused("INVALID_CHANNEL", match="Check the id.*/invite"):
            await check(site, channel)
    site.channel.remove_bot()
    with refused("NOT_IN_CHANNEL", match="/invite"):
        await check(site)
    assert not site.channel.bot_is_member
    site.space.scopes.remove("channels:read")
    with refused("MISSING_SCOPE", match="channels:read"):
        await check(site)
    site.space.token = "xoxb-another"
    with refused("INVALID_SETTING", match="SLACK_BOT_TOKEN"):
        await check(site)


@on_discord
async def test_the_command_takes_a_link_and_fails_if_a_step_does(site, council, monkeypatch):
    for name, value in site.chat.env().items():
        monkeypatch.setenv(name, value)
    link = f" https://discord.com/channels/{site.space.id}/{site.channel.id} "

    passed = await asyncio.to_thread(council, "doctor", "--channel", link)
    site.channel.deny("create_public_threads")
    failed = await asyncio.to_thread(council, "doctor", "--channel", site.channel.id)

    assert (passed.status, failed.status) == (0, 1)
    assert "✓ Discord     The bot can open a thread." in passed.out
    assert "✗ Discord     The bot could not open a thread." in failed.out
    assert site.chat.token not in passed.out + failed.out


@pytest.mark.parametrize(
    ("given", "says"),
    [
        ("#general", "is not a channel's id"),
        ("", "is not a channel's id"),
        ("12345", "is not a channel's id"),
        ("<#1100000000000000001>", "Set DISCORD_TOKEN"),
        ("C0123456789", "Set SLACK_BOT_TOKEN"),
        ("https://acme.slack.com/archives/C0123456789/p1700000000", "Set SLACK_BOT_TOKEN"),
    ],
)
def test_a_bad_id_or_a_platform_that_is_off_gets_a_clear_error(council, given, says):
    ran = council("doctor", "--channel", given)

    assert ran.code == "INVALID_CHANNEL"
    assert says in ran.err
