"""The ports and services that the core works with, put together once. No adapter sees it."""

from collections.abc import Awaitable, Callable

from council_core.domain.councils.forecast import Minimiser
from council_core.domain.people import Place, Surface
from council_core.ports.checks import Sandbox, WebSearch
from council_core.ports.clock import Clock, DateReader
from council_core.ports.documents import Reader
from council_core.ports.limiter import Limiter
from council_core.ports.models import Models
from council_core.ports.observer import Observer
from council_core.ports.storage import Storage
from council_core.ports.wording import Wording
from council_core.services.checks.service import Checks
from council_core.services.eraser import Eraser
from council_core.services.journal import Journal
from council_core.services.knowledge.service import Knowledge
from council_core.services.model_calls.caller import ModelCaller
from council_core.services.model_calls.meter import Meter
from council_core.services.policy import OperatorRules
from council_core.services.signals import Signals
from council_core.services.waiting import Leases, Queue


class Engine:
    def __init__(
        self,
        *,
        storage: Storage,
        models: Models,
        meter: Meter,
        knowledge: Knowledge,
        reader: Reader,
        sandbox: Sandbox,
        search: WebSearch | None,
        limiter: Limiter,
        minimiser: Minimiser,
        rules: OperatorRules,
        clock: Clock,
        read_date: DateReader,
        observer: Observer,
        wording: Wording,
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
        self.read_date = read_date
        self.thread_links: dict[Surface, Callable[[Place], Awaitable[str]]] = {}
        """How each chat platform that this process serves gives a thread's address."""
        self.observer = observer
        self.wording = wording
        self.signals = Signals()
        self.journal = Journal(storage.log, self.signals, clock, observer)
        self.eraser = Eraser(storage.log, self.journal, knowledge, clock)
        self.journal.on_words_taken_back = self.eraser.erase_soon
        self.leases = Leases(storage.log, clock)
        self.queue = Queue(storage.log, rules, clock)
        self.meter = meter
        self.model_caller = ModelCaller(models, self.meter, rules, clock)
        self.checks = Checks(sandbox, search, reader, self.journal, self.meter, storage, rules)
