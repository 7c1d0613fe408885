"""From Slack to the bot: Socket Mode envelopes or signed HTTP requests."""

import asyncio
import contextlib
import hashlib
import hmac
import json
import time
from dataclasses import dataclass
from urllib.parse import urlencode, urlsplit

import aiohttp
from aiohttp import web

from tests.standins.slack.messages import APP_ID
from tests.standins.slack.records import Refusal

RETRY_DELAYS = (0, 60, 300)
MAX_SOCKETS = 10


@dataclass
class Ack:
    payload: dict


def loopback(url):
    assert urlsplit(url).hostname in ("127.0.0.1", "localhost", "::1"), f"{url} is not loopback"
    return url


class Delivery:
    def __init__(self, chat):
        self.chat = chat
        self.sockets, self.tickets, self.events = [], set(), []
        self.request_url = None
        self.reachable = asyncio.Event()
        self.reachable.set()
        self.http = aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar())
        self._open, self._awaited, self._tasks = set(), {}, set()

    @property
    def connected(self):
        return self.reachable.is_set() and bool(self.sockets or self.request_url)

    async def close(self):
        self.request_url = None
        self.reachable.set()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self.drop_sockets()
        await self.http.close()

    async def serve_socket(self, request):
        await self.reachable.wait()
        ticket = request.query.get("ticket")
        if ticket not in self.tickets or len(self.sockets) >= MAX_SOCKETS:
            self.chat.refuse(Refusal("socket", "invalid_ticket_or_too_many_websockets"))
            raise web.HTTPUnauthorized
        self.tickets.remove(ticket)
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        connection = (socket, request.transport)
        self._open.add(connection)
        try:
            await socket.send_json({"type": "hello", "num_connections": len(self.sockets) + 1})
            self.sockets.append(socket)
            self.chat.notify()
            async for frame in socket:
                if frame.type is aiohttp.WSMsgType.TEXT:
                    ack = frame.json()
                    waiting = self._awaited.get((socket, ack.get("envelope_id")))
                    if waiting and not waiting.done():
                        waiting.set_result(Ack(ack.get("payload") or {}))
        finally:
            self._open.remove(connection)
            if socket in self.sockets:
                self.sockets.remove(socket)
            for (owner, _), waiting in self._awaited.items():
                if owner is socket and not waiting.done():
                    waiting.set_result(None)
            self.chat.notify()
        return socket

    async def ask_to_reconnect(self, reason):
        sockets, self.sockets = self.sockets, []
        for socket in sockets:
            await socket.send_json({"type": "disconnect", "reason": reason})

    def drop_sockets(self):
        self.sockets = []
        for _, transport in self._open:
            transport.abort()

    def wrap(self, space, event):
        body = {
            "type": "event_callback",
            "team_id": space.id,
            "api_app_id": APP_ID,
            "event_id": self.chat.next_id("Ev"),
            "event_time": int(time.time()),
            "authorizations": [
                {
                    "enterprise_id": None,
                    "team_id": space.id,
                    "user_id": space.bot_user_id,
                    "is_bot": True,
                    "is_enterprise_install": False,
                }
            ],
            "event": event,
        }
        self.events.append(body)
        return body

    def publish(self, body):
        """Deliver an event in the background. The future is done after the first attempt."""
        tried = asyncio.get_running_loop().create_future()
        if body and self.connected:
            task = asyncio.create_task(self._deliver_with_retries(body, tried))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        else:
            tried.set_result(None)
        return tried

    async def _deliver_with_retries(self, body, tried):
        try:
            ack = await self.send("events_api", body)
        finally:
            if not tried.done():
                tried.set_result(None)
        for attempt, delay in enumerate(RETRY_DELAYS, 1):
            if ack:
                return
            await asyncio.sleep(delay * self.chat.time_scale)
            ack = await self.send("events_api", body, attempt)

    async def send(self, kind, payload, attempt=0):
        """Give the bot's acknowledgement, or None if there was none in time."""
        if not self.connected:
            return None
        try:
            async with asyncio.timeout(self.chat.ack_seconds):
                if self.sockets:
                    return await self._send_envelope(kind, payload, attempt)
                return await self._send_request(kind, payload, attempt)
        except TimeoutError:
            what = payload.get("event", payload)
            detail = what.get("subtype") or what.get("type") or what["command"]
            self.chat.refuse(Refusal(kind, "not_acknowledged", detail))
        except (ConnectionError, aiohttp.ClientError):
            pass  # The bot is down, which is not a broken rule.
        return None

    async def _send_envelope(self, kind, payload, attempt):
        socket = self.sockets.pop(0)
        self.sockets.append(socket)
        envelope = {
            "type": kind,
            "envelope_id": self.chat.next_id("envelope-"),
            "accepts_response_payload": kind != "events_api",
            "payload": payload,
        }
        if kind == "events_api":
            envelope |= {"retry_attempt": attempt, "retry_reason": "timeout" if attempt else ""}
        key = (socket, envelope["envelope_id"])
        self._awaited[key] = asyncio.get_running_loop().create_future()
        try:
            await socket.send_json(envelope)
            return await self._awaited[key]
        finally:
            del self._awaited[key]

    async def _send_request(self, kind, payload, attempt):
        status, body = await self.post(kind, payload, attempt=attempt)
        if status != 200:
            self.chat.refuse(Refusal(kind, "not_acknowledged", f"HTTP {status}"))
            return None
        with contextlib.suppress(ValueError):
            if isinstance(parsed := json.loads(body), dict):
                return Ack(parsed)
        return Ack({"text": body} if body else {})

    async def post(self, kind, payload, *, attempt=0, secret=None, age=0):
        if kind == "events_api":
            body, content_type = json.dumps(payload), "application/json"
        else:
            form = payload if kind == "slash_commands" else {"payload": json.dumps(payload)}
            body, content_type = urlencode(form), "application/x-www-form-urlencoded"
        timestamp = str(int(time.time() - age))
        key = (secret or self.chat.signing_secret).encode()
        signature = hmac.new(key, f"v0:{timestamp}:{body}".encode(), hashlib.sha256).hexdigest()
        headers = {
            "Content-Type": content_type,
            "X-Slack-Request-Timestamp": timestamp,
            "X-Slack-Signature": f"v0={signature}",
        }
        if attempt:
            headers |= {"X-Slack-Retry-Num": str(attempt), "X-Slack-Retry-Reason": "http_timeout"}
        async with self.http.post(
            self.request_url, data=body, headers=headers, allow_redirects=False
        ) as response:
            return response.status, await response.text()
