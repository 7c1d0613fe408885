"""Models defer to names and to order, so each reader gets the members unnamed and shuffled."""

import hashlib
import re
from collections.abc import Iterable

from council_core.domain.debate.state import Debate
from council_core.text import WORD_END, WORD_START, bold, plain

# Models often drop the brackets, so a tag must be nothing that they would otherwise write.
_TAG = rf"(?:Member )?(?:[\[【［](MB\d+)[\]】］]|@?{WORD_START}(MB\d+){WORD_END})"
# The lookahead is only for speed: a draft is searched again each time that it grows.
_MENTION = re.compile(rf"(?=[*M\[【［@])(?:\*\*{_TAG}\*\*|{_TAG})")
_UNFINISHED = re.compile(
    rf"\s*\**(?:{WORD_START}Member)? ?(?:[\[【［@]M?B?\d*|{WORD_START}MB?\d*)?\Z"
)


def looks_like_a_tag(name: str) -> bool:
    """Whether a model has given one of the tags as a name, as weak ones do."""
    return re.fullmatch(_TAG, name, re.IGNORECASE) is not None


class Anonymizer:
    def __init__(self, debate: Debate, reader: str) -> None:
        def shuffled(member: str) -> bytes:
            return hashlib.sha256(f"{debate.id} {reader} {member}".encode()).digest()

        order = sorted((seat.id for seat in debate.seats), key=shuffled)
        self.alias = {member: f"MB{place}" for place, member in enumerate(order, 1)}
        """By member, in the order that this reader sees them."""
        self.member = {alias: member for member, alias in self.alias.items()}
        self._names = {self.alias[seat.id]: bold(seat.name) for seat in debate.seats}

    def tag(self, member: str) -> str:
        return f"[{self.alias[member]}]"

    def tags(self, but: str | None = None) -> list[str]:
        return [self.tag(member) for member in self.alias if member != but]

    def members(self, tags: Iterable[str]) -> list[str]:
        """Returns the members that these tags name, each once."""
        found = (self.member.get(tag.strip("[]【】［］（）@ ").upper()) for tag in tags)
        return list(dict.fromkeys(filter(None, found)))

    def hide(self, text: str) -> str:
        for alias, name in self._names.items():
            text = text.replace(name, f"[{alias}]")
        return text

    def reveal(self, text: str) -> str:
        def named(found: re.Match[str]) -> str:
            return self._names.get(next(filter(None, found.groups())), found[0])

        return _MENTION.sub(named, text)

    def reveal_plainly(self, text: str) -> str:
        """Puts names back in an answer or an option, which is not Markdown."""
        return _MENTION.sub(lambda found: plain(self.reveal(found[0])), text)

    def reveal_draft(self, text: str) -> str:
        """Holds back an ending that may yet become a name, so that a draft only ever grows."""
        ending = _UNFINISHED.search(text, max(len(text) - 20, 0))
        return self.reveal(text[: ending.start()] if ending else text)
