"""The stand-in itself: the server, the world it holds, and ways to wait on it."""

import asyncio
import time
from collections import Counter
from contextlib import asynccontextmanager

from aiohttp import web

from . import application_routes, channel_routes, interactions, payloads, webhook_routes
from .errors import Refusal
from .faults import Faults
from .gateway import Gateway
from .model import APPLICATION_ID, INVITE_PERMISSIONS, Attachment, Snowflakes, User
from .ratelimits import RateLimits
from .rest import PREFIX, respond
from .workspace import Workspace

MESSAGE_CONTENT_LIMITED = 1 << 19


class DiscordStandin:
    """A Discord that refuses what the real one refuses, and lists it in `refusals`.

    `time_scale` stretches the rate limits' windows: 1 is real time, and at 0 none is ever hit.
    `message_content` is the developer portal's switch for that intent, and `portal` holds its
    other settings, by their names in the application object.
    """

    acknowledge_within = 3.0
    answer_within = 90.0
    token_lifetime = 15 * 60.0
    attachment_lifetime = 24 * 3600
    silence_wait = 1.0

    def __init__(self, *, time_scale=0.0, shards=1, message_content=True):
        self.shards, self.message_content = shards, message_content
        self.portal = {
            "bot_require_code_grant": False,
            "interactions_endpoint_url": None,
            "integration_types_config": {"0": {}, "1": {}},
        }
        self.token = "standin.discord.token"
        self.new_id = Snowflakes()
        self.bot = User(APPLICATION_ID, "Council", bot=True)
        self.bot_mention = self.bot.mention
        self.operator = User(self.new_id(), "Operator")
        self.workspaces = []
        self.channels, self.webhooks, self.interactions, self.attachments = {}, {}, {}, {}
        self.commands = {}
        """The synced commands by guild id; global ones are under None."""
        self.commands_created = Counter()
        self.calls, self.refusals, self.pings = [], [], []
        self.faults = Faults()
        self.limits = RateLimits(time_scale)
        self.gateway = Gateway(self)
        self._change = asyncio.Event()

    async def __aenter__(self):
        app = web.Application(client_max_size=128 * 1024 * 1024)
        for module in (application_routes, channel_routes, interactions, webhook_routes):
            module.route.mount(app, self)
        app.router.add_get("/gateway", self.gateway.serve)
        app.router.add_get("/gateway/", self.gateway.serve)
        app.router.add_get("/attachments/{id}", self._download)
        app.router.add_route("*", "/{path:.*}", self._unknown_route)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        port = self._runner.addresses[0][1]
        self.url, self.gateway_url = f"http://127.0.0.1:{port}", f"ws://127.0.0.1:{port}/gateway"
        return self

    async def __aexit__(self, *_):
        self.gateway.close()
        await self._runner.cleanup()

    def env(self):
        return {
            "DISCORD_TOKEN": self.token,
            "DISCORD_API_BASE": self.url + PREFIX,
            "DISCORD_GATEWAY_URL": self.gateway_url,
        }

    @property
    def application_flags(self):
        return MESSAGE_CONTENT_LIMITED if self.message_content else 0

    def add_workspace(self, name, *, bot_permissions=INVITE_PERMISSIONS):
        """Add a guild. Guilds take the shards in turn."""
        shard = len(self.workspaces) % self.shards
        guild_id = next(
            it for it in iter(self.new_id, None) if (int(it) >> 22) % self.shards == shard
        )
        space = Workspace(self, guild_id, name, bot_permissions)
        self.workspaces.append(space)
        self.gateway.dispatch("GUILD_CREATE", payloads.guild(space), space)
        return space

    def upload(self, name, data):
        attachment = Attachment(self.new_id(), name, data)
        self.attachments[attachment.id] = attachment
        return attachment

    async def unfurl(self, message):
        """Add a link preview, which updates the message without editing it."""
        preview = {"type": "link", "url": "https://example.com/", "title": "Example Domain"}
        message.embeds = [*message.embeds, preview]
        message.channel.touch(message)

    async def connected(self, timeout=60):
        """Wait until every shard is up and the commands are synced."""
        await self.until(
            lambda: self.gateway.up and any(self.commands.values()),
            timeout,
            "The bot did not connect and sync its commands",
        )

    async def disconnect(self, resumable=True):
        """Drop the gateway. A resume replays what was missed; otherwise it is only in history."""
        self.gateway.drop(resumable)

    @asynccontextmanager
    async def offline(self, resumable=True):
        """Drop the gateway, and keep the bot out until the block ends."""
        self.gateway.accepting.clear()
        await self.disconnect(resumable)
        try:
            yield
        finally:
            self.gateway.accepting.set()

    def changed(self):
        self._change.set()
        self._change = asyncio.Event()

    async def wait(self, predicate, timeout):
        async with asyncio.timeout(timeout):
            while not (value := predicate()):
                await self._change.wait()
        return value

    async def until(self, predicate, timeout=20, why="It never happened"):
        """Return the predicate's first true value, or fail with all that people can see."""
        try:
            return await self.wait(predicate, timeout)
        except TimeoutError:
            if value := predicate():
                return value
            shown = [c.transcript() for c in self.channels.values() if c.messages]
            refusals = "\n".join(map(str, self.refusals)) or "none"
            report = "\n\n".join([f"{why} (waited {timeout} s).", *shown, f"Refusals: {refusals}"])
            raise AssertionError(report) from None

    async def _download(self, request):
        attachment = self.attachments.get(request.match_info["id"])
        if attachment is None or int(request.query.get("ex", "0"), 16) < time.time():
            return self._not_found("GET /attachments/{id}", "This content is no longer available.")
        return web.Response(body=attachment.data)

    async def _unknown_route(self, request):
        return self._not_found(f"{request.method} {request.path}", "The stand-in has no such route")

    def _not_found(self, route, why):
        self.refusals.append(Refusal(route, 404, why))
        self.changed()
        return respond(404, {"code": 0, "message": why})
