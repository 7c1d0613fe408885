"""What is known of a debate at one point in its log. `fold.py` builds it."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from enum import StrEnum
from typing import NamedTuple

from council_core.domain.checks import Check, CheckRequest
from council_core.domain.councils.council import Seat
from council_core.domain.councils.tally import Tally
from council_core.domain.debate.events import DebateOpened, Entry, Recalled, VoteDecided
from council_core.domain.debate.evidence import Evidence
from council_core.domain.debate.exchanges import Exchange
from council_core.domain.debate.options import DebateOption
from council_core.domain.debate.replies import Replies
from council_core.domain.debate.results.quick_answer import QuickAnswer
from council_core.domain.debate.results.quorum import quorum
from council_core.domain.debate.rounds import Poll, Round
from council_core.domain.debate.summary import Status
from council_core.domain.debate.values import Brief, DecisionContext, Format, Review, Turn
from council_core.domain.failures import Cause
from council_core.domain.follow_up import FollowUp
from council_core.domain.people import Payer, Person
from council_core.domain.usage import Usage
from council_core.language import CHINESE, ENGLISH, TRADITIONAL_CHINESE
from council_core.reasons import Reason

_LASTING = {Cause.BAD_KEY, Cause.NO_CREDIT, Cause.UNKNOWN_MODEL}


class Phase(StrEnum):
    RECEIVED = "RECEIVED"
    DISPATCHED = "DISPATCHED"
    DELIBERATING = "DELIBERATING"
    SYNTHESIZING = "SYNTHESIZING"
    COMPLETE = "COMPLETE"
    STOPPED = "STOPPED"
    FAILED = "FAILED"


@dataclass
class Wait:
    """The moderator's wait for answers before the openings. A debate has one at most."""

    questions: tuple[str, ...]
    until: float = 0
    parked: bool = False
    over: bool = False


class Step(NamedTuple):
    """A part of a debate that one person pays for."""

    round: int
    closing: bool
    """False for the round's turns. True for the review, and any ballot and brief, after them."""


@dataclass
class Sitting:
    """From the opening, or a reopening, to a brief."""

    since: int
    payer: Person
    final_round: int
    started: bool = False
    queued_behind: int | None = None
    restarts: Counter[int] = field(default_factory=Counter)
    repeated_for: dict[Step, Person] = field(default_factory=dict)
    cut_short: Reason | None = None
    poll: Poll | None = None
    offered_at: int | None = None
    """The `seq` of the offer to reopen that followed its brief."""
    pause: Entry | None = None
    """The entry that paused it. A pause of a held round is in that round instead."""


