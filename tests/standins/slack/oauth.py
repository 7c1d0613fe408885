"""Installing the app in a workspace by OAuth."""

import html
import re
from urllib.parse import parse_qsl, urljoin, urlsplit

from tests.standins.slack.delivery import loopback
from tests.standins.slack.messages import APP_ID
from tests.standins.slack.records import require


class OAuth:
    def __init__(self, chat):
        self.chat, self._grants = chat, {}

    def grant(self, person, scopes=None, redirect_uri=None):
        """The single-use code that Slack hands out when `person` presses Allow."""
        code = self.chat.next_id("code-")
        scopes = set(self.chat.scopes if scopes is None else scopes)
        self._grants[code] = (person, scopes, redirect_uri)
        return code

    def exchange(self, code, redirect_uri):
        require(code in self._grants, "invalid_code")
        person, scopes, asked_with = self._grants.pop(code)
        require(asked_with in (None, redirect_uri), "bad_redirect_uri")
        space = person.space
        if not space.installed:
            space.token = f"xoxb-standin-{self.chat.next_id('')}"
        space.installed, space.scopes = True, scopes
        return {
            "app_id": APP_ID,
            "access_token": space.token,
            "token_type": "bot",
            "scope": ",".join(sorted(scopes)),
            "bot_user_id": space.bot_user_id,
            "authed_user": {"id": person.id},
            "team": {"id": space.id, "name": space.name},
            "enterprise": None,
            "is_enterprise_install": False,
        }

    async def install(self, person, install_url):
        http = self.chat.delivery.http
        async with http.get(loopback(install_url), allow_redirects=False) as response:
            page = response.headers.get("Location") or html.unescape(await response.text())
            cookies = "; ".join(f"{name}={each.value}" for name, each in response.cookies.items())
        # The link to Slack's consent page is only read, never followed.
        link = re.search(r"/oauth/v2/authorize\?([^\"\s]+)", page)
        assert link, f"{install_url} does not lead to Slack's consent page"
        asked = dict(parse_qsl(link[1]))
        assert asked["client_id"] == self.chat.client_id, "The link names another app"
        path = urlsplit(asked.get("redirect_uri", "oauth_redirect")).path
        code = self.grant(person, asked["scope"].split(","), asked.get("redirect_uri"))
        params = {"code": code, "state": asked["state"]}
        async with http.get(
            loopback(urljoin(install_url, path)),
            params=params,
            headers={"Cookie": cookies},
            allow_redirects=False,
        ) as response:
            return response.status
