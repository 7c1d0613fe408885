"""Puts a brief into words, once, for chat, the terminal, the exports and the room.

Each of those chooses which sections to show and how to lay them out, and words nothing itself.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from council_core.domain.councils.tally import Tally, Voting
from council_core.domain.debate.options import ABSTAIN
from council_core.domain.debate.state import Debate, Evidence
from council_core.domain.debate.values import Ballot, Brief, Disagreement, Shift
from council_core.presentation.messages import explain, message
from council_core.presentation.views.turns import source_line
from council_core.presentation.views.view import dotted, lines, without_spoilers
from council_core.text import bold, counted, escape, inline, listed

HEADING = "Recommendation"
BEFORE_THE_DEBATE = "Before the debate, most said"

Layout = Literal["lines", "bullets", "numbers"]


@dataclass(frozen=True)
class Point:
    """One item of a section. Its words are Markdown."""

    text: str
    lead: str = ""
    """Who or what the text is about."""
    detail: str = ""
    note: str = ""
    """An aside, which only a surface with room to spare shows."""
    members: tuple[str, ...] = ()
    share: float | None = None
    """An option's part of the whole score, 0 to 1."""
    points: tuple["Point", ...] = ()

    def markdown(self) -> str:
        line = " ".join(filter(None, [self.lead and f"{self.lead}:", self.text, self.detail]))
        under = lines(*(f"- {point.markdown()}" for point in self.points))
        # The blank line keeps the next point out of this one's list.
        return f"{line}\n{under}\n" if under else line


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    points: list[Point]
    layout: Layout = "bullets"
    note: str = ""

    def markdown(self, most: int | None = None) -> str:
        """Returns its points, or the first `most` of them and a count of the rest."""
        items = [point.markdown() for point in self.points]
        if most and len(items) > most:
            items[most:] = [f"and {len(items) - most} more"]
        marker = {"lines": "", "bullets": "- ", "numbers": "{}. "}[self.layout]
        return lines(*(marker.format(n) + item for n, item in enumerate(items, 1)))


@dataclass(frozen=True)
class WordedBrief:
    """The words around a brief's verdict and summary. All but the sections are plain text."""

    heading: str
    support: str
    sections: list[Section]
    """Those that have something in them."""
    footer: str


def word_brief(debate: Debate, brief: Brief) -> WordedBrief:
    tally, opening = debate.labelled(brief.tally), debate.label(brief.opening_answer or "")
    before = f"{BEFORE_THE_DEBATE}: {inline(opening)}" if opening else ""
    issues = [_disagreement(debate, each) for each in brief.disagreements]
    departure = _points([brief.departs_from])
    ballots = [_counted_ballot(debate, brief, ballot) for ballot in brief.ballots]
    absent = [
        Point(inline(explain(why)), _name(debate, member), members=(member,))
        for member, why in brief.absent.items()
    ]
    sections = [
        Section("tally", "Tally", _scores(tally), note=before),
        Section("next_steps", "Next steps", _points(brief.next_steps), "numbers"),
        Section("risks", "Risks", _points(brief.risks)),
        Section("would_change", "What would change the answer", _points(brief.would_change)),
        Section("disagreements", "Core disagreements", issues, "lines"),
        _changes(debate, brief),
        Section("departs_from", "Departs from an earlier decision", departure, "lines"),
        Section("ballots", "Ballots", ballots, "lines"),
        Section("sources", "Sources", _points(source_line(each, 200) for each in brief.sources)),
        Section("absent", "Absent", absent),
        Section(
            "not_weighed",
            "Not weighed",
            [evidence_point(debate, piece) for piece in _late_evidence(debate, brief)],
        ),
    ]
    footer = dotted(f"Cost: {brief.usage}", f"{tally.voting} voting")
    return WordedBrief(HEADING, _support(tally), [each for each in sections if each.points], footer)


def _late_evidence(debate: Debate, brief: Brief) -> list[Evidence]:
    """Returns what the brief did not weigh, unless a later sitting has taken it up."""
    return debate.unweighed if brief is debate.brief and not debate.running else []


def headcount(tally: Tally) -> str:
    if tally.winner is None:
        return ", ".join(f"{heads} for “{option}”" for option, heads in tally.heads.items())
    return f"{tally.aligned} of {tally.voters}"


