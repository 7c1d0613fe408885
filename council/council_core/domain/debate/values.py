"""The values that a debate's events carry.

What a model wrote is Markdown, with members' names put back in bold. Labels, answers and
whatever people typed are plain text. Members and options are named by their ids.
"""

from enum import StrEnum

from council_core.domain.councils.tally import Tally, Vote
from council_core.domain.debate.options import DebateOption
from council_core.domain.figures import TracedFigure
from council_core.domain.usage import Usage
from council_core.reasons import Reason
from council_core.record import Record
from council_core.text import paragraphs


class Format(StrEnum):
    DELIBERATION = "deliberation"
    VOTE = "vote"
    QUICK = "quick"


class DecisionContext(Record):
    factual: bool = False
    framing: str = ""
    options: tuple[DebateOption, ...] = ()
    constraints: tuple[str, ...] = ()
    criteria: tuple[str, ...] = ()
    stakes: str = ""
    unknowns: tuple[str, ...] = ()
    assumptions: tuple[str, ...] = ()
    """What stands in for the answers that the moderator waited for, and did not get."""
    language: str = ""
    """The question's, as a code such as `es`. Empty if it is not known."""


class Side(StrEnum):
    SUPPORT = "support"
    OPPOSE = "oppose"
    SUPPLEMENT = "supplement"
    CROSS_EXAMINE = "cross_examine"
    HIGHLIGHT_RISKS = "highlight_risks"


class Assignment(Record):
    """What a member is told to do in a round. It governs the speech, never the ballot."""

    member: str
    side: Side
    option: str
    focus: str
    examines: str | None = None
    """The member that it must question, who then answers."""


class Stance(StrEnum):
    AFFIRM = "affirm"
    CRITIQUE = "critique"
    REVISE = "revise"


class QuoteStatus(StrEnum):
    VERIFIED = "verified"
    UNVERIFIED = "unverified"
    OWN_KNOWLEDGE = "own_knowledge"


class Source(Record):
    title: str
    """Such as "E2, report.pdf, page 40"."""
    quote: str
    standing: QuoteStatus


class Turn(Record):
    member: str
    reasoning: str
    answer: str
    option: str | None = None
    """The option that the member said its answer is, if there were options to choose among."""
    confidence: float
    stance: Stance | None = None
    critique_of: tuple[str, ...] = ()
    point: str = ""
    """Its one new claim, in a line."""
    changed_by: str = ""
    probe_answer: str = ""
    question: str = ""
    """What it asks the member that it examines."""
    passed: bool = False
    """It had nothing new, even when sent back."""
    sources: tuple[Source, ...] = ()
    model: str | None = None
    """The model that answered. It differs from the seat's when the fallback stood in."""
    usage: Usage = Usage()
    latency_ms: int = 0


class InterventionKind(StrEnum):
    REPETITION = "repetition"
    PROBE = "probe"
    OFF_TOPIC = "off_topic"


class Intervention(Record):
    kind: InterventionKind
    member: str
    text: str
    """The point that is ruled out, the question to answer, or what to come back to."""


class Review(Record):
    options: tuple[DebateOption, ...]
    positions: dict[str, str]
    """The option that each member holds. The undecided are left out."""
    wanting_facts: tuple[str, ...] = ()
    """The options that only ask for more facts, which nobody could argue against."""
    disagreement: str = ""
    anything_new: bool = True
    interventions: tuple[Intervention, ...] = ()
    furthest: tuple[str, str] | None = None

    def outdated(self) -> "Review":
        """Returns it without the crux and the probes, which newer evidence may have answered."""
        kept = tuple(i for i in self.interventions if i.kind is not InterventionKind.PROBE)
        return self.model_copy(update={"disagreement": "", "interventions": kept})


class Ballot(Record):
    vote: Vote
    reason: str
    error: str = ""
    """The error that a critic found in another member's turn."""
    error_by: str | None = None
    carried: bool = False
    """The money ran out, so its last stated answer stands as its ballot."""


MOST_IMAGES = 6
"""In one prompt, and so of one file."""


class Picture(Record):
    locator: str
    """Where it is in its file, such as a scan's page. Empty if the file is the picture."""
    key: str
    """Among the originals."""
    media_type: str


