"""What a command's handler is given."""

from dataclasses import dataclass
from functools import cached_property

from council_core.commands.languages import Languages
from council_core.commands.lookup import Lookup
from council_core.commands.questions import Questions
from council_core.commands.quick_answers import QuickAnswers
from council_core.conversation.answering import Answers
from council_core.conversation.intake import Intake
from council_core.conversation.participant import Participant
from council_core.conversation.reopen_offer import ReopenOffer
from council_core.conversation.reply import typed_id
from council_core.conversation.sorting.sorter import Sorter
from council_core.conversation.sorting.typed import TypedReply
from council_core.conversation.summons import Summons
from council_core.domain.debate.summary import DebateSummary
from council_core.domain.people import Caller, Place
from council_core.ports.runner import Runner
from council_core.reasons import Reason
from council_core.services.debates import Debates
from council_core.services.decisions import Decisions
from council_core.services.engine import Engine
from council_core.services.knowledge.vectors import OnProgress
from council_core.services.permissions import Permissions
from council_core.services.policy import OperatorRules
from council_core.services.workspace import Documents, WorkspaceStores


@dataclass(frozen=True)
class Context:
    """Who is asking, and services that reach only their workspace. `App.context` makes one."""

    _engine: Engine
    _runner: Runner
    _sorter: Sorter
    intake: Intake
    answers: Answers
    caller: Caller
    progress: OnProgress | None = None
    """Is told how much of a long job is done, and of how much."""
    starts_debates: bool = True
    """False leaves a debate that is opened or reopened for the surface to start."""
    screens_questions: bool = True
    """False lets a debate open on what is plainly not a question."""
    votes_recall_the_channel: bool = True
    """False lets a vote draw only on a debate that is named, and not on the channel's latest."""
    request_id: str | None = None
    """The same when a request is sent again, so that what it stores is stored once."""
    summons: Summons = Summons()  # noqa: RUF009  (it is frozen)

    @property
    def place(self) -> Place:
        return self.caller.place

    @property
    def rules(self) -> OperatorRules:
        return self._engine.rules

    @cached_property
    def permissions(self) -> Permissions:
        return Permissions(self._engine, self.caller)

    @cached_property
    def languages(self) -> Languages:
        return Languages(self._engine, self.caller)

    @cached_property
    def find(self) -> Lookup:
        return Lookup(self.stores, self.debates, self.place)

    @cached_property
    def stores(self) -> WorkspaceStores:
        return WorkspaceStores(self._engine, self.place.workspace)

    @cached_property
    def documents(self) -> Documents:
        return Documents(self._engine, self.caller)

    @cached_property
    def decisions(self) -> Decisions:
        return Decisions(self._engine, self.caller)

    @cached_property
    def debates(self) -> Debates:
        runner = self._runner if self.starts_debates else None
        return Debates(self._engine, runner, self.place.workspace)

    @cached_property
    def questions(self) -> Questions:
        return Questions(self._engine, self.caller, self.debates, self.intake, self.summons)

    @cached_property
    def quick_answers(self) -> QuickAnswers:
        return QuickAnswers(self._engine, self.debates, self.questions, self.summons.mention)

    @cached_property
    def participant(self) -> Participant:
        return Participant(
            self.caller.person, self.permissions, self.debates, self.intake, self.answers
        )

    @cached_property
    def reopen_offer(self) -> ReopenOffer:
        return ReopenOffer(self._engine, self.caller, self.debates, self.intake, self.answers)

    async def reply(self, debate: DebateSummary, text: str, *, reopens: bool) -> TypedReply:
        """Hands over a typed reply to be sorted, and returns without waiting for that."""
        typed = TypedReply(self._sorter, debate.id, text, typed_id(self.request_id))
        await typed.send(self.caller, self.now(), reopens=reopens)
        return typed

    def doubt_about(self, model: str) -> Reason | None:
        """Returns why a model's name cannot be right, if that can be told without calling it."""
        return self._engine.models.doubt_about(model)

    def now(self) -> float:
        return self._engine.clock.now()
