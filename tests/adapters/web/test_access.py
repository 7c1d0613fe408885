import logging
import time
from urllib.parse import parse_qs, urlsplit

import jwt
import pytest
from websockets.exceptions import InvalidStatus

from council_bot.cli.main import run
from council_bot.secret import installation_secret
from council_bot.services import web
from council_core.domain.people import Surface
from tests.adapters.web.site import QUESTION, bearer, refusal
from tests.room import caller

PUBLIC = "https://council.example.com"
CHAT = {"surface": Surface.DISCORD, "workspace": "discord:1"}


async def api_routes(site, debate):
    """From the reference, so that a new route is tested without being added here."""
    paths = (await site.get("/openapi.json")).json()["paths"]
    return [(method, path.format(debate=debate)) for path in paths for method in paths[path]]


async def socket_status(site, debate, query="", **options):
    try:
        async with site.socket(debate, query, **options):
            return 101
    except InvalidStatus as refused:
        return refused.response.status_code


def fragment(link):
    assert not urlsplit(link).query
    return {name: value for name, [value] in parse_qs(urlsplit(link).fragment).items()}


async def test_every_route_refuses_every_kind_of_bad_token(site):
    debate, secret = await site.decide(), installation_secret(site.settings)
    claims = jwt.decode(site.token, options={"verify_signature": False})
    bad = [
        jwt.encode(claims | {"exp": int(time.time()) - 1}, secret),
        jwt.encode({k: v for k, v in claims.items() if k != "exp"}, secret),
        jwt.encode(claims, "another installation's secret, just as long"),
        jwt.encode(claims, None, "none"),
        "nonsense",
    ]
    del site.client.headers["Authorization"]
    assert (await site.get("/api/me", headers=bearer(jwt.encode(claims, secret)))).is_success

    for method, path in await api_routes(site, debate):
        for headers in ({}, *map(bearer, bad)):
            response = await site.client.request(method, path, headers=headers)
            assert (response.status_code, response.headers["www-authenticate"]) == (401, "Bearer")
    for token in bad:
        assert await socket_status(site, debate, token=token) == 401


async def test_a_token_is_not_taken_from_an_address_and_never_logged(site, caplog):
    debate, query = await site.decide(), f"token={site.token}&access_token={site.token}"
    caplog.set_level(logging.DEBUG)

    assert await socket_status(site, debate) == 101
    assert await socket_status(site, debate, query, subprotocols=None) == 401
    assert await site.events(debate)
    del site.client.headers["Authorization"]
    assert (await site.get(f"/api/me?{query}")).status_code == 401

    clients = ("httpx", "httpcore", "websockets.client", "aiosqlite")
    logged = [each for each in caplog.records if not each.name.startswith(clients)]
    assert not [each for each in logged if each.levelno >= logging.WARNING]
    assert not [each for each in logged if site.token in each.getMessage()]
    assert not [each for each in logged if "Friday" in each.getMessage()]


async def test_another_workspace_and_a_private_channel_are_not_found(site):
    await site.command("create", name="Board", topic="Releases")
    council = (await site.get("/api/councils")).json()["currentId"]
    local = await site.decide()
    public = await site.room.decide(by=caller(**CHAT))
    private = await site.room.decide(by=caller(**CHAT, private_to="general"))
    token = site.tokens.for_workspace("discord:1")
    site.client.headers.update(bearer(token))

    for hidden in (local, private.id):
        routes = [route for route in await api_routes(site, hidden) if hidden in route[1]]
        assert len(routes) == 5
        for method, path in routes:
            assert refusal(await site.client.request(method, path)) == (404, "DEBATE_NOT_FOUND")
        assert await socket_status(site, hidden, token=token) == 404
    listed = (await site.get("/api/debates")).json()["debates"]
    assert [each["debateId"] for each in listed] == [public.id]
    body = {"question": QUESTION, "councilId": council, "workspace": "local"}
    assert refusal(await site.post("/api/debates", json=body)) == (404, "COUNCIL_NOT_FOUND")


async def test_only_the_local_workspace_is_the_operator(site):
    member = {"name": "Al", "role": "critic", "perspective": "cost", "model": "openai/dear"}
    for workspace, status in {"local": 200, "acme": 403}.items():
        headers = bearer(site.tokens.for_workspace(workspace))
        await site.command("create", headers, name="Board", topic="Releases")
        assert (await site.command("add", headers, **member)).status_code == status
        assert (await site.command("config", headers, pace=1)).status_code == 200


