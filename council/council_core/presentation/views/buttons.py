"""A debate's buttons."""

from council_core.domain.debate.state import Debate
from council_core.presentation.messages import message
from council_core.presentation.views.view import Button


def add_evidence(debate: str) -> Button:
    return Button(message("BUTTON.add_evidence"), "evidence", {"debate": debate}, "primary")


def not_evidence(debate: str, number: int, last: int | None = None) -> Button:
    """Returns the button for one piece or, with `last`, for those that share a receipt."""
    span = {"number": str(number)} | ({"last": str(last)} if last else {})
    return Button(message("BUTTON.not_evidence"), "withdraw", {"debate": debate} | span)


def withdraw(debate: str, number: int) -> Button:
    label = message("BUTTON.withdraw", label=f"E{number}")
    return Button(label, "withdraw", {"debate": debate, "number": str(number)})


def ask(debate: str) -> Button:
    return Button(message("BUTTON.ask_member"), "ask", {"debate": debate})


def vote(debate: str) -> Button:
    return Button(message("BUTTON.poll"), "vote", {"debate": debate})


def stop(debate: str) -> Button:
    return Button(message("BUTTON.stop"), "stop", {"debate": debate}, "danger")


def resume(debate: str) -> Button:
    return Button(message("BUTTON.continue"), "continue", {"debate": debate}, "primary")


def go_on_without(debate: str) -> Button:
    return Button(message("BUTTON.go_on_without"), "continue", {"debate": debate})


def pause(debate: str) -> Button:
    return Button(message("BUTTON.pause"), "pause", {"debate": debate})


def reopen(debate: str) -> Button:
    return Button(message("BUTTON.reopen"), "reopen", {"debate": debate})


def reopen_with_replies(debate: str) -> Button:
    return Button(
        message("BUTTON.reopen_with_this"), "reopen", {"debate": debate, "replies": "1"}, "primary"
    )


def details(debate: str) -> Button:
    return Button(message("BUTTON.details"), "details", {"debate": debate})


def keep(debate: str) -> Button:
    return Button(message("BUTTON.keep_council"), "keep", {"debate": debate})


def we_decided(debate: str) -> Button:
    return Button(message("BUTTON.we_decided"), "decide", {"debate": debate})


def back(debate: Debate) -> tuple[Button, ...]:
    """Returns the button of the people's ballot, once there are options to choose among."""
    button = Button(message("BUTTON.back"), "back", {"debate": debate.id})
    return (button,) if len(debate.options) > 1 else ()
