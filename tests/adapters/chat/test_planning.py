from dataclasses import replace

from council_adapters.chat.delivery.plan import candidates, changes, digest
from council_adapters.chat.delivery.throttle import Throttle
from council_adapters.chat.platform import Call, Content, Limit
from council_core.conversation.thread_history import CARD
from council_core.ports.clock import Clock
from council_core.ports.stores import Delivery, Progress
from council_core.presentation.views.view import View


class SetClock(Clock):
    time = 0.0

    def monotonic(self):
        return self.time


def sent(key, content, progress=Progress.SENT):
    return Delivery(key=key, progress=progress, message="1", digest=digest(content))


def order_of_calls(contents, records):
    due, made = changes(contents, records, running=True), []
    while due:
        due.remove(change := candidates(due)[0])
        made.append((change.call, change.key))
    return made


def test_withdrawals_come_first_and_status_and_drafts_last():
    old, new = Content(View("old")), Content(View("new"))
    contents = {CARD: new, "draft": replace(new, draft=True), "a": new, "b": new, "same": old}
    records = {key: sent(key, old) for key in (CARD, "a", "same", "withdrawn")}

    assert order_of_calls(contents, records) == [
        (Call.DELETE, "withdrawn"),
        (Call.EDIT, "a"),
        (Call.SEND, "b"),
        (Call.EDIT, CARD),
        (Call.SEND, "draft"),
    ]


def test_a_turn_can_pass_every_receipt_and_goes_before_their_edits():
    old, receipt = Content(View("old")), Content(View("new"), secondary=True)
    contents = {"e1": receipt, "e2": receipt, "e3": receipt, "e4": receipt, "turn": old}
    due = changes(contents, {key: sent(key, old) for key in ("e1", "e2")}, running=True)

    assert [change.key for change in candidates(due)] == ["e3", "turn", "e2", "e1"]


def test_only_what_we_deleted_ourselves_is_posted_again():
    content = Content(View("new"))
    records = {
        "theirs": sent("theirs", Content(View("old")), Progress.GONE),
        "ours": Delivery(key="ours", progress=Progress.GONE),
    }

    [change] = changes({"theirs": content, "ours": content}, records, running=True)

    assert change.key == "ours"


def test_a_fresh_room_link_does_not_change_the_card():
    card = Content(View("Openings"), link="https://a.example/#token=1")

    assert digest(card) == digest(replace(card, link="https://a.example/#token=2"))


def test_drafts_leave_room_for_final_text_and_calls_count_from_their_end():
    clock = SetClock()
    throttle, limits = Throttle(clock), [Limit("hook", 5, 10)]

    def call():
        with throttle.spending(limits):
            clock.time += 1

    for _ in range(3):
        call()
    assert (throttle.delay(limits), throttle.delay(limits, share=0.6)) == (0, 8)
    for _ in range(2):
        call()
    assert throttle.delay(limits) == 6
    assert throttle.delay([Limit("another", 5, 10)]) == 0