async def test_a_room_link_opens_its_debate_and_nothing_else(open_site):
    site = await open_site(COUNCIL_PUBLIC_URL=f"{PUBLIC}/")
    private = caller(**CHAT, private_to="general")
    debate, other = await site.room.decide(by=private), await site.room.decide(by=private)
    link = web.room_links(site.settings)(debate)
    assert link.startswith(f"{PUBLIC}/#token=")
    assert link == web.room_links(site.settings)(debate)
    assert fragment(link)["debate"] == debate.id
    site.client.headers.update(bearer(fragment(link)["token"]))

    allowed = set()
    for method, path in await api_routes(site, debate.id):
        if (await site.client.request(method, path)).status_code != 403:
            allowed.add(path.replace(debate.id, "ID").removeprefix("/api/"))

    assert allowed == {
        "me",
        *(f"debates/ID{rest}" for rest in ("", "/events", "/evidence", "/export")),
        *(f"commands/{name}" for name in ("details", "draft", "evidence", "export")),
    }
    assert (await site.get("/api/me")).json()["debateId"] == debate.id
    assert (await site.get(f"/api/debates/{debate.id}")).json()["state"] == "COMPLETE"
    assert (await site.command("export")).json()["file"]["name"] == f"debate-{debate.id}.md"
    assert (await site.get(f"/api/debates/{other.id}")).status_code == 404
    assert (await site.command("export", debate=other.id)).status_code == 404
    assert (await site.command("EXPORT", debate=other.id)).status_code == 404


async def test_a_guests_evidence_follows_the_servers_policy(site):
    debate = await site.room.decide(by=caller(**CHAT))
    guest, path = bearer(site.tokens.for_room(debate)), f"/api/debates/{debate.id}/evidence"

    taken = await site.post(path, json={"text": "The load test failed."}, headers=guest)
    await site.room.run("config", caller(**CHAT, admin=True), evidence="starter")
    refused = await site.post(path, json={"text": "And again."}, headers=guest)

    assert taken.json()["evidenceId"] == "E1"
    assert refusal(refused) == (403, "FORBIDDEN")
    evidence = (await site.room.ended(debate.id)).evidence.values()
    assert [piece.author.name for piece in evidence] == ["Guest"]


async def test_the_sign_in_link_is_the_operators(site):
    link = web.sign_in_link(site.settings, site.port)

    assert link.startswith(f"{site.url}/#token=")
    me = (await site.get("/api/me", headers=bearer(fragment(link)["token"]))).json()
    assert (me["workspace"], me["name"], me["debateId"]) == ("local", "Operator", None)
    assert web.room_links(site.settings) is None


async def test_only_our_own_pages_may_call(open_site):
    site = await open_site(COUNCIL_PUBLIC_URL=PUBLIC)
    debate = await site.decide()
    foreign = ["https://example.org", f"{PUBLIC}.example.org", "http://127.0.0.1:1", "null"]

    for origin in (site.url, PUBLIC):
        assert await socket_status(site, debate, origin=origin) == 101
    for origin in foreign:
        assert await socket_status(site, debate, origin=origin) == 403
        response = await site.get("/api/me", headers={"Origin": origin})
        assert refusal(response) == (403, "FOREIGN_ORIGIN")


async def test_each_token_has_its_own_rate_limit(open_site):
    site = await open_site(COUNCIL_RATE_LIMIT=3)
    debate = await site.decide()

    responses = [await site.get("/api/me") for _ in range(3)]

    assert [each.status_code for each in responses] == [200, 200, 429]
    assert 1 <= int(responses[-1].headers["retry-after"]) <= 60
    assert await socket_status(site, debate) == 429
    assert (await site.get("/api/me", headers=bearer(site.tokens.for_workspace()))).is_success
    assert (await site.get("/healthz")).is_success


async def test_council_token_prints_one_that_the_server_takes(site, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COUNCIL_DATA_DIR", str(site.settings.data_dir))

    assert run(["token", "--workspace", "acme", "--days", "2"]) == 0

    token = capsys.readouterr().out.strip()
    assert (await site.get("/api/me", headers=bearer(token))).json()["workspace"] == "acme"
    assert site.tokens.verify(token).exp == pytest.approx(time.time() + 2 * 86_400, abs=60)
    for wrong in (["--workspace", ""], ["--days", "0"], ["--days", "nan"]):
        assert run(["token", *wrong]) == 1
        assert "INVALID_" in capsys.readouterr().err