class Attachment(Record):
    """A file or link of some evidence, once read."""

    name: str
    document: str | None = None
    """Its text, as passages in the knowledge store."""
    passages: int = 0
    image: str | None = None
    """Its key among the originals."""
    media_type: str | None = None
    problem: Reason | None = None
    scans: tuple[Picture, ...] = ()

    @property
    def pictures(self) -> tuple[Picture, ...]:
        if not self.image:
            return self.scans
        return (Picture(locator="", key=self.image, media_type=self.media_type or "image/png"),)

    @property
    def stored_as(self) -> list[str]:
        """The keys of its text and its pictures. None are stored of a file that was not read."""
        return [*filter(None, [self.document]), *(picture.key for picture in self.pictures)]

    def with_picture(self, picture: Picture) -> "Attachment":
        if picture.locator:
            return self.model_copy(update={"scans": (*self.scans, picture)})
        return self.model_copy(update={"image": picture.key, "media_type": picture.media_type})


class RepliedTo(Record):
    """The member's post that a person replied to."""

    member: str
    name: str
    attempt: int | None = None
    """The `seq` at which its round opened. None if it was an answer to a question."""


class PassageKind(StrEnum):
    EVIDENCE = "evidence"
    DOCUMENT = "document"
    DECISION = "decision"


class PassageRef(Record):
    """Only the id is logged, so that a forgotten document leaves no copy in old debates."""

    id: str
    kind: PassageKind
    document: str
    debate: str | None = None
    """The debate whose evidence or decision it is, by which an erasure there finds this one."""


class Camp(Record):
    position: str
    members: tuple[str, ...]


class Disagreement(Record):
    issue: str
    camps: tuple[Camp, ...]


class Shift(Record):
    """A member's recorded answer before and after some evidence."""

    evidence: tuple[int, ...]
    member: str
    before: str | None
    """An option's label, or the answer as it was given. None is undecided."""
    after: str | None


class ConfidenceShift(Record):
    """How sure a member was before and after some evidence, of an answer that it kept."""

    evidence: tuple[int, ...]
    member: str
    before: float
    after: float


class Comparison(Record):
    """Figures side by side. Each row is its heading, then a cell for each column."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


class LonePoint(Record):
    """The best point that only one member made."""

    member: str
    text: str


class DraftMessage(Record):
    """The message that the next step needs, ready to send."""

    title: str
    text: str


class Brief(Record):
    """The writer's words, beside the facts that code drew from the log."""

    verdict: Reason
    """The tally's. The writer has no say in it."""
    tally: Tally
    opening_answer: str | None
    """The option that most members held before they heard each other."""
    summary: str
    terms: tuple[str, ...] = ()
    """The conditions on which the verdict is right."""
    comparison: Comparison | None = None
    reasons: tuple[str, ...] = ()
    """What the summary has no room to explain, in Markdown. The first leads into the table."""
    working: tuple[str, ...] = ()
    """The writer's own sums, which no code has checked."""
    lone_point: LonePoint | None = None
    draft: DraftMessage | None = None
    disagreements: tuple[Disagreement, ...] = ()
    risks: tuple[str, ...] = ()
    next_steps: tuple[str, ...] = ()
    would_change: tuple[str, ...] = ()
    missing_facts: tuple[str, ...] = ()
    """What it asks people to tell the council."""
    departs_from: str = ""
    """How this differs from an earlier decision."""
    ballots: tuple[Ballot, ...]
    evidence: tuple[int, ...] = ()
    """What was weighed."""
    shifts: tuple[Shift, ...] = ()
    confidence_shifts: tuple[ConfidenceShift, ...] = ()
    effects: dict[int, str] = {}  # noqa: RUF012
    """What a piece of evidence did to the figures, the terms or the plan, in the writer's words."""
    all_compared: bool = True
    """False if some answer from before the evidence cannot be compared with the one after it."""
    sources: tuple[Source, ...] = ()
    checks: tuple[int, ...] = ()
    """Those that it rests on."""
    figures: tuple[TracedFigure, ...] = ()
    absent: dict[str, Reason]
    """Why each member that missed a turn or the ballot did."""
    caveats: tuple[Reason, ...] = ()
    usage: Usage = Usage()

    @property
    def summary_with_terms(self) -> str:
        """The summary, then the terms as a list, in Markdown."""
        return paragraphs(self.summary, "\n".join(f"- {term}" for term in self.terms))

    @property
    def dissent(self) -> list[Ballot]:
        """The ballots that the verdict went against: all of them, if there is none."""
        return [b for b in self.ballots if b.vote.choice not in {None, self.tally.winner}]
