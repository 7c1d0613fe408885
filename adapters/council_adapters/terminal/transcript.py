"""A debate's thread on a screen, where what has been printed cannot be edited or taken back."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from rich.text import Text

from council_adapters.terminal.drawing import Screen, nameplate
from council_adapters.terminal.markdown import literal
from council_core.domain.debate.state import Debate
from council_core.domain.debate.user_actions import is_held, is_paused
from council_core.presentation.messages import message
from council_core.presentation.views.card import agreement, status
from council_core.presentation.views.thread import thread
from council_core.presentation.views.view import (
    GOLD,
    MODERATOR,
    RED,
    Persona,
    Post,
    View,
    dotted,
)
from council_core.services.signals import Draft
from council_core.text import clip

INDENT = "  "


class Transcript:
    def __init__(self, screen: Screen, already: Debate | None = None) -> None:
        """Starts after what the debate held `already`."""
        self._screen = screen
        self._printed = {post.key: post for post in _lasting(already)} if already else {}
        self._last: str | None = None

    def news(self, debate: Debate) -> Iterator[Text]:
        """Yields the lines to add to what has been printed."""
        if self._last is None:
            self._last = ""
            yield from self._screen.draw(_heading(debate))
        posts = {post.key: post for post in _lasting(debate)}
        if gone := [post for key, post in self._printed.items() if key not in posts]:
            yield from _withdrawal(debate, gone)
        for key, post in posts.items():
            if view := _unprinted(post.view, self._printed.get(key)):
                yield from [] if key == self._last else [Text(), nameplate(post.speaker)]
                yield from self._screen.draw(view, INDENT)
                self._last = key
        self._printed = posts

    def status_lines(self, debate: Debate, drafts: Mapping[str, Draft]) -> list[Text]:
        """Returns what stands under the transcript: the words being written, and the status."""
        lines: list[Text] = []
        for post in thread(debate, drafts):
            if post.draft and not debate.replies.silent_until:
                lines += [Text(), nameplate(post.speaker), *self._screen.draw(post.view, INDENT)]
        hint = "TERMINAL.held" if is_held(debate) or is_paused(debate) else "TERMINAL.how_to"
        hint = "TERMINAL.waiting" if debate.awaits_answers else hint
        state = View(dotted(status(debate), agreement(debate)), footer=message(hint))
        lines += [Text(), *self._screen.draw(state)]
        return lines[-max(3, self._screen.height - 4) :]


def _lasting(debate: Debate) -> list[Post]:
    """Returns the posts that stay. The call for evidence is on the status line instead."""
    posts = (post for post in thread(debate) if not post.key.startswith("hold:"))
    return [_with_way_to_work(debate, post) for post in posts]


def _with_way_to_work(debate: Debate, post: Post) -> Post:
    """Names the command that shows a check's code and sources, where chat has a button."""
    if not (post.key.startswith("checks:") and post.view.buttons):
        return post
    footer = dotted(post.view.footer, message("CHECK.in_export", debate=debate.id))
    return replace(post, view=replace(post.view, footer=footer))


def _heading(debate: Debate) -> View:
    opened = debate.opened
    about = dotted(opened.council, message("TERMINAL.debate_id", debate=debate.id))
    return View(title=clip(opened.question, 500), footer=about, colour=GOLD)


def _unprinted(view: View, printed: Post | None) -> View | None:
    """Returns what is left to print of a post: all of a new one, or a changed one's new lines."""
    if printed is None:
        return view
    old = set(printed.view.text.split("\n")) - {""}
    new = "\n".join(line for line in view.text.split("\n") if line not in old).strip()
    if view.text.startswith(f"{printed.view.text}\n"):  # Two checks may have a line in common.
        new = view.text.removeprefix(printed.view.text).strip()
    return replace(view, text=new, title="", fields=(), footer="") if new else None


def _withdrawal(debate: Debate, gone: list[Post]) -> Iterator[Text]:
    speakers: dict[Persona, None] = {
        p.speaker: None for p in gone if p.speaker.office != MODERATOR.office
    }
    withdrawn = [attempt for attempt in debate.attempts if attempt.withdrawn_at is not None]
    if speakers and withdrawn:
        names = [speaker.name for speaker in speakers]
        text = message("TERMINAL.round_withdrawn", number=withdrawn[-1].number, names=names)
        yield from [Text(), literal(text, f"bold {RED}")]
