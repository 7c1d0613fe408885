"""Puts a brief into words, once, for chat, the terminal, the exports and the room.

Each of those chooses which sections to show and how to lay them out, and words nothing itself.
"""

from dataclasses import dataclass, replace

from council_core.domain.councils.tally import Tally
from council_core.domain.debate.options import ABSTAIN
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Ballot, Brief, Camp, Comparison, Disagreement
from council_core.language import listed
from council_core.presentation.messages import explain, message
from council_core.presentation.views.brief import agreement, checks, evidence
from council_core.presentation.views.brief.sections import Point, Section, points
from council_core.presentation.views.decisions.peoples_ballot import ballot_lines
from council_core.presentation.views.phrasing import in_its_language, usage_words
from council_core.presentation.views.turns import source_line
from council_core.presentation.views.view import dotted, lines
from council_core.text import bold, escape, inline, paragraphs


@dataclass(frozen=True)
class WordedBrief:
    """The words around a brief's verdict and summary. All but the sections are plain text."""

    heading: str
    notices: list[str]
    """Why it can no longer be relied on. These stand above all else."""
    support: str
    same_model: str
    sections: list[Section]
    """Those that have something in them, in the order that they are read."""
    footer: str


@in_its_language
def word_brief(debate: Debate, brief: Brief) -> WordedBrief:
    tally, opening = debate.labelled(brief.tally), debate.label(brief.opening_answer or "")
    before = opening and message("BRIEF.before_the_debate", option=inline(opening))
    issues = [_disagreement(debate, brief, each) for each in brief.disagreements]
    ballots = [_counted_ballot(debate, brief, ballot) for ballot in brief.ballots]
    absent = [_said_of(debate, m, inline(explain(why))) for m, why in brief.absent.items()]
    lone = brief.lone_point
    sections = [
        Section("terms", points(brief.terms)),
        Section("reasons", points([explanation(brief)]), "lines"),
        Section("people", points(ballot_lines(debate, brief)), "lines"),
        Section("next_steps", points(brief.next_steps), "numbers"),
        Section("risks", points(brief.risks)),
        Section("would_change", points(brief.would_change)),
        Section("lone_point", [_said_of(debate, lone.member, lone.text)] if lone else [], "lines"),
        Section("disagreements", issues, "lines"),
        evidence.what_changed(debate, brief),
        evidence.not_weighed(debate, brief),
        Section("departs_from", points([brief.departs_from]), "lines"),
        draft_section(brief),
        checks.checks_used(debate, brief),
        checks.figure_origins(brief),
        Section("working", points(brief.working), note=message("BRIEF.own_sums")),
        Section("tally", _scores(tally), note=before),
        Section("ballots", ballots, "lines"),
        Section("sources", points(source_line(s, 200) for s in checks.quotes(debate, brief))),
        Section("absent", absent),
    ]
    cost = message("BRIEF.cost", usage=usage_words(brief.usage))
    return WordedBrief(
        heading=message("BRIEF.heading"),
        notices=evidence.outdated_notices(debate, brief),
        support=agreement.support(debate, brief),
        same_model=agreement.same_model_note(debate),
        sections=[each for each in sections if each.points],
        footer=dotted(cost, message(f"COUNTED_BY.{tally.voting}")),
    )


def explanation(brief: Brief) -> str:
    """Returns the reasons as running text, with the table after the first."""
    table = _table(brief.comparison) if brief.comparison else None
    # A code block that a reason leaves open would swallow all that follows.
    reasons = [f"{each}\n```" if each.count("```") % 2 else each for each in brief.reasons]
    return paragraphs(*reasons[:1], table, *reasons[1:])


def draft_section(brief: Brief) -> Section:
    if brief.draft is None:
        return Section("draft", [])
    return Section("draft", [Point(brief.draft.text)], "lines", subject=brief.draft.title)


def ballot_point(debate: Debate, ballot: Ballot) -> Point:
    """Returns a member's choice, how sure it is, and its reason."""
    seat, vote = debate.seat(ballot.vote.voter), ballot.vote
    option = inline(debate.label(vote.choice)) if vote.choice else message("VOTE_CAST.abstain")
    key = "BALLOT.sure" if vote.choice and seat.model else "BALLOT.choice"
    error = ballot.error_by and message(
        "BALLOT.error", name=_name(debate, ballot.error_by), text=ballot.error
    )
    return Point(
        message(key, option=option, confidence=vote.confidence),
        lead=f"{escape(seat.emoji)} {bold(seat.name)}",
        detail=" ".join(filter(None, [ballot.reason, error])),
        members=(seat.id,),
    )


def dissent_in(brief: Brief, camp: Camp) -> list[Ballot]:
    """Returns a camp's ballots if they all went to one option that lost, or else none."""
    ballots = [each for each in brief.dissent if each.vote.voter in camp.members]
    is_united = len(ballots) == len(camp.members) and len({b.vote.choice for b in ballots}) == 1
    return ballots if is_united else []


def _disagreement(debate: Debate, brief: Brief, disagreement: Disagreement) -> Point:
    camps = (
        Point(
            _position(debate, brief, camp),
            listed(_name(debate, member) for member in camp.members),
            members=camp.members,
        )
        for camp in disagreement.camps
    )
    return Point(disagreement.issue or message("UNNAMED_ISSUE"), points=tuple(camps))


def _position(debate: Debate, brief: Brief, camp: Camp) -> str:
    """Returns a camp's position. One that dissents has both its choice and a reason for it."""
    if not (ballots := dissent_in(brief, camp)):
        return camp.position
    surest = max(ballots, key=lambda ballot: ballot.vote.confidence)
    option = debate.label(surest.vote.choice or ABSTAIN)
    reason = surest.reason if camp.position == option else camp.position
    return f"{message('BRIEF.voted', option=inline(option))} {reason}".strip()


def _table(comparison: Comparison) -> str:
    header = ("", *comparison.columns)
    rows = [[inline(cell) for cell in row] for row in (header, *comparison.rows)]
    rows.insert(1, ["---"] * len(header))
    return lines(*(f"| {' | '.join(row)} |" for row in rows))


def _counted_ballot(debate: Debate, brief: Brief, ballot: Ballot) -> Point:
    note = dotted(
        message("BALLOT.weight", weight=ballot.vote.weight) if ballot.vote.weight != 1 else None,
        message("BALLOT.dissents") if brief.tally.winner and ballot in brief.dissent else None,
    )
    return replace(ballot_point(debate, ballot), note=note)


def _scores(tally: Tally) -> list[Point]:
    # Dividing by the best first keeps the sum of huge weights finite.
    best = max(tally.scores.values(), default=0) or 1
    total = sum(score / best for score in tally.scores.values()) or 1
    return [
        Point(
            message("BRIEF.score", heads=heads, score=tally.scores[option]),
            lead=inline(option),
            share=tally.scores[option] / best / total,
        )
        for option, heads in tally.heads.items()
    ]


def _said_of(debate: Debate, member: str, text: str) -> Point:
    return Point(text, _name(debate, member), members=(member,))


def _name(debate: Debate, member: str) -> str:
    return bold(debate.seat(member).name)
