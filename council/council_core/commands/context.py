"""What a handler is given: who is asking, their workspace's stores, and what they may do."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from council_core.domain.debate.summary import Status
from council_core.errors import CouncilError
from council_core.services.policy import Policy, Who, load_policy
from council_core.text import clip

if TYPE_CHECKING:
    from council_core.app import App
    from council_core.domain.councils.council import Council
    from council_core.domain.debate.state import Debate
    from council_core.domain.debate.summary import DebateSummary
    from council_core.domain.people import Caller, Place
    from council_core.ports.stores import Workspace
    from council_core.services.engine import Engine


class Forbidden(CouncilError):
    def __init__(self, message: str) -> None:
        super().__init__("FORBIDDEN", message)


@dataclass(frozen=True)
class Context:
    app: "App"
    caller: "Caller"
    progress: Callable[[int, int], Awaitable[None]] | None = None
    """Told how much of a long job is done, and of how much."""

    @property
    def engine(self) -> "Engine":
        return self.app.engine

    @property
    def place(self) -> "Place":
        return self.caller.place

    @property
    def stores(self) -> "Workspace":
        return self.engine.storage.workspace(self.place.workspace)

    async def admit(self) -> None:
        """The web limits every request itself, and the terminal is the operator's."""
        if not self.place.surface.is_chat:
            return
        self.require_allowed_workspace()
        if wait := await self.app.limiter.hit(f"{self.place.workspace}/{self.caller.person.id}"):
            raise CouncilError("RATE_LIMITED", f"Too many commands. Try again in {wait} s.")

    def require_allowed_workspace(self) -> None:
        allowed, workspace = self.engine.rules.allowed_workspaces, self.place.workspace
        if allowed and allowed.isdisjoint({workspace, workspace.partition(":")[2]}):
            raise Forbidden(
                "This server is not on the bot's list. "
                f"Its operator can add {workspace} to COUNCIL_ALLOWED_SERVERS."
            )

    def require_owner(self, owner: str | None, message: str) -> None:
        """The owner of something, or an admin."""
        if not (self.caller.admin or self.caller.person.id == owner):
            raise Forbidden(message)

    async def require_starter(self) -> None:
        """Whoever may spend the workspace's money, where they may."""
        policy = await self.policy()
        if policy.starters is Who.ADMINS:
            self.require_owner(None, "Only admins may start debates and votes here.")
        if (
            policy.channels
            and self.place.surface.is_chat
            and self.place.channel not in policy.channels
        ):
            raise Forbidden(
                "The council does not sit in this channel. "
                "An admin can allow it with `config`, setting `channels` to here."
            )

    async def require_witness(self, starter: str) -> None:
        match (await self.policy()).witnesses:
            case Who.ADMINS:
                self.require_owner(None, "Only admins may add evidence here.")
            case Who.STARTER:
                self.require_owner(starter, "Only a debate's starter or an admin may add evidence.")

    async def policy(self) -> Policy:
        return await load_policy(self.stores.values)

    async def council(self, named: str | None) -> "Council":
        """By id or name, else the channel's current one."""
        councils = self.stores.councils
        if named is None:
            if current := await councils.current(self.place.channel):
                return current
            raise CouncilError(
                "COUNCIL_NOT_FOUND",
                "There is no current council here. "
                "Make one with `create`, or give `use` a name from `list`.",
            )
        if found := await councils.get(named.lower()):
            return found
        match await councils.named(named):
            case [only]:
                return only
            case []:
                message = f'There is no council "{clip(named, 80)}". `list` shows them.'
                raise CouncilError("COUNCIL_NOT_FOUND", message)
            case several:
                ids = ", ".join(each.id for each in several[:10])
                message = f'Several councils are called "{named}". Give one of their ids: {ids}.'
                raise CouncilError("AMBIGUOUS_COUNCIL", message)

    async def own_council(self, named: str | None) -> "Council":
        council = await self.council(named)
        message = f'Only the creator of "{council.name}" or an admin may change it.'
        self.require_owner(council.creator, message)
        return council

    async def summary(self, debate: str | None) -> "DebateSummary":
        """By id, else the thread's, else the channel's only running or latest one."""
        debates, place = self.stores.debates, self.place
        if debate is not None:
            if found := await debates.get(debate.lower(), place):
                return found
            message = f'There is no debate "{clip(debate, 40)}" here. `history` lists their ids.'
            raise CouncilError("DEBATE_NOT_FOUND", message)
        if place.thread and (found := await debates.in_thread(place.channel, place.thread)):
            return found
        running = await debates.in_channel(place, Status.RUNNING, limit=10)
        match running or await debates.in_channel(place, limit=1):
            case [only]:
                return only
            case []:
                message = "There has been no debate here yet. Start one with `deliberate`."
                raise CouncilError("DEBATE_NOT_FOUND", message)
            case several:
                which = "; ".join(f"{each.id} ({clip(each.question, 50)})" for each in several)
                message = f"Several debates are running here. Which `debate` do you mean? {which}"
                raise CouncilError("AMBIGUOUS_DEBATE", message)

    async def debate(self, debate: str | None) -> "Debate":
        return await self.engine.journal.load((await self.summary(debate)).id)
