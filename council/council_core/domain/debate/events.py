"""What can happen in a debate. This is the stored format: add fields, with defaults, but never
rename or remove one."""

from typing import Annotated, ClassVar, Literal

from pydantic import BeforeValidator, Field

from council_core.domain.checks import Check, CheckRequest
from council_core.domain.councils.council import Seat
from council_core.domain.councils.tally import Outcome, Tally, Voting
from council_core.domain.debate.discussion import Discussion
from council_core.domain.debate.options import DebateOption
from council_core.domain.debate.results.quick_answer import QuickAnswer
from council_core.domain.debate.values import (
    Assignment,
    Attachment,
    Ballot,
    Brief,
    DecisionContext,
    Format,
    PassageRef,
    RepliedTo,
    Review,
    Turn,
)
from council_core.domain.failures import Cause
from council_core.domain.follow_up import Owner, Reminder
from council_core.domain.people import Person, Place
from council_core.domain.usage import Usage
from council_core.reasons import Reason
from council_core.record import Record


class BaseEvent(Record):
    interrupts: ClassVar[bool] = False
    """Storing it raises the debate's epoch, which fences out and cancels the running step."""


class DebateOpened(BaseEvent):
    kind: Literal["debate_opened"] = "debate_opened"
    question: str
    starter: Person
    place: Place
    council: str | None
    """The council's name. None when one is to be convened."""
    seats: tuple[Seat, ...]
    voting: Voting
    moderator_model: str | None
    """None in a demonstration, where templates answer."""
    writer_model: str | None = None
    debate_rounds: int = 0
    pace: float | None = None
    """Seconds between turns. None for programs, which get no floor and no waits."""
    streamed: bool = True
    may_check: bool = True
    """Whether its models may ask for checks."""
    remembers: bool = True
    """Whether it draws on documents and past decisions, and is remembered itself."""
    estimate: Usage = Usage()
    format: Format = Format.DELIBERATION
    topic: str = ""
    """The council's subject, which a vote's members are told."""
    draws_on: str | None = None
    """The debate that a vote remembers, or the quick answer that this follows up. Erasing that
    erases this."""
    discussion: Discussion | None = None
    mention: str | None = None
    """The id of the chat message that asked."""
    called_from: Place | None = None
    """The thread that it was asked in, if it runs elsewhere. That thread gets a link to it."""
    bench: tuple[Seat, ...] = ()
    """The members that a quick answer leaves out, and that a debate on it calls."""
    continues: str | None = None
    """The quick answer whose openings it goes on from. Erasing this erases that."""
    language: str = ""
    """The asker's or the server's, as a code. Empty in logs from before threads were translated."""


class Queued(BaseEvent):
    kind: Literal["queued"] = "queued"
    limit: int


class Started(BaseEvent):
    """Its turn in the workspace's queue has come, which is usually at once."""

    kind: Literal["started"] = "started"


class Framed(BaseEvent):
    kind: Literal["framed"] = "framed"
    context: DecisionContext
    convened: tuple[Seat, ...] = ()


class Reframed(BaseEvent):
    """A review has restated the framing, with the evidence that came after it."""

    kind: Literal["reframed"] = "reframed"
    context: DecisionContext


class QuestionsAsked(BaseEvent):
    """The moderator needs the asker's facts first. Openings that were under way are dropped."""

    interrupts = True
    kind: Literal["questions_asked"] = "questions_asked"
    questions: tuple[str, ...]
    language: str = ""
    """The question's, since no framing is stored yet."""


class Parked(BaseEvent):
    """Nothing drives the debate until this time, unless a person wakes it."""

    kind: Literal["parked"] = "parked"
    until: float


class WaitEnded(BaseEvent):
    """The debate goes on with whatever answers have come, from the back of the queue."""

    interrupts = True
    kind: Literal["wait_ended"] = "wait_ended"
    by: Person | None = None


