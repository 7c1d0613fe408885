import json
import re
from urllib.parse import parse_qs, urlsplit

import pytest

from council_adapters.diagnosis import Health
from council_adapters.slack.incoming.files import may_have_token
from council_adapters.slack.workspaces.installs import TOKEN
from council_bot.services.slack import checks, is_on
from tests.refusals import refused
from tests.standins.slack import SlackStandin


async def faults(office):
    found = await checks(office.room.installation)
    return " ".join(check.text for check in found if check.health is Health.BAD)


async def install(office, person):
    return await office.slack.install(person, f"{office.url}/slack/install")


async def test_a_forged_stale_or_unsigned_request_gets_401(open_office):
    office = await open_office(SlackStandin("http"))
    slack, url = office.slack, f"{office.url}/slack/events"

    assert await slack.send_signed() == 200
    assert await slack.send_signed(forged=True) == 401
    assert await slack.send_signed(stale=True) == 401
    for body, status in [(b"{\xff", 401), (b"", 401), (b"x" * (2**20 + 1), 413)]:
        async with slack.delivery.http.post(url, data=body) as answer:
            assert answer.status == status


@pytest.mark.parametrize("transport", ["http", "socket"])
async def test_two_workspaces_install_and_cannot_see_each_others_councils(open_office, transport):
    office = await open_office(
        SlackStandin(transport), oauth=True, COUNCIL_PUBLIC_URL="https://c.example"
    )
    other = office.slack.add_workspace("Other", installed=False)
    eve, theirs = other.add_person("Eve", admin=True), other.add_channel("general")
    assert await install(office, office.ann) == await install(office, eve) == 200

    council = re.search(r"[\w-]{36}", (await office.type("create Board Releases")).text)[0]

    assert "No councils yet" in (await eve.type(theirs, "list")).text
    for name in ("Board", council):
        assert "There is no council" in (await eve.type(theirs, f"show {name}")).text
    assert "Releases" in (await office.type(f"show {council}")).text
    assert await faults(office) == ""


@pytest.mark.parametrize("leaving", ["uninstall", "revoke_tokens"])
async def test_a_token_is_kept_encrypted_until_its_workspace_leaves(open_office, leaving):
    office = await open_office(SlackStandin("http"), oauth=True)
    storage, slack = office.room.engine.storage, office.slack
    await install(office, office.ann)
    [sealed] = (await storage.workspaces_with(TOKEN)).values()
    assert office.space.token not in sealed

    await getattr(office.space, leaving)()
    assert await storage.workspaces_with(TOKEN) == {}

    await install(office, office.ann)
    await slack.delivery.send("events_api", slack.delivery.events[-1], attempt=3)
    assert "No councils yet" in (await office.type("list")).text


async def test_an_install_needs_the_browser_that_began_it_and_works_once(open_office):
    office = await open_office(SlackStandin("http"), oauth=True)
    http = office.slack.delivery.http
    async with http.get(f"{office.url}/slack/install", allow_redirects=False) as began:
        [state] = parse_qs(urlsplit(began.headers["Location"]).query)["state"]

    async def finish(state, cookie):
        query = {"code": office.slack.oauth.grant(office.ann), "state": state}
        cookies = {"Cookie": f"slack-app-oauth-state={cookie}"}
        url = f"{office.url}/slack/oauth_redirect"
        async with http.get(url, params=query, headers=cookies) as answer:
            return answer.status

    assert await finish(state, "another") == 400
    assert await finish("made-up", "made-up") == 401
    assert [await finish(state, state), await finish(state, state)] == [200, 401]


async def test_every_scope_in_the_manifest_is_used(open_office):
    office = await open_office(COUNCIL_DIRECT_MESSAGES=True)
    for channel in (office.space.add_channel("board", private=True), office.ann.dm):
        await office.ann.type(channel, "list")
        await office.ann.say(channel, "Hello")
    channel = office.space.add_channel("random", bot_is_member=False)
    await office.ended(await office.deliberate("rounds=0 Ship?", channel))
    await office.ann.type(channel, "export")
    await office.type("learn")

    assert office.slack.scopes_used == office.slack.scopes
    assert office.slack.refusals == []


