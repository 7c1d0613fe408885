"""The ports and services that the core works with, put together once. No adapter sees it."""

from collections.abc import Collection

from council_core.domain.councils.forecast import Minimiser
from council_core.ports.checks import Sandbox, WebSearch
from council_core.ports.clock import Clock
from council_core.ports.documents import Reader
from council_core.ports.limiter import Limiter
from council_core.ports.models import Models
from council_core.ports.observer import Observer
from council_core.ports.storage import Storage
from council_core.services.checks.service import Checks
from council_core.services.eraser import Eraser
from council_core.services.journal import LEASE, Journal
from council_core.services.knowledge.service import Knowledge
from council_core.services.model_calls.caller import ModelCaller
from council_core.services.model_calls.meter import Meter
from council_core.services.policy import OperatorRules
from council_core.services.shared_poll import SharedPoll
from council_core.services.signals import Signals

QUEUE_POLL = 1.0
"""Seconds between looks for a place that another process has left."""


class Engine:
    def __init__(
        self,
        *,
        storage: Storage,
        models: Models,
        knowledge: Knowledge,
        reader: Reader,
        sandbox: Sandbox,
        search: WebSearch | None,
        limiter: Limiter,
        minimiser: Minimiser,
        rules: OperatorRules,
        clock: Clock,
        observer: Observer,
    ) -> None:
        self.storage = storage
        self.models = models
        self.knowledge = knowledge
        self.reader = reader
        self.sandbox = sandbox
        self.limiter = limiter
        self.minimiser = minimiser
        self.rules = rules
        self.clock = clock
        self.observer = observer
        self.signals = Signals()
        self.journal = Journal(storage.log, self.signals, clock, observer)
        self.leases = SharedPoll("renewing", self._renew, clock, LEASE / 4)
        """Renews each waiting owner's lease, and ends the wait of one that it could not renew."""
        self.queue = SharedPoll("the queue", self._with_a_place, clock, QUEUE_POLL)
        """Ends a queued debate's wait once its workspace has a place for it."""
        self.eraser = Eraser(storage.log, self.journal, knowledge, clock)
        self.journal.on_words_taken_back = self.eraser.erase_soon
        self.meter = Meter(models, storage, rules, clock, observer)
        self.model_caller = ModelCaller(models, self.meter, rules, clock)
        self.checks = Checks(sandbox, search, reader, self.journal, self.meter, storage, rules)

    def queue_time(self) -> float:
        """Returns the time as of which a debate needs a live lease to keep its place in a queue."""
        # Before time zero no lease has expired, so a debate that is between workers still counts.
        return -1 if self.rules.always_revived else self.clock.now()

    async def _renew(self, owners: Collection[str]) -> set[str]:
        return set(owners) - await self.storage.log.renew(owners, until=self.clock.now() + LEASE)

    async def _with_a_place(self, _queued: Collection[str]) -> list[str]:
        return await self.storage.log.first_in_line(self.rules.max_debates, self.queue_time())