class ReviewOpened(BaseEvent):
    """It admits the evidence that had to wait, which is still new to the next round."""

    kind: Literal["review_opened"] = "review_opened"


class RoundOpened(BaseEvent):
    """It admits all the evidence that is earlier in the log."""

    kind: Literal["round_opened"] = "round_opened"
    round: int
    assignments: tuple[Assignment, ...] = ()
    crowded: bool = False
    """Evidence was coming too thick for it ever to finish, so none restarts it."""
    called: tuple[str, ...] = ()
    """Who is to speak, if not everyone."""
    challenge: bool = False
    """The openings agreed, so one member objects, one answers, and the ballot follows."""


class Estimated(BaseEvent):
    """What the whole debate is now likely to cost, with its evidence and what it has spent."""

    kind: Literal["estimated"] = "estimated"
    usage: Usage


class Recalled(BaseEvent):
    kind: Literal["recalled"] = "recalled"
    passages: tuple[PassageRef, ...]
    """The most relevant first."""
    follows: str | None = None
    """The earlier debate that this one is taken to follow up."""
    caveat: Reason | None = None


class FloorGiven(BaseEvent):
    kind: Literal["floor_given"] = "floor_given"
    member: str


class TurnTaken(BaseEvent):
    kind: Literal["turn_taken"] = "turn_taken"
    turn: Turn


class MemberAbsent(BaseEvent):
    """From the ballot if that is open, else from the current round."""

    kind: Literal["member_absent"] = "member_absent"
    member: str
    cause: Cause
    reason: Reason


class RoundHeld(BaseEvent):
    """Every turn has been shown, and people have a moment to add something."""

    kind: Literal["round_held"] = "round_held"


class Paused(BaseEvent):
    interrupts = True
    kind: Literal["paused"] = "paused"
    by: Person


class Continued(BaseEvent):
    interrupts = True
    kind: Literal["continued"] = "continued"
    by: Person | None = None
    """None when a pause has run out."""


class RoundClosed(BaseEvent):
    kind: Literal["round_closed"] = "round_closed"


class Reviewed(BaseEvent):
    kind: Literal["reviewed"] = "reviewed"
    review: Review


class CutShort(BaseEvent):
    """A spending cap is near, so the debate goes straight to its ballot and brief."""

    kind: Literal["cut_short"] = "cut_short"
    reason: Reason


class BallotOpened(BaseEvent):
    """Like a round, it admits all the evidence that is earlier in the log."""

    kind: Literal["ballot_opened"] = "ballot_opened"


class BallotCast(BaseEvent):
    kind: Literal["ballot_cast"] = "ballot_cast"
    ballot: Ballot
    language: str = ""
    """In a vote, the proposal's, as this member took it to be."""


class Tallied(BaseEvent):
    kind: Literal["tallied"] = "tallied"
    tally: Tally


class BriefWritten(BaseEvent):
    kind: Literal["brief_written"] = "brief_written"
    brief: Brief


class VoteDecided(BaseEvent):
    kind: Literal["vote_decided"] = "vote_decided"
    outcome: Outcome
    margin: int | float


class QuickAnswered(BaseEvent):
    kind: Literal["quick_answered"] = "quick_answered"
    answer: QuickAnswer
    language: str = ""
    """The question's. Empty if it is not known."""


class PersonVoted(BaseEvent):
    """A person's own vote, which replaces their earlier one and is counted apart.

    In a deliberation its `choice` is an option's id, and is sealed until the next brief.
    """

    kind: Literal["person_voted"] = "person_voted"
    person: str
    choice: str


class EvidenceAdded(BaseEvent):
    """A person gave the council something new to weigh."""

    kind: Literal["evidence_added"] = "evidence_added"
    number: int
    """Members cite this as E1, E2 and so on. 0 is the question's own files and links."""
    author: Person
    text: str
    unread: tuple[str, ...] = ()
    """The files and links that are still to be read."""
    origin: str | None = None
    """The chat message that it came in, by which edits, deletions and repeats are matched."""
    shares_receipt: bool = False
    """With the rest of its burst. 0.1.0 posted a receipt for each piece, and those must stay."""
    replies_to: RepliedTo | None = None


