"""The gateway: sessions, shards, intents and replay."""

import asyncio
import json
import secrets
from contextlib import suppress
from dataclasses import dataclass, field

from aiohttp import WSMsgType, web

from . import payloads
from .errors import Refusal, Refused
from .model import APPLICATION_ID

DISPATCH, HEARTBEAT, IDENTIFY, PRESENCE, RESUME, INVALID_SESSION, HELLO, ACK = (
    0,
    1,
    2,
    3,
    6,
    9,
    10,
    11,
)
GUILDS, MEMBERS, PRESENCES, GUILD_MESSAGES = 1, 1 << 1, 1 << 8, 1 << 9
DIRECT_MESSAGES, MESSAGE_CONTENT = 1 << 12, 1 << 15
IDENTIFIES_A_DAY = 1000
AVAILABLE = {"unavailable": False}


class Connection:
    """One socket. Frames are queued, so that the world can change without awaiting."""

    def __init__(self, socket):
        self.socket = socket
        self.outbox = asyncio.Queue()
        self.session = None

    def send(self, op, data=None):
        self.outbox.put_nowait(json.dumps({"op": op, "d": data, "s": None, "t": None}))

    def close(self, code):
        self.outbox.put_nowait(code)

    async def pump(self):
        with suppress(ConnectionError):
            while isinstance(frame := await self.outbox.get(), str):
                await self.socket.send_str(frame)
            await self.socket.close(code=frame)


@dataclass(eq=False)
class Session:
    intents: int
    shard: int
    shards: int
    connection: Connection | None
    id: str = field(default_factory=lambda: secrets.token_hex(16))
    frames: list = field(default_factory=list)

    def serves(self, space):
        return self.shard == ((int(space.id) >> 22) % self.shards if space else 0)

    def emit(self, event, data):
        frame = json.dumps({"op": DISPATCH, "t": event, "s": len(self.frames) + 1, "d": data})
        self.frames.append(frame)
        if self.connection:
            self.connection.outbox.put_nowait(frame)


class Gateway:
    def __init__(self, chat):
        self.chat = chat
        self.sessions = {}
        self.connections = set()
        self.identifies = self.resumes = 0
        self.accepting = asyncio.Event()
        self.accepting.set()

    @property
    def up(self):
        live = {(s.shard, s.shards) for s in self.sessions.values() if s.connection}
        return any(all((n, total) in live for n in range(total)) for _, total in live)

    def _listeners(self, space, intent):
        self.chat.changed()
        sessions = self.sessions.values()
        return [s for s in sessions if s.serves(space) and s.intents & intent == intent]

    def dispatch(self, event, data, space, intent=GUILDS):
        for session in self._listeners(space, intent):
            session.emit(event, data)

    def dispatch_message(self, event, message):
        space = message.channel.space
        listeners = self._listeners(space, GUILD_MESSAGES if space else DIRECT_MESSAGES)
        if message.ephemeral or not message.channel.allows(self.chat.bot, "view_channel"):
            return
        for session in listeners:
            data = payloads.location(message) | {"id": message.id}
            if event != "MESSAGE_DELETE":
                data |= payloads.message(message, bool(session.intents & MESSAGE_CONTENT))
                if space and not message.webhook_id:
                    data["member"] = payloads.member(space, message.user)
                    del data["member"]["user"]
            session.emit(event, data)

    def drop(self, resumable):
        for session in self.sessions.values():
            if connection := session.connection:
                session.connection = None
                if resumable:
                    connection.close(4000)
                else:
                    connection.send(INVALID_SESSION, False)
        if not resumable:
            self.sessions.clear()

    def close(self):
        self.accepting.set()
        for connection in self.connections:
            connection.close(1001)

    async def serve(self, request):
        socket = web.WebSocketResponse(timeout=1)
        await socket.prepare(request)
        connection = Connection(socket)
        self.connections.add(connection)
        pump = asyncio.create_task(connection.pump())
        try:
            await self.accepting.wait()
            connection.send(HELLO, {"heartbeat_interval": 41250})
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    self._receive(connection, json.loads(frame.data))
        finally:
            self.connections.discard(connection)
            if (session := connection.session) and session.connection is connection:
                session.connection = None
                if socket.close_code in (1000, 1001):
                    del self.sessions[session.id]
            self.chat.changed()
            connection.close(1000)
            await pump
        return socket

    def _receive(self, connection, frame):
        op = frame["op"]
        try:
            if op == HEARTBEAT:
                connection.send(ACK)
            elif op in (IDENTIFY, RESUME):
                if frame["d"].get("token") != self.chat.token:
                    raise Refused(0, 4004, "Authentication failed")
                if connection.session:
                    raise Refused(0, 4005, "Already authenticated")
                (self._identify if op == IDENTIFY else self._resume)(connection, frame["d"])
            elif op != PRESENCE:
                raise Refused(0, 4001, f"The stand-in does not know opcode {op}")
        except Refused as refused:
            self.chat.refusals.append(Refusal(f"gateway op {op}", refused.code, refused.why))
            connection.close(refused.code)
        self.chat.changed()

    def _identify(self, connection, data):
        chat = self.chat
        self.identifies += 1
        if self.identifies > IDENTIFIES_A_DAY:
            chat.token = secrets.token_hex(16)
            raise Refused(0, 4004, "Too many identifies: the token has been reset")
        forbidden = MEMBERS | PRESENCES | (0 if chat.message_content else MESSAGE_CONTENT)
        if data["intents"] & forbidden:
            raise Refused(0, 4014, "Disallowed intents: not enabled in the portal")
        shard, shards = data.get("shard", (0, 1))
        if not 0 <= shard < shards:
            raise Refused(0, 4010, "Invalid shard")
        session = connection.session = Session(data["intents"], shard, shards, connection)
        spaces = [space for space in chat.workspaces if session.serves(space)]
        if len(spaces) > 2500:
            raise Refused(0, 4011, "Sharding required")
        self.sessions[session.id] = session
        ready = {
            "v": 10,
            "user": payloads.user(chat.bot),
            "guilds": [{"id": space.id, "unavailable": True} for space in spaces],
            "session_id": session.id,
            "resume_gateway_url": chat.gateway_url,
            "shard": [shard, shards],
            "application": {"id": APPLICATION_ID, "flags": chat.application_flags},
        }
        session.emit("READY", ready)
        for space in spaces if session.intents & GUILDS else ():
            if space.available:
                session.emit("GUILD_CREATE", payloads.guild(space) | AVAILABLE)

    def _resume(self, connection, data):
        session = self.sessions.get(data["session_id"])
        if session is None:
            connection.send(INVALID_SESSION, False)
            return
        self.resumes += 1
        session.connection, connection.session = connection, session
        for frame in session.frames[data["seq"] or 0 :]:
            connection.outbox.put_nowait(frame)
        session.emit("RESUMED", {})
