"""Words what became of the evidence: in the brief, and in the headings of rounds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from council_core.domain.debate import events as ev
from council_core.domain.debate.evidence import Evidence
from council_core.domain.debate.evidence_status import (
    EvidenceStatus,
    changed_since,
    evidence_statuses,
)
from council_core.domain.debate.rounds import Round
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Brief, ConfidenceShift, Shift
from council_core.language import listed, percent
from council_core.presentation.messages import message
from council_core.presentation.views.brief.sections import Point, Section
from council_core.presentation.views.phrasing import quoted, series
from council_core.presentation.views.view import is_spoiler, without_spoilers
from council_core.text import bold, figures, inline


def labels(debate: Debate, numbers: Sequence[int]) -> Iterator[str]:
    """Yields evidence's labels. Where there was a crowd, a long run of them is "E1 to E9"."""
    crowded = any(attempt.crowded for attempt in debate.attempts)
    for _, places in groupby(range(len(numbers)), lambda place: numbers[place] - place):
        run = [f"E{numbers[place]}" for place in places]
        if crowded and len(run) > 3:
            run = [message("EVIDENCE.range", first=run[0], last=run[-1])]
        yield from run


def round_title(debate: Debate, attempt: Round) -> str:
    """Returns a round's name, with the evidence that was new to it."""
    # Earlier attempts' headings were withdrawn with them, so their evidence is named here too.
    tries = [each for each in debate.attempts if each.number == attempt.number]
    new = evidence_new_at(debate, attempt.opened, (n for each in tries for n in each.evidence))
    key = "ROUND_TITLE.again" if debate.is_heard_again(attempt) else "ROUND_TITLE.first"
    return series([message(key, number=attempt.number), new])


def evidence_new_at(
    debate: Debate, seq: int, numbers: Iterable[int], *, stands_alone: bool = False
) -> str:
    """Returns which of these pieces the step that opened at `seq` ran with, and which without."""
    earlier = (entry.event for entry in debate.entries[:seq])
    gone = {event.number for event in earlier if isinstance(event, ev.EvidenceWithdrawn)}
    standing, since_withdrawn, without = list[int](), list[int](), list[int]()
    for number in sorted(set(numbers)):
        unnoticed = number in gone and not _was_argued_with(debate, number)
        if not ((piece := debate.evidence[number]).is_unreadable or unnoticed):
            group = without if number in gone else since_withdrawn if piece.withdrawn else standing
            group.append(number)
    groups = {"with": standing, "with_withdrawn": since_withdrawn, "without": without}
    phrases: list[str] = []
    for how, group in groups.items():
        key = f"BALLOT_NOTE.{how}" if stands_alone and not phrases else f"ROUND_TITLE.{how}"
        phrases += [message(key, labels=list(labels(debate, group)))] if group else []
    return series(phrases)


def _was_argued_with(debate: Debate, number: int) -> bool:
    """Whether people were shown a turn or a brief between a piece's coming and its withdrawal."""
    shown = ev.BriefWritten, ev.TurnTaken if debate.opened.pace is None else ev.FloorGiven
    stood = False
    for event in (entry.event for entry in debate.entries):
        if isinstance(event, ev.EvidenceAdded | ev.EvidenceWithdrawn) and event.number == number:
            stood = isinstance(event, ev.EvidenceAdded)
        elif stood and isinstance(event, shown):
            return True
    return False


def outdated_notices(debate: Debate, brief: Brief) -> list[str]:
    """Returns the warnings for a brief that rested on evidence since withdrawn or corrected."""
    changed = changed_since(debate, brief)
    groups = {
        "withdrawn": [piece.label for piece in changed if piece.withdrawn],
        "corrected": [piece.label for piece in changed if not piece.withdrawn],
    }
    return [message(f"BRIEF.rested_on_{how}", labels=each) for how, each in groups.items() if each]


def every_piece(debate: Debate) -> Section:
    """Returns the section that lists all the evidence, each piece with its status."""
    statuses = evidence_statuses(debate)
    return Section("evidence", [_piece(debate, n, status) for n, status in statuses.items()])


def not_weighed(debate: Debate, brief: Brief) -> Section:
    """Returns the section on what a brief left out, unless a later sitting has taken that up."""
    statuses = evidence_statuses(debate) if brief is debate.brief else {}
    rested_on = {piece.number for piece in changed_since(debate, brief)}
    found, withdrawn = [], []
    for number, status in statuses.items():
        if status is EvidenceStatus.WITHDRAWN:
            withdrawn += [] if number in rested_on else [number]
        elif status.was_seen and (files := debate.evidence[number].failed_files):
            names = [inline(_named(debate, debate.evidence[number], name), 80) for name in files]
            found.append(Point(message("EVIDENCE.files_unread", files=names), f"**E{number}**"))
        elif not status.was_seen and status is not EvidenceStatus.WAITING:
            found.append(_piece(debate, number, status))
    if withdrawn:
        found.append(Point(status_words(EvidenceStatus.WITHDRAWN), _lead(debate, withdrawn)))
    return Section("not_weighed", found)


