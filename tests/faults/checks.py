"""What must hold at the end. Each check yields its complaints about one debate.

They read what the stand-ins hold. Only `differs_from_the_log` is shown Council's own record, to
hold the thread against it.
"""

import os
import re
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from council_adapters.chat.delivery.bundles import with_bundles
from council_adapters.chat.platform import Content
from council_core.presentation.views.card import card
from council_core.presentation.views.thread import thread
from tests.faults.cases import CURSOR, TAG, Case, subject

UNSAVED = 3.0
"""An answer that ended this few seconds before a kill may not have been stored yet."""


@dataclass(frozen=True)
class Kill:
    at: float
    """By the model stand-in's clock."""
    unsaved: float

    @classmethod
    def now(cls):
        """With more processes than cores waiting to run, the bot is slower in proportion."""
        return cls(time.monotonic(), UNSAVED * max(1, os.getloadavg()[0] / os.cpu_count()))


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
    failed: list
    """The calls that the model stand-in broke."""
    stored_replies: list
    """What the table of unsorted replies holds of it."""
    posted: list
    """The keys of its messages, which say which posts share one."""


def lost_evidence(record):
    case, posts = record.case, [post.text for post in record.case.posts]
    voted_on = " ".join(call.prompt for call in record.calls if call.purpose == "ballot")
    reached_a_brief = bool(case.endings) and "Cost:" in case.endings[-1].text
    for fact in case.facts:
        receipts = [
            text for text in posts if _is_receipt(text) for _ in range(text.count(fact.text))
        ]
        if len(receipts) != (0 if fact.deleted else 1):
            yield f"{len(receipts)} receipts for {fact}"
        elif receipts and reached_a_brief and not _is_accounted_for(fact, receipts[0], voted_on):
            yield f"neither weighed nor marked as not weighed: {fact}"


def unanswered(record):
    """Each question has one answer or, if the model failed it, is evidence or has an apology."""
    posts = [post.text for post in record.case.posts]
    for question in (each for each in record.case.remarks if each.asks):
        [tag] = TAG.findall(question.text)
        answers = sum(f"On {tag}:" in text for text in posts)
        receipts = sum(tag in text for text in posts if _is_receipt(text))
        failed = {call.purpose for call in record.failed if subject(call) == tag}
        allowed = [(1, 0)]
        allowed += [(0, 1)] if "triage" in failed else []
        allowed += [(0, 0)] if "reply" in failed and any(" is absent" in t for t in posts) else []
        if (answers, receipts) not in allowed:
            yield f"{answers} answers and {receipts} receipts for {question.text!r}"


def chatter_kept(record):
    """Chatter reaches no post, log or other prompt, unless its sorting failed."""
    logged = [entry.model_dump_json() for entry in record.debate.entries] if record.debate else []
    places = {
        "a post": [post.text for post in record.case.posts],
        "the log": logged,
        "a prompt": [call.prompt for call in record.calls if call.purpose != "triage"],
    }
    unsorted = {subject(call) for call in record.failed if call.purpose == "triage"}
    for remark in record.case.remarks:
        if not remark.asks and unsorted.isdisjoint(TAG.findall(remark.text)):
            for place, texts in places.items():
                if any(remark.text in text for text in texts):
                    yield f"{remark.text!r} is in {place}"
    yield from (f"{text!r} is still stored to be sorted" for text in record.stored_replies)


def doubled(record):
    if len(cards := record.case.cards) > 1:
        yield f"{len(cards)} cards"
    for text, times in Counter(post.text for post in record.case.posts).items():
        if times > 1 and not _MAY_RECUR.search(text):
            yield f"{times} times: {text!r}"


def half_written(record):
    whole = {call.number for call in record.answered}
    for post in record.case.posts:
        spoken_in = {int(call) for call in _SPEECH.findall(post.text)}
        if CURSOR in post.text or not spoken_in <= whole:
            yield repr(post.text)


def stuck(record):
    case = record.case
    if (case.cards or record.calls) and not case.is_over:
        yield f"its card reads {case.card and case.card.text!r}"
    if record.debate and (record.debate.replies.unsorted or record.debate.unanswered):
        yield "a reply is still unsorted or unanswered"


def paid_twice(record):
    """A turn, sorting or answer is asked for again only if a kill or a deletion explains it."""
    case, asked = record.case, defaultdict(list)
    for call in record.answered:
        if call.purpose in {"turn", "ballot"}:
            evidence = frozenset(re.findall(rf"{TAG.pattern} \w+", call.prompt, re.IGNORECASE))
            asked[call.purpose, call.member, *_ROUND.findall(call.prompt), evidence].append(call)
        elif call.purpose in {"triage", "reply"}:
            asked[call.purpose, subject(call), " fails" in call.prompt[-80:]].append(call)
    for (purpose, member, *_), calls in asked.items():
        repeats = [
            again.number
            for first, again in pairwise(calls)
            if not _lost_to_a_kill(first, again, record)
        ]
        excused = sum(fact.deleted for fact in case.facts) if purpose in {"turn", "ballot"} else 0
        if len(repeats) > excused:
            yield f"{member}'s {purpose} of call {calls[0].number}, again in {repeats}"


def _lost_to_a_kill(call, again, record):
    """Whether a kill came between two calls, before the first's answer could be stored.

    Storing waits for any sorting.
    """
    for kill in record.kills:
        storable = call.closed_at
        for sorting in (each for each in record.calls if each.purpose == "triage"):
            if sorting.arrived_at - kill.unsaved < storable < sorting.closed_at:
                storable = sorting.closed_at
        if call.closed_at - UNSAVED < kill.at < min(storable + kill.unsaved, again.arrived_at):
            return True
    return False


def differs_from_the_log(record):
    """In any order: a member whom a kill cut off is heard after those who were waiting."""
    case, debate = record.case, record.debate
    if debate is None or not case.thread:
        if debate or case.cards:
            yield "it has no thread" if debate else "it is not in the log"
        return
    posts = {post.key: Content(post.view, post.speaker) for post in thread(debate)}
    messages = with_bundles(posts, record.posted, lambda view: [view])
    views = [card(debate), *(each.view for each in messages.values())]
    wanted = [_gist(view.markdown(), [button.label for button in view.buttons]) for view in views]
    shown = [_gist(_unsigned(each.text), each.buttons) for each in (case.card, *case.posts)]
    for missing in Counter(wanted) - Counter(shown):
        yield f"missing: {missing}"
    for extra in Counter(shown) - Counter(wanted):
        yield f"extra: {extra}"


def _is_receipt(text):
    return re.search(r"^\W*E\d+\W* from", text, re.MULTILINE) and "Cost:" not in text


def _is_accounted_for(fact, receipt, voted_on):
    return fact.text in voted_on or "Not weighed" in receipt


def _unsigned(text):
    """Without the speaker's name that heads a post when the bot makes it as itself."""
    return re.sub(r"\A\S+ \*\*\w+\*\*\n", "", text)


def _gist(text, buttons):
    """The words, without either platform's markup, or the name that heads a shared message."""
    return " ".join([*re.findall(r"[^\W_]+", text), *buttons]).removeprefix("Moderator ")


CHECKS = (
    lost_evidence,
    unanswered,
    chatter_kept,
    doubled,
    half_written,
    stuck,
    paid_twice,
    differs_from_the_log,
)


def complaints(records):
    """By check, for those that have any."""
    found = {
        check.__name__: [f"{each.case}: {what}" for each in records for what in check(each)]
        for check in CHECKS
    }
    return {check: listed for check, listed in found.items() if listed}
