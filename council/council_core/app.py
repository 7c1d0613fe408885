"""The core's front door. Everything that an adapter may do starts from an `App`.

To run a command for someone, and then follow the debate that it opened:

    ctx = app.context(caller)
    view = await COMMANDS["deliberate"].run(ctx, {"question": "Should we ship on Friday?"})
    debate = await ctx.debates.ended(view.debate)

A `Context` reaches only its caller's workspace. The rest is for work that nobody asked for just
now, such as bringing a chat thread up to date.
"""

import asyncio
import math
from collections.abc import Sequence
from functools import partial

from council_core.background import log_and_continue, together
from council_core.commands.context import Context
from council_core.conversation.answering import Answers
from council_core.conversation.conversations import Conversations
from council_core.conversation.intake import Intake
from council_core.debate.formats.deliberation.turns import take_turn
from council_core.debate.prompting.sources import PromptSources
from council_core.debate.speakers import Speakers
from council_core.debate.stage_context import StageContext
from council_core.domain.debate.fold import fold
from council_core.domain.debate.state import Debate
from council_core.domain.debate.user_actions import ask_for_outcome
from council_core.domain.debate.values import Turn
from council_core.domain.people import Caller, Payer
from council_core.ports.log import Fence, ThreadIndex
from council_core.ports.models import Message, ModelProfile
from council_core.ports.runner import Runner
from council_core.services.debates import Debates
from council_core.services.decisions import index_debates
from council_core.services.engine import Engine
from council_core.services.knowledge.vectors import OnProgress
from council_core.services.model_calls.caller import Call, CallResult
from council_core.services.model_calls.output_schema import A, Form
from council_core.services.policy import DAY, POLICY, Policy
from council_core.services.revocations import Revocations
from council_core.services.workspace import WorkspaceStores

MAINTAIN_EVERY = 60
REVIEW_EVERY = 5
INDEXED_AT_ONCE = 5000


class App:
    def __init__(self, engine: Engine, runner: Runner) -> None:
        self._engine = engine
        self._runner = runner
        self.debates = Debates(engine, runner)
        """Loads, watches, changes and stops any workspace's debate, by its id."""
        self.intake = Intake(engine)
        """Stores evidence, and reads its files and links."""
        self.answers = Answers(engine)
        """Answers people's questions and requests."""
        self.conversations = Conversations(engine, self.debates, self.intake, self.answers)
        """Acts on people's replies, edits and deletions in debates' threads."""
        self.threads: ThreadIndex = engine.storage.log
        """Which chat thread holds each debate, and which threads are behind."""
        self.deliveries = engine.storage.deliveries
        """Our record of what each thread has been sent."""
        self.revocations = Revocations(engine.storage.installation)
        self.thread_links = engine.thread_links
        """Where a chat platform says how to link to its threads."""
        self.limiter = engine.limiter
        self.clock = engine.clock
        self.language = engine.rules.language
        """The operator's language, for someone whose workspace is not known."""
        self._checking = asyncio.Lock()
        self._healthy_until = -math.inf

    def context(self, caller: Caller, progress: OnProgress | None = None) -> Context:
        """Returns what a command needs in order to run for this caller."""
        return Context(
            self._engine,
            self._runner,
            self.conversations.sorter,
            self.intake,
            self.answers,
            caller,
            progress,
        )

    def workspace(self, workspace: str) -> WorkspaceStores:
        """Returns one workspace's stores. Its name must come from a verified fact."""
        return WorkspaceStores(self._engine, workspace)

    async def workspaces_with(self, name: str) -> list[str]:
        """Returns the workspaces that have stored a value of this name."""
        return list(await self._engine.storage.workspaces_with(name))

    async def check_storage(self) -> None:
        """Raises StorageUnavailable unless the database takes writes.

        Anyone may ask, so a success stands for a second and is not written again.
        """
        async with self._checking:
            if self.clock.monotonic() >= self._healthy_until:
                await self._engine.storage.check()
                self._healthy_until = self.clock.monotonic() + 1

    async def repeat_opening(self, debate: Debate, payer: Payer) -> Turn:
        """Asks a debate's first member for its opening again, blind, and stores nothing.

        Raises:
            ModelFailed: The member could not answer.
        """
        engine, blind = self._engine, fold(debate.id, debate.entries[: debate.rounds[0].opened])
        stage = StageContext(engine, blind, Fence("", blind.epoch))
        sources = await PromptSources.gather(engine, blind)
        speakers = Speakers(engine, sources, await engine.meter.budget(payer))
        return await take_turn(stage, speakers, blind.seats[0], None)

    async def model_profile(self, model: str) -> ModelProfile:
        """Returns what is known of a model, once its server has been asked for its window."""
        await self._engine.models.ready(model)
        return self._engine.models.profile(model)

    async def ask_model(
        self, model: str, messages: Sequence[Message], form: Form[A], payer: Payer
    ) -> CallResult[A]:
        """Asks a model something outside any debate, within the payer's caps.

        Raises:
            ModelFailed: It could not answer.
        """
        budget = await self._engine.meter.budget(payer)
        return await self._engine.model_caller.ask(Call(budget, model, messages, form))

    async def maintain(self) -> None:
        """Does the work that time calls for, until cancelled."""
        await together([self._ask_for_outcomes(), self._tidy(), self._embed()])

    async def _ask_for_outcomes(self) -> None:
        """Asks how each decision turned out, when its review is due."""
        while True:
            with log_and_continue("reviewing"):
                now = self.clock.now()
                for debate in await self._engine.storage.log.reviews_due(now):
                    with log_and_continue("reviewing"):
                        await self.debates.amend(debate, partial(ask_for_outcome, now=now))
            await self.clock.sleep(REVIEW_EVERY)

    async def _tidy(self) -> None:
        """Erases what has expired and indexes what is new, each minute."""
        while True:
            with log_and_continue("erasing"):
                await self._engine.eraser.erase_owed()
                await self.erase_expired()
            with log_and_continue("indexing"):
                await index_debates(self._engine, None, INDEXED_AT_ONCE, MAINTAIN_EVERY / 4)
            await self.clock.sleep(MAINTAIN_EVERY)

    async def _embed(self) -> None:
        """Embeds what has no vector. A new model's hours of that must not hold up erasures."""
        while True:
            with log_and_continue("embedding"):
                await self._engine.knowledge.embed_missing()
            await self.clock.sleep(MAINTAIN_EVERY)

    async def erase_expired(self) -> None:
        """Erases whatever is older than its workspace's admins chose to keep."""
        storage = self._engine.storage
        for workspace, stored in (await storage.workspaces_with(POLICY)).items():
            if days := Policy.model_validate_json(stored).keep_days:
                before = self.clock.now() - days * DAY
                await self.debates.erase(*await storage.log.idle_since(workspace, before))