class EvidenceRead(BaseEvent):
    kind: Literal["evidence_read"] = "evidence_read"
    number: int
    attachments: tuple[Attachment, ...]


class EvidenceCorrected(BaseEvent):
    kind: Literal["evidence_corrected"] = "evidence_corrected"
    number: int
    text: str
    unread: tuple[str, ...] = ()
    kept: tuple[str, ...] = ()
    """The attachments that the new text still has, by name."""


class EvidenceWithdrawn(BaseEvent):
    kind: Literal["evidence_withdrawn"] = "evidence_withdrawn"
    number: int


class ChecksAsked(BaseEvent):
    """The moderator wants these run before anyone speaks. Turns that were under way start again."""

    interrupts = True
    kind: Literal["checks_asked"] = "checks_asked"
    requests: tuple[CheckRequest, ...]


class CheckDone(BaseEvent):
    kind: Literal["check_done"] = "check_done"
    check: Check


class ChecksClosed(BaseEvent):
    """What the moderator asked for has been run."""

    kind: Literal["checks_closed"] = "checks_closed"


class RoundWithdrawn(BaseEvent):
    """The current round, with any review and ballot after it, is rolled back to run again."""

    interrupts = True
    kind: Literal["round_withdrawn"] = "round_withdrawn"
    round: int
    by: Person | None = None
    """Who pays for running it again. None is whoever opened the sitting."""


class MemberQuestioned(BaseEvent):
    """A question with its answer, as 0.1.0 stored them."""

    kind: Literal["member_questioned"] = "member_questioned"
    member: str
    asker: Person
    question: str
    answer: str


class CouncilAsked(BaseEvent):
    """A person's question or request. It reaches later answers, but no turn, ballot or brief."""

    kind: Literal["council_asked"] = "council_asked"
    asker: Person
    text: str
    member: str | None
    """Who is to answer. None is the synthesizer."""
    request: bool = False
    """It asks for something to be written, such as a table or an email."""
    origin: str | None = None
    """The chat message that it came in."""


class CouncilAnswered(BaseEvent):
    kind: Literal["council_answered"] = "council_answered"
    number: int
    """The `seq` of the question."""
    text: str = ""
    failure: Reason | None = None
    thread_unread: bool = False
    """What people had said since the debate ended could not be read."""


class QuestionWithdrawn(BaseEvent):
    kind: Literal["question_withdrawn"] = "question_withdrawn"
    number: int


class QuestionCorrected(BaseEvent):
    """Its author has edited a question. Any answer that it has had stands."""

    kind: Literal["question_corrected"] = "question_corrected"
    number: int
    text: str


class MessageChanged(BaseEvent):
    """The mention that asked, or a message of the discussion, was edited or deleted."""

    kind: Literal["message_changed"] = "message_changed"
    message: str = ""
    """Empty once the opening has been rewritten to match."""
    text: str | None = None
    """None if it was deleted."""
    removed: tuple[str, ...] = ()
    """The files and links that an edit took from it."""


class WordsErased(BaseEvent):
    """Earlier entries were rewritten, so whoever holds them must read them again."""

    kind: Literal["words_erased"] = "words_erased"
    more_owed: bool = False
    """Further words were taken back while these were being erased."""


class SourcesInherited(BaseEvent):
    """A debate that this one drew on is forgotten. What that drew on may be quoted here too."""

    kind: Literal["sources_inherited"] = "sources_inherited"
    sources: tuple[str, ...]
    """The ids of debates and documents, by which an erasure in one of them finds this log."""


class AudienceNarrowed(BaseEvent):
    """Its channel has become private or shared, so from now on all of it is kept to that."""

    kind: Literal["audience_narrowed"] = "audience_narrowed"
    private_to: str
    shared: bool = False


