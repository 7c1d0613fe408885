import jwt
import pytest
from websockets.exceptions import ConnectionClosed

from council_adapters.web import events
from council_bot.secret import installation_secret
from council_bot.services import web
from tests.adapters.web.site import bearer, refusal
from tests.refusals import refused


async def test_one_token_or_link_is_revoked_and_the_rest_go_on(site, monkeypatch):
    monkeypatch.setattr(events, "RECHECK", 0.02)
    debates = [await site.room.ended(await site.start()) for _ in range(2)]
    leaked, kept = (site.tokens.for_room(each) for each in debates)
    claims = {"aud": "council", "workspace": "local", "exp": 2**33, "jti": "as-in-0.1.0"}
    old = jwt.encode(claims, installation_secret(site.settings), "HS256")

    async with site.socket(debates[0].id, "follow=true&after=9999", token=old) as socket:
        await web.revoke(site.settings, old)
        with pytest.raises(ConnectionClosed, match="4401"):
            await socket.recv()
    await web.revoke(site.settings, f"https://example.org/#token={leaked}&debate={debates[0].id}")

    for token in (old, leaked):
        assert refusal(await site.get("/api/me", headers=bearer(token))) == (401, "UNAUTHORIZED")
    for token in (site.token, kept):
        assert (await site.get("/api/me", headers=bearer(token))).is_success
    with refused("UNAUTHORIZED", match="nothing was revoked"):
        await web.revoke(site.settings, kept[:-4])


async def test_metrics_need_their_token_once_one_is_set(open_site):
    site = await open_site(COUNCIL_METRICS_TOKEN="scrape-me")

    assert (await site.get("/metrics", headers=bearer("scrape-me"))).is_success
    for wrong in (site.token, "scrape-m"):
        assert refusal(await site.get("/metrics", headers=bearer(wrong))) == (401, "UNAUTHORIZED")