def what_changed(debate: Debate, brief: Brief) -> Section:
    """Returns the section on what each weighed reply did to the figures, terms and answers."""
    statuses = evidence_statuses(debate)
    moves: list[Shift | ConfidenceShift] = [*brief.shifts, *brief.confidence_shifts]
    moved = {number for move in moves for number in move.evidence}
    alike = defaultdict(list)
    for number in brief.evidence:
        if not (number and statuses[number].was_seen):
            continue
        effect = brief.effects.get(number) or _figures_used(debate, brief, number)
        if statuses[number] is EvidenceStatus.BEFORE_ANSWERS:
            effect = f"{status_words(statuses[number])} {effect}".strip()
        elif not effect and number not in moved:
            effect = message(
                "EVIDENCE.unmoved" if brief.all_compared else "EVIDENCE_STATUS.weighed"
            )
        if effect:
            alike[effect].append(number)
    found = [Point(effect, _lead(debate, numbers)) for effect, numbers in alike.items()]
    found += [*_changed_answers(debate, brief), *_changed_confidences(debate, brief)]
    return Section("changes", found, "bullets" if len(found) > 1 else "lines")


def status_words(status: EvidenceStatus) -> str:
    return message(f"EVIDENCE_STATUS.{status}")


def giver(piece: Evidence) -> str:
    """Returns a piece's label and author, in Markdown."""
    return message("EVIDENCE.from", label=bold(piece.label), author=inline(piece.author.name, 40))


def what_was_given(debate: Debate, piece: Evidence, length: int) -> str:
    """Returns the start of a piece's words, or else its files' names, in quotes."""
    names = [*(each.name for each in piece.attachments), *piece.unread]
    said = piece.text or listed(_named(debate, piece, name) for name in names)
    return "" if piece.withdrawn else message("QUOTED", text=inline(_shown(debate, said), length))


def _piece(debate: Debate, number: int, status: EvidenceStatus) -> Point:
    piece = debate.evidence[number]
    quote = what_was_given(debate, piece, 120)
    return Point(" ".join(filter(None, [status_words(status), quote])), giver(piece))


def _shown(debate: Debate, text: str) -> str:
    return without_spoilers(text, debate.opened.place.surface)


def _named(debate: Debate, piece: Evidence, name: str) -> str:
    source = piece.text if piece.number else debate.opened.question
    hidden = is_spoiler(name, source, debate.opened.place.surface)
    return message("PHRASE.spoiler") if hidden else name


def _lead(debate: Debate, numbers: Sequence[int]) -> str:
    return bold(listed(labels(debate, numbers)))


def _figures_used(debate: Debate, brief: Brief, number: int) -> str:
    """Returns a sentence on the figures that the recommendation has from this piece, if any."""
    new = set(figures(brief.summary_with_terms)) - set(figures(debate.opened.question))
    given = dict.fromkeys(figures(_shown(debate, debate.evidence[number].text)))
    # One digit is as likely to be that of a label, such as E1.
    used = [figure for figure in given if figure in new and len(figure) > 1]
    return message("EVIDENCE.figures_used", figures=used[:4]) if used else ""


def _changed_answers(debate: Debate, brief: Brief) -> Iterator[Point]:
    """Yields each change of answer once, with all the members that made it."""
    movers = defaultdict(list)
    for shift in brief.shifts:
        movers[shift.evidence, shift.before, shift.after].append(shift.member)
    for (evidence, *answers), members in movers.items():
        before, after = (inline(each or message("UNDECIDED")) for each in answers)
        names = [bold(debate.seat(member).name) for member in members]
        lead = message("EVIDENCE.after", labels=list(labels(debate, evidence)), members=names)
        yield Point(f"{quoted(before)} → {quoted(after)}", lead, members=tuple(members))


def _changed_confidences(debate: Debate, brief: Brief) -> Iterator[Point]:
    swings = defaultdict(list)
    for shift in brief.confidence_shifts:
        name = bold(debate.seat(shift.member).name)
        swings[shift.evidence].append(f"{name} {percent(shift.before)} → {percent(shift.after)}")
    for evidence, each in swings.items():
        lead = message("EVIDENCE.confidence_after", labels=list(labels(debate, evidence)))
        yield Point(series(each), lead)
