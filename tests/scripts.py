"""Scripting the model stand-in so that a debate makes sense."""

import re

from council_core.presentation.messages import explain

SHIP, WAIT = "Ship on Friday", "Wait a week"
SPLIT = {"Alice": SHIP, "Bob": SHIP, "Carol": WAIT}
VAGUE = "should I take the job?"
ASKED = ["What does it pay, and what do you earn now?", "When must you answer?"]
ASSUMED = "It pays about what you earn now."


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


def verdict(debate):
    return explain(debate.brief.verdict)


def labels(debate):
    return tuple(option.label for option in debate.options)


def held_by(debate, review):
    """Each member's option in a review, by its label."""
    return {member: debate.label(option) for member, option in review.positions.items()}


def grouping(views):
    """A review's `options`, which put each named member under a label."""

    def options(call):
        members = {label: [n for n in views if views[n] == label] for label in views.values()}
        tags = {label: [tag_of(name)(call) for name in names] for label, names in members.items()}
        return [{"id": "new", "label": label, "members": held} for label, held in tags.items()]

    return options


def sort_as(model, kinds):
    """A reply that holds one of these texts is sorted as its kind, and any other as evidence."""

    def kind(call):
        reply = call.prompt.rpartition("<reply>")[2]
        return next((kind for text, kind in kinds.items() if text in reply), "evidence")

    return model.on("triage", always=True).answer(kind=kind)


def ask_first(model):
    """The moderator asks whenever it is let, and assumes a salary unless it is told one."""
    for purpose in ("frame", "convene"):
        model.on(purpose, always=True).answer(
            too_vague=True,
            unknowns=ASKED,
            assumptions=lambda call: [] if "$118k" in call.prompt else [ASSUMED],
        )


def asking(kind, request, **more):
    """A `checks` field, which asks for this until some check's result is in the prompt."""
    check = {"kind": kind, "request": request, **more}
    return lambda call: [] if '<source id="C' in call.prompt else [check]


def computed(call):
    """The first computed result that a call was shown, as a model would write it."""
    found = re.search(r"^Result: ([\d.]+)$", call.prompt, re.MULTILINE)
    return f"{float(found[1]):,.2f}" if found else "unknown"
