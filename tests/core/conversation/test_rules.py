"""The debate opens at 10, is stopped at 20 and reopens at 30. Each shows a second later."""

import pytest

from council_core.conversation.reply import Reply
from council_core.conversation.rules import Action, decide, next_origin
from council_core.conversation.thread_history import ThreadHistory, is_in_this_sitting
from council_core.conversation.uploads import Upload
from council_core.domain.debate import events as ev
from council_core.domain.debate.fold import fold
from council_core.domain.people import Caller
from council_core.ports.stores import Delivery, Progress
from tests.storage.making import ADA, REOPENED, STOPPED, opened, place

FACT = "The load test failed."
SHOWN = {"card": 11, "ended:2": 21, "reopened:3": 31}
GIVEN = ev.EvidenceAdded(number=1, author=ADA, text=FACT, origin="7")
WITHDRAWN = ev.EvidenceWithdrawn(number=1)


def debate_after(*events):
    log = enumerate([opened(), *events], 1)
    return fold("d", [ev.Entry(seq=seq, at=10 * seq, event=event) for seq, event in log])


def action(events, text, at, *, shown=SHOWN, may_wait=True, **facts):
    debate = debate_after(*events)
    records = [
        Delivery(key=key, progress=Progress.SENT, message="1", final_at=when)
        for key, when in shown.items()
    ]
    reply = Reply("7", Caller(person=ADA, place=place()), text, at, **facts)
    decided = decide(debate, reply, ThreadHistory(debate, records), may_wait=may_wait)
    if is_in_this_sitting(debate, at) and not debate.evidence:
        assert decide(debate, reply, ThreadHistory(debate), may_wait=False) is decided
    return decided


@pytest.mark.parametrize(
    ("events", "text", "at", "mention", "expected"),
    [
        ([], FACT, 15, False, Action.ADD),
        ([], FACT, 15, True, Action.ADD),
        ([], FACT, 5, False, Action.IGNORE),
        ([], f"// {FACT}", 15, False, Action.IGNORE),
        ([], "thanks", 15, False, Action.IGNORE),
        ([], "", 15, True, Action.IGNORE),
        ([STOPPED], FACT, 20.5, False, Action.ADD),
        ([STOPPED], FACT, 25, False, Action.IGNORE),
        ([STOPPED], FACT, 25, True, Action.ADD_AND_REOPEN),
        ([STOPPED], "", 25, True, Action.REOPEN),
        ([STOPPED], "", 20.5, True, Action.IGNORE),
        ([STOPPED], "thanks", 25, True, Action.IGNORE),
        ([STOPPED, REOPENED], FACT, 15, False, Action.ADD),
        ([STOPPED, REOPENED], FACT, 25, False, Action.IGNORE),
        ([STOPPED, REOPENED], FACT, 25, True, Action.ADD),
        ([STOPPED, REOPENED], FACT, 35, False, Action.ADD),
    ],
)
def test_a_new_reply_is_judged_by_what_its_author_could_see(events, text, at, mention, expected):
    assert action(events, text, at, mentions_bot=mention) is expected


def test_the_cards_time_covers_for_a_clock_of_ours_that_runs_ahead():
    assert action([], FACT, 5, shown={"card": 4}) is Action.ADD


def test_only_a_reply_that_turns_on_an_unshown_ending_waits_for_it():
    assert action([STOPPED], FACT, 25, shown={}) is Action.WAIT
    assert action([STOPPED], FACT, 25, shown={}, may_wait=False) is Action.ADD
    assert action([STOPPED], FACT, 25, shown={}, mentions_bot=True) is Action.ADD_AND_REOPEN
    assert action([STOPPED], "lol", 25, shown={}) is Action.IGNORE


def test_a_reply_that_is_already_evidence_changes_it_only_by_an_edit():
    report = Upload.of("report.pdf", b"")
    unread = GIVEN.model_copy(update={"unread": (report.name,)})

    assert action([GIVEN], FACT, 15) is Action.IGNORE
    assert action([GIVEN], "It passed.", 15) is Action.IGNORE
    assert action([GIVEN], "It passed.", 15, edited=True) is Action.CORRECT
    assert action([GIVEN], f"// {FACT}", 15, edited=True) is Action.WITHDRAW
    assert action([unread], FACT, 15, uploads=[report]) is Action.FINISH_READING
    assert action([unread], FACT, 15) is Action.CORRECT


def test_an_edit_brings_back_only_what_an_edit_withdrew():
    events = [GIVEN, WITHDRAWN]

    assert action(events, FACT, 15, edited=True) is Action.IGNORE
    assert action(events, FACT, 15, edited=True, shown={"edited-out:1": None}) is Action.ADD
    assert next_origin(debate_after(*events), "7") == "7:1"