def _support(tally: Tally) -> str:
    """Returns the headcount and the weighted support. Neither is called a chance of being right."""
    weighted = tally.winner and tally.voting in {Voting.WEIGHTED, Voting.CONFIDENCE}
    chance = None
    if tally.chance is not None:
        known = counted(tally.outcomes, "known outcome")
        chance = f"{tally.chance:.0%} chance of being right, from {known}"
    return dotted(
        f"{headcount(tally)} agree" if tally.winner else headcount(tally),
        f"{tally.abstained} abstained" if tally.abstained else None,
        f"{tally.support:.0%} of weighted support" if weighted else None,
        chance,
    )


def ballot_point(debate: Debate, ballot: Ballot) -> Point:
    seat, vote = debate.seat(ballot.vote.voter), ballot.vote
    sure = f" ({vote.confidence:.0%})" if vote.choice and seat.model else ""
    error = ballot.error_by and f"*Error in* {_name(debate, ballot.error_by)}: {ballot.error}"
    return Point(
        f"{inline(debate.label(vote.choice or ABSTAIN))}{sure}.",
        lead=f"{escape(seat.emoji)} {bold(seat.name)}",
        detail=" ".join(filter(None, [ballot.reason, error])),
        members=(seat.id,),
    )


def labels(debate: Debate, numbers: Sequence[int]) -> Iterator[str]:
    """Yields evidence's labels. Where there was a crowd, a long run of them is "E1 to E9"."""
    crowded = any(attempt.crowded for attempt in debate.attempts)
    for _, places in groupby(range(len(numbers)), lambda place: numbers[place] - place):
        run = [f"E{numbers[place]}" for place in places]
        yield from [f"{run[0]} to {run[-1]}"] if crowded and len(run) > 3 else run


def evidence_point(debate: Debate, piece: Evidence) -> Point:
    said = without_spoilers(piece.text, debate.opened.place.surface)
    said = said or listed([*(a.name for a in piece.attachments), *piece.unread])
    what = "withdrawn after it was weighed" if piece.withdrawn else inline(said, 120)
    return Point(what, lead=f"**{piece.label}** from {inline(piece.author.name, 40)}")


def _counted_ballot(debate: Debate, brief: Brief, ballot: Ballot) -> Point:
    note = dotted(
        f"weight {ballot.vote.weight:g}" if ballot.vote.weight != 1 else None,
        "dissents" if brief.tally.winner and ballot in brief.dissent else None,
    )
    return replace(ballot_point(debate, ballot), note=note)


def _scores(tally: Tally) -> list[Point]:
    # Dividing by the best first keeps the sum of huge weights finite.
    best = max(tally.scores.values(), default=0) or 1
    total = sum(score / best for score in tally.scores.values()) or 1
    return [
        Point(
            f"{counted(heads, 'ballot')}, score {tally.scores[option]:.2f}",
            lead=inline(option),
            share=tally.scores[option] / best / total,
        )
        for option, heads in tally.heads.items()
    ]


def _disagreement(debate: Debate, disagreement: Disagreement) -> Point:
    camps = (
        Point(camp.position, listed(_name(debate, m) for m in camp.members), members=camp.members)
        for camp in disagreement.camps
    )
    return Point(disagreement.issue or message("UNNAMED_ISSUE"), points=tuple(camps))


def _changes(debate: Debate, brief: Brief) -> Section:
    points = [_shift(debate, shift) for shift in brief.shifts]
    if not points and (weighed := listed(labels(debate, [n for n in brief.evidence if n]))):
        said = "weighed, and no member's answer changed." if brief.all_compared else "weighed."
        points = [Point(said, inline(weighed))]
    layout: Layout = "bullets" if brief.shifts else "lines"
    return Section("changes", "What the evidence changed", points, layout)


def _shift(debate: Debate, shift: Shift) -> Point:
    labels = listed(f"E{number}" for number in shift.evidence)
    before, after = (inline(each or message("UNDECIDED")) for each in (shift.before, shift.after))
    return Point(
        f"“{before}” → “{after}”",
        lead=f"After {labels}, {_name(debate, shift.member)}",
        members=(shift.member,),
    )


def _points(texts: Iterable[str]) -> list[Point]:
    return [Point(text) for text in texts if text]


def _name(debate: Debate, member: str) -> str:
    return bold(debate.seat(member).name)
