from dataclasses import replace

from council_adapters.chat.delivery.bundles import with_bundles
from council_adapters.chat.delivery.plan import bundled, candidates, changes
from council_adapters.chat.delivery.throttle import Throttle
from council_adapters.chat.platform import Call, Content, Limit
from council_adapters.discord.rendering import split
from council_core.conversation.thread_history import CARD
from council_core.ports.clock import Clock
from council_core.ports.stores import Delivery, Progress
from council_core.presentation.views.view import Persona, View


class SetClock(Clock):
    time = 0.0

    def monotonic(self):
        return self.time


def sent(key, content, progress=Progress.SENT):
    return Delivery(key=key, progress=progress, message="1", digest=content.digest)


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

    assert card.digest == replace(card, link="https://a.example/#token=2").digest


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


def test_a_channel_is_crowded_while_more_debates_post_than_it_can_keep_up_with():
    clock = SetClock()
    throttle, limits = Throttle(clock), [Limit("posts", 30, 60)]
    for debate in "aaaabc":
        throttle.note_poster(debate, limits)
    assert not throttle.is_crowded(limits)

    clock.time = 30
    throttle.note_poster("d", limits)
    assert throttle.is_crowded(limits)
    assert not throttle.is_crowded([Limit("another", 30, 60)])
    clock.time = 61
    assert not throttle.is_crowded(limits)


def turns(**texts):
    return {
        f"turn:1:{name}": Content(View(text), Persona(name, "⚡", "#000000"))
        for name, text in texts.items()
    }


def test_posts_share_a_message_as_far_as_it_holds_them():
    def keys(contents):
        due, has_room = bundled(changes(contents, {}, running=True), split)
        return [change.key for change in due], has_room

    assert keys(turns(a="x", b="y")) == (["turn:1:a turn:1:b"], "turn:1:a")
    long = turns(a="x " * 400, b="y " * 400, c="z " * 400)
    assert keys(long) == (["turn:1:a turn:1:b", "turn:1:c"], None)
    assert keys(turns(a="```unclosed", b="y")) == (["turn:1:a", "turn:1:b"], None)


def test_a_shared_message_follows_what_becomes_of_its_posts():
    [posted], _ = bundled(changes(turns(a="secret", b="y"), {}, running=True), split)
    records = {posted.key: sent(posted.key, posted.content)}

    def due(contents):
        return changes(with_bundles(contents, records, split), records, running=True)

    assert due(turns(a="secret", b="y")) == []
    [edit] = due(turns(b="y"))
    assert (edit.call, edit.content.view.text) == (Call.EDIT, "⚡ **b**\ny")
    assert [change.call for change in due({})] == [Call.DELETE]
    grown = due(turns(a="x " * 800, b="y " * 800))
    assert [change.call for change in grown] == [Call.EDIT, Call.SEND]
    records |= {change.key: sent(change.key, change.content) for change in grown}
    assert due(turns(a="x " * 800, b="y " * 800)) == []