class ReplyHeard(BaseEvent):
    """A reply is being sorted, and the thread is silent. Its words are kept outside the log."""

    kind: Literal["reply_heard"] = "reply_heard"
    message: str
    fingerprint: str


class ReplySorted(BaseEvent):
    """Whatever the reply called for has been done, so hearing it again changes nothing."""

    kind: Literal["reply_sorted"] = "reply_sorted"
    message: str
    fingerprint: str


class Stopped(BaseEvent):
    interrupts = True
    kind: Literal["stopped"] = "stopped"
    by: Person | None
    reason: Annotated[Reason | None, BeforeValidator(lambda given: given or None)] = None
    """Why, when no person did it: the thread was deleted, say."""


class Failed(BaseEvent):
    kind: Literal["failed"] = "failed"
    reason: Reason


class Reopened(BaseEvent):
    interrupts = True
    kind: Literal["reopened"] = "reopened"
    by: Person


class ReopenOffered(BaseEvent):
    """Someone seems to have posted facts that the brief asked for. Their words are not kept."""

    kind: Literal["reopen_offered"] = "reopen_offered"


class OutcomeRecorded(BaseEvent):
    kind: Literal["outcome_recorded"] = "outcome_recorded"
    result: DebateOption | None
    """The option that proved right. None when none of them did."""
    by: Person


class TeamDecided(BaseEvent):
    kind: Literal["team_decided"] = "team_decided"
    option: DebateOption | None
    """What the team really chose. None when it was none of the debate's options."""
    by: Person


class OwnerSet(BaseEvent):
    """Someone has named the decision's owner, or that person has accepted."""

    kind: Literal["owner_set"] = "owner_set"
    owner: Owner | None


class ReminderSet(BaseEvent):
    kind: Literal["reminder_set"] = "reminder_set"
    reminder: Reminder | None
    """None calls the review off."""


class OutcomeAsked(BaseEvent):
    """The review is due, so people are asked how the decision turned out."""

    kind: Literal["outcome_asked"] = "outcome_asked"


FollowUpEvent = TeamDecided | OwnerSet | ReminderSet | OutcomeAsked | OutcomeRecorded
RoundEvent = (
    RoundOpened
    | FloorGiven
    | TurnTaken
    | MemberAbsent
    | RoundHeld
    | Paused
    | Continued
    | RoundClosed
    | Reviewed
    | RoundWithdrawn
)
ResultEvent = (
    BallotOpened | BallotCast | Tallied | BriefWritten | VoteDecided | QuickAnswered | PersonVoted
)
EvidenceEvent = EvidenceAdded | EvidenceRead | EvidenceCorrected | EvidenceWithdrawn | Recalled
ExchangeEvent = (
    CouncilAsked | CouncilAnswered | QuestionWithdrawn | QuestionCorrected | MemberQuestioned
)
CheckEvent = ChecksAsked | CheckDone | ChecksClosed
PrivacyEvent = MessageChanged | WordsErased | SourcesInherited | AudienceNarrowed
Retraction = (
    EvidenceWithdrawn | EvidenceCorrected | QuestionWithdrawn | QuestionCorrected | MessageChanged
)
SortingEvent = ReplyHeard | ReplySorted
CourseEvent = (
    DebateOpened
    | Queued
    | Started
    | Framed
    | Estimated
    | CutShort
    | Stopped
    | Failed
    | Reopened
    | ReopenOffered
)
ModeratorEvent = QuestionsAsked | Parked | WaitEnded | ReviewOpened | Reframed
Event = Annotated[
    ModeratorEvent
    | RoundEvent
    | ResultEvent
    | FollowUpEvent
    | EvidenceEvent
    | ExchangeEvent
    | CheckEvent
    | PrivacyEvent
    | SortingEvent
    | CourseEvent,
    Field(discriminator="kind"),
]


class Entry(Record):
    seq: int
    """Counts from 1 within its debate, with no gaps."""
    at: float
    """Unix time."""
    event: Event
