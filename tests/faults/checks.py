"""What must hold at the end. Each check yields its complaints about one debate.

They read what the stand-ins hold. Only `differs_from_the_log` is shown Council's own record, to
hold the thread against it.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from council_core.presentation.views.card import card
from council_core.presentation.views.thread import thread
from tests.faults.cases import Case

UNSAVED = 3.0
"""An answer that ended this few seconds before a kill may not have been stored yet."""

_SPEECH = re.compile(r"speaks in call (\d+)")
_MAY_RECUR = re.compile(r" is absent|^Reopened by")
"""`differs_from_the_log` counts these."""
_ROUND = re.compile(r"# Your (?:opening|turn in round \d+)")


@dataclass
class Record:
    case: Case
    calls: list
    """Its calls to the model."""
    answered: list
    """Those that were answered in full."""
    kills: list
    debate: object
    """As the log has it, if it does."""


def lost_evidence(record):
    case, posts = record.case, [post.text for post in record.case.posts]
    voted_on = " ".join(call.prompt for call in record.calls if call.purpose == "ballot")
    reached_a_brief = bool(case.endings) and "Cost:" in case.endings[-1].text
    for fact in case.facts:
        receipts = [text for text in posts if _is_receipt(text) and fact.text in text]
        if len(receipts) != (0 if fact.deleted else 1):
            yield f"{len(receipts)} receipts for {fact}"
        elif receipts and reached_a_brief and not _is_accounted_for(fact, receipts[0], voted_on):
            yield f"neither weighed nor marked as not weighed: {fact}"


def doubled(record):
    if len(cards := record.case.cards) > 1:
        yield f"{len(cards)} cards"
    for text, times in Counter(post.text for post in record.case.posts).items():
        if times > 1 and not _MAY_RECUR.search(text):
            yield f"{times} times: {text!r}"


def half_written(record):
    whole = {call.number for call in record.answered}
    for post in record.case.posts:
        speech = _SPEECH.search(post.text)
        if post in record.case.drafts or (speech and int(speech[1]) not in whole):
            yield repr(post.text)


def stuck(record):
    case = record.case
    if (case.cards or record.calls) and not case.is_over:
        yield f"its card reads {case.card and case.card.text!r}"


def paid_twice(record):
    """A member is asked the same thing again only if a kill or a deleted reply explains it."""
    case, asked = record.case, defaultdict(list)
    for call in record.answered:
        if call.purpose in {"turn", "ballot"}:
            evidence = frozenset(re.findall(rf"Fact {case.number}x\d+ \w+", call.prompt))
            asked[call.purpose, call.member, *_ROUND.findall(call.prompt), evidence].append(call)
    for (purpose, member, *_), calls in asked.items():
        repeats = [
            again.number
            for first, again in pairwise(calls)
            if not any(abs(kill - first.closed_at) < UNSAVED for kill in record.kills)
        ]
        if len(repeats) > sum(fact.deleted for fact in case.facts):
            yield f"{member}'s {purpose} of call {calls[0].number}, again in {repeats}"


def differs_from_the_log(record):
    """In any order: a member whom a kill cut off is heard after those who were waiting."""
    case, debate = record.case, record.debate
    if debate is None or not case.thread:
        if debate or case.cards:
            yield "it has no thread" if debate else "it is not in the log"
        return
    views = [card(debate), *(post.view for post in thread(debate))]
    wanted = [_gist(view.markdown(), [button.label for button in view.buttons]) for view in views]
    shown = [_gist(message.text, message.buttons) for message in (case.card, *case.posts)]
    for missing in Counter(wanted) - Counter(shown):
        yield f"missing: {missing}"
    for extra in Counter(shown) - Counter(wanted):
        yield f"extra: {extra}"


def _is_receipt(text):
    return re.match(r"\W*E\d+\W* from", text)


def _is_accounted_for(fact, receipt, voted_on):
    return fact.text in voted_on or "Not weighed" in receipt


def _gist(text, buttons):
    """The words, without either platform's markup."""
    return " ".join([*re.findall(r"[^\W_]+", text), *buttons])


CHECKS = (lost_evidence, doubled, half_written, stuck, paid_twice, differs_from_the_log)


def complaints(records):
    """By check, for those that have any."""
    found = {
        check.__name__: [f"{each.case}: {what}" for each in records for what in check(each)]
        for check in CHECKS
    }
    return {check: listed for check, listed in found.items() if listed}
