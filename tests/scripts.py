"""Scripting the model stand-in so that a debate makes sense."""

import re

SHIP, WAIT = "Ship on Friday", "Wait a week"
SPLIT = {"Alice": SHIP, "Bob": SHIP, "Carol": WAIT}


def hold_views(model, views=SPLIT):
    """Members keep to these answers, in their turns and their ballots."""
    model.on("frame", always=True).answer(options=[SHIP, WAIT])
    model.on("turn", always=True).answer(
        answer=lambda call: views.get(call.member, SHIP),
        reasoning=lambda call: f"{call.member} speaks in call {call.number}.",
    )
    model.on("ballot", always=True).answer(choice=lambda call: views.get(call.member, SHIP))


def tag_of(name):
    """How a call's prompt knows a member, found by the words that `hold_views` gives it."""

    def find(call):
        return re.search(rf'<turn by="(\[MB\d+\])"[^<]*{name} speaks', call.prompt)[1]

    return find


def in_round(number):
    heading = "# Your opening" if number == 1 else f"# Your turn in round {number}"
    return lambda call: heading in call.prompt


def turns_in(model, number, member=None):
    return [call for call in model.calls_for("turn", member=member) if in_round(number)(call)]
