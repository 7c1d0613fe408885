"""Several posts in one message, for a crowded channel. Pure.

A bundle's key lists the keys of its posts, so our record of it says for good what it holds.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence

from council_adapters.chat.platform import Content
from council_core.presentation.views.view import View, dotted, lines
from council_core.text import bold, escape, paragraphs

MOST_POSTS = 8

_BETWEEN_KEYS = " "
_KINDS = ("round:", "turn:", "absent:", "check:")
"""How the keys of a round's posts begin. Others are looked up by key, or have buttons to come."""
_FENCES = ("```", "~~~")

Split = Callable[[View], Sequence[View]]


def is_bundle(key: str) -> bool:
    return _BETWEEN_KEYS in key


def can_join(key: str, content: Content) -> bool:
    """Whether a post may share a message. An unclosed code block would swallow the next."""
    view = content.view
    is_plain = not (view.title or view.fields or view.buttons or view.file)
    is_final = not (content.draft or content.secondary)
    fenced = any(fence in view.text for fence in _FENCES)
    of_a_round = key.startswith(_KINDS) and not is_bundle(key)
    return of_a_round and is_plain and is_final and not fenced


def next_bundle(unsent: Mapping[str, Content], split: Split) -> list[str]:
    """Returns the keys of as many of the first posts as can share one message."""
    keys: list[str] = []
    for key, content in unsent.items():
        if len(keys) == MOST_POSTS or not can_join(key, content):
            break
        if keys and len(split(_joined(unsent[each] for each in (*keys, key)))) > 1:
            break
        keys.append(key)
    return keys


def bundle(
    keys: Sequence[str], contents: Mapping[str, Content], split: Split
) -> dict[str, Content]:
    """Returns the message for those of these posts that stand, and more if it has outgrown one."""
    if not (standing := [contents[key] for key in keys if key in contents]):
        return {}
    key = _BETWEEN_KEYS.join(keys)
    first, *rest = split(_joined(standing))
    overflow = {f"{key}{_BETWEEN_KEYS}#{n}": Content(part) for n, part in enumerate(rest, 2)}
    return {key: Content(first)} | overflow


def with_bundles(
    contents: Mapping[str, Content], posted: Iterable[str], split: Split
) -> Mapping[str, Content]:
    """Returns the contents with each bundle that was posted in place of the posts that it holds."""
    bundles = [key.split(_BETWEEN_KEYS) for key in posted if is_bundle(key)]
    holder = {key: keys for keys in bundles if not keys[-1].startswith("#") for key in keys}
    if not holder:
        return contents
    found: dict[str, Content] = {}
    for key, content in contents.items():
        if key not in holder:
            found[key] = content
        elif _BETWEEN_KEYS.join(holder[key]) not in found:
            found |= bundle(holder[key], contents, split)
    return found


def _joined(contents: Iterable[Content]) -> View:
    return View(paragraphs(*map(_signed, contents)))


def _signed(content: Content) -> str:
    speaker, view = content.speaker, content.view
    name = f"{escape(speaker.emoji)} {bold(speaker.name)}" if speaker else None
    return lines(dotted(name, escape(view.footer)), view.text)