@dataclass
class Debate:
    id: str
    opened: DebateOpened
    seats: tuple[Seat, ...]
    sitting: Sitting
    entries: list[Entry] = field(default_factory=list)
    epoch: int = 0
    status: Status = Status.RUNNING
    ending: Reason | None = None
    """Why it stopped or failed."""
    estimate: Usage | None = None
    """The latest, if the one that it opened with has been revised."""
    context: DecisionContext | None = None
    framing_outdated: bool = False
    """The evidence has changed since the context was written."""
    wait: Wait | None = None
    attempts: list[Round] = field(default_factory=list)
    """Withdrawn ones too. Prompts and tallies use `rounds`."""
    evidence: dict[int, Evidence] = field(default_factory=dict)
    exchanges: dict[int, Exchange] = field(default_factory=dict)
    checks: dict[int, Check] = field(default_factory=dict)
    """By number, failed ones too. One that went with its evidence is no longer here."""
    checks_made: int = 0
    checks_asked: tuple[CheckRequest, ...] = ()
    """What the moderator has asked for, until it has been run."""
    replies: Replies = field(default_factory=Replies)
    recalled: Recalled | None = None
    needs_recall: bool = True
    brief: Brief | None = None
    """The latest. A reopened debate keeps it until the next is written."""
    outcome: Reason | None = None
    follow_up: FollowUp = field(default_factory=FollowUp)
    known_options: dict[str, DebateOption] = field(default_factory=dict)
    """By id: every option that there has been, even in a round that was withdrawn."""
    decision: VoteDecided | None = None
    quick_answer: QuickAnswer | None = None
    people_votes: dict[str, str] = field(default_factory=dict)
    question_language: str = ""
    """The code that a model first gave for the question's language, if one has."""

    @property
    def language(self) -> str:
        """The code of the language that it is held in: the question's, once that is known."""
        if not self.opened.language:
            return ENGLISH  # Its thread was posted with English labels, and is left as it is.
        if (self.question_language, self.opened.language) == (CHINESE, TRADITIONAL_CHINESE):
            return TRADITIONAL_CHINESE  # The model named no script, so the asker's stands.
        return self.question_language or self.opened.language

    @property
    def seq(self) -> int:
        return len(self.entries)

    @property
    def day(self) -> date:
        return datetime.fromtimestamp(self.entries[0].at, UTC).date()

    @property
    def running(self) -> bool:
        return self.status is Status.RUNNING

    @property
    def awaits_answers(self) -> bool:
        """Whether the moderator has asked its questions, and is waiting for answers."""
        return self.running and self.wait is not None and not self.wait.over

    @property
    def answers(self) -> list[Evidence]:
        """The evidence that has come while the moderator waits."""
        return [e for e in self.pending if not e.withdrawn] if self.awaits_answers else []

    @property
    def parked_until(self) -> float | None:
        """When the debate is due to wake, if it is parked."""
        parked = self.wait and self.wait.parked and self.awaits_answers and not self.answers
        return self.wait.until if self.wait and parked else None

    @property
    def can_reopen(self) -> bool:
        """Whether it got far enough for a reopening to be worth offering."""
        return bool(self.seats or self.wait)

    @property
    def demonstration(self) -> bool:
        return self.opened.moderator_model is None

    @property
    def has_thread(self) -> bool:
        """False for a format that is one message."""
        return self.opened.format is Format.DELIBERATION

    @property
    def factual(self) -> bool:
        """Whether the question has one correct answer, rather than being a decision."""
        return self.context is not None and self.context.factual

    @property
    def payer(self) -> Payer:
        """Who opened this sitting. `paying.who_pays` says who pays for a particular call."""
        return self.paid_by(self.sitting.payer)

    def paid_by(self, person: Person) -> Payer:
        opened = self.opened
        return Payer(opened.place.workspace, person, self.id, person.id != opened.starter.id)

    @property
    def rounds(self) -> list[Round]:
        return [attempt for attempt in self.attempts if attempt.withdrawn_at is None]

    @property
    def latest_attempt(self) -> Round | None:
        """The latest attempt at a round in this sitting, even if it was just withdrawn."""
        latest = self.attempts[-1] if self.attempts else None
        return latest if latest and latest.opened > self.sitting.since else None

    @property
    def latest_round(self) -> Round:
        """The last round that stands."""
        return self.rounds[-1]

    @property
    def poll(self) -> Poll:
        assert self.sitting.poll, "the ballot is not open"
        return self.sitting.poll

    @property
    def voting(self) -> bool:
        """Whether the ballot is open, and no round is still being read."""
        return self.sitting.poll is not None and (not self.rounds or self.latest_round.closed)

    @property
    def restarting(self) -> bool:
        return self.latest_attempt is not None and self.latest_attempt.withdrawn_at is not None

    @property
    def review(self) -> Review | None:
        return next((r.review for r in reversed(self.rounds) if r.review), None)

    @property
    def options(self) -> tuple[DebateOption, ...]:
        source = self.review or self.context
        return source.options if source else ()

    @property
    def latest_turns(self) -> dict[str, Turn]:
        return {member: turn for r in self.rounds for member, turn in r.turns.items()}

    @property
    def admitted(self) -> list[Evidence]:
        return [e for e in self.evidence.values() if e.admitted and not e.withdrawn]

    @property
    def new_evidence(self) -> list[Evidence]:
        """What has been admitted since the round before the last one opened."""
        since = self.rounds[-2].opened if len(self.rounds) > 1 else 0
        numbers = {n for each in self.attempts if each.opened > since for n in each.evidence}
        return [piece for piece in self.admitted if piece.number in numbers]

    @property
    def pending(self) -> list[Evidence]:
        return [e for e in self.evidence.values() if e.pending]

    @property
    def being_read(self) -> list[Evidence]:
        """The new files and links that restart the round if they prove readable."""
        return [e for e in self.pending if e.is_blank and e.unread and not e.withdrawn]

    @property
    def unanswered(self) -> list[Exchange]:
        return [each for each in self.exchanges.values() if each.waiting]

    @property
    def quorum(self) -> int:
        return quorum(len(self.seats))

    @property
    def present(self) -> tuple[str, ...]:
        """Who is still called on: not a member whose failure will last, or that has missed two."""
        missed = [
            absence
            for r in self.rounds
            if r.opened > self.sitting.since
            for absence in r.absent.values()
            if absence.cause is not Cause.OVER_BUDGET
        ]
        times = Counter(absence.member for absence in missed)
        out = {a.member for a in missed if a.cause in _LASTING or times[a.member] > 1}
        return tuple(seat.id for seat in self.seats if seat.id not in out)

    @property
    def phase(self) -> Phase:
        if not self.running:
            return Phase[self.status.name]
        if self.sitting.poll and self.sitting.poll.tally:
            return Phase.SYNTHESIZING
        if self.rounds and self.rounds[0].closed:
            return Phase.DELIBERATING
        return Phase.DISPATCHED if self.attempts else Phase.RECEIVED

    def is_heard_again(self, attempt: Round) -> bool:
        """Whether someone had the floor in an earlier attempt at this round."""
        earlier = (each for each in self.attempts if each.opened < attempt.opened)
        return any(each.floor for each in earlier if each.number == attempt.number)

    def label(self, option: str) -> str:
        """Returns an option's label. A vote's choices are their own labels."""
        return self.known_options[option].label if option in self.known_options else option

    def labelled(self, tally: Tally) -> Tally:
        """Returns a tally with labels in place of its options' ids, for showing."""
        update = {
            "winner": tally.winner and self.label(tally.winner),
            "leaders": tuple(map(self.label, tally.leaders)),
            "scores": {self.label(option): score for option, score in tally.scores.items()},
            "heads": {self.label(option): heads for option, heads in tally.heads.items()},
        }
        return tally.model_copy(update=update)

    def seat(self, member: str) -> Seat:
        return next(seat for seat in self.seats if seat.id == member)

    def exchange_from(self, origin: str) -> Exchange | None:
        return next((e for e in self.exchanges.values() if e.asked.origin == origin), None)

    def evidence_from(self, origin: str) -> Evidence | None:
        return next((e for e in self.evidence.values() if e.origin == origin), None)