async def test_doctor_names_each_missing_scope(office):
    assert await faults(office) == ""
    office.space.scopes -= {"files:read", "channels:join"}
    assert "channels:join (to join" in await faults(office)
    assert "files:read (to read" in await faults(office)


async def test_doctor_gives_a_manifest_when_slack_is_off(open_room):
    installation = (await open_room(templates=True)).installation
    [check] = await checks(installation)
    manifest = json.loads(check.to_copy)
    assert not is_on(installation.settings)
    assert manifest["settings"]["socket_mode_enabled"]
    assert manifest["features"]["shortcuts"][0]["callback_id"] == "ask_council"


async def test_the_manifest_for_http_has_the_public_address(open_office):
    office = await open_office(
        SlackStandin("http"), oauth=True, start=False, COUNCIL_PUBLIC_URL="https://c.example/"
    )
    *_, check = await checks(office.room.installation)
    assert check.to_copy.count('"https://c.example/slack/events"') == 3
    assert '"https://c.example/slack/oauth_redirect"' in check.to_copy
    assert 'no Home tab and no "Use as evidence"' in check.text


async def test_doctor_says_that_installs_need_https(open_office):
    office = await open_office(oauth=True, start=False, COUNCIL_PUBLIC_URL="http://c.example")
    assert "only over HTTPS" in await faults(office)


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        ({"SLACK_BOT_TOKEN": "xoxb-wrong"}, "Slack refuses SLACK_BOT_TOKEN"),
        ({"SLACK_APP_TOKEN": "xapp-wrong"}, "Slack refuses SLACK_APP_TOKEN"),
        ({"SLACK_APP_TOKEN": None}, "Set SLACK_APP_TOKEN"),
        ({"SLACK_BOT_TOKEN": None}, "SLACK_BOT_TOKEN is missing"),
        ({"SLACK_CLIENT_ID": "1.2"}, "SLACK_CLIENT_SECRET"),
    ],
)
async def test_a_bad_setting_is_named_at_the_start_and_by_doctor(open_office, settings, says):
    office = await open_office(start=False, **settings)
    with refused(match=says):
        await office.start()
    assert says in await faults(office)
    assert "-wrong" not in await faults(office)


async def test_an_outage_at_the_start_is_outlasted(open_office):
    office = await open_office(start=False)
    office.slack.faults.server_error("auth.test")
    await office.start()
    try:
        assert "No councils yet" in (await office.type("list")).text
    finally:
        await office.stop()


async def test_a_cards_link_to_its_room_needs_no_answer(open_office):
    office = await open_office(COUNCIL_PUBLIC_URL="https://c.example", COUNCIL_PACE=60)
    card = (await office.deliberate()).starter
    await office.bob.press(card, "Watch live", wait=False)
    await office.stop()
    assert card.controls[-1][2]["url"].startswith("https://c.example/#token=")
    assert not any(each.only_for is office.bob for each in office.channel.ephemerals)


@pytest.mark.parametrize(
    ("url", "trusted"),
    [
        ("https://files.slack.com/files-pri/T1-F1/a.pdf", True),
        ("https://files.slack-gov.com/a.pdf", True),
        ("http://proxy.example:8000/files/F1", True),
        ("http://proxy.example:8001/files/F1", False),
        ("http://files.slack.com/a.pdf", False),
        ("https://notslack.com/a.pdf", False),
        ("https://files.slack.com.example/a.pdf", False),
        ("https://files.slack.com@other.example/a.pdf", False),
        ("https://other.example\\.slack.com/a.pdf", False),
        ("", False),
    ],
)
def test_only_slack_and_the_api_base_may_have_the_token(url, trusted):
    assert may_have_token(url, "http://proxy.example:8000/api/") is trusted


async def test_slacks_check_of_the_certificate_is_answered(open_office):
    office = await open_office(SlackStandin("http"))
    assert await office.slack.check_certificate() == 200
