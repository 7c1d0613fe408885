"""Sorts a reply by its words alone. Pure."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from council_core.conversation.links import links_in
from council_core.conversation.phrases import Words, phrases, plain_words
from council_core.conversation.reply_filter import NAMES, says_something, without_emoji
from council_core.domain.debate.replies import ReplyKind
from council_core.text import word_count

LONGEST_TALK = 2000
"""Characters. A longer reply is evidence, so a model is never asked about part of one."""
SHORTEST_FACT = 3
"""Words that a statement beside a question needs, to be taken for a fact if it has no figure."""
LONGEST_ADDRESS = 4
"""Words before a comma that may only say who is meant, as in "Critic, suppose that…"."""

_SENTENCE_END = re.compile(r"(?<=[.!?؟])\s+|(?<=[。।])|(?<=[!?])(?=[^\x00-\x7f])|\n")
_OPENING = re.compile(r"([^\d,:、]+)[,:、](.+)", re.S)
_LAST_CLAUSE = re.compile(r"(.*\S)(?:[,;:]\s|\s[-–—]\s|[,、](?=[^\x00-\x7f]))(.+)", re.S)
_QUESTION_MARK = re.compile("[?¿؟]")
_NUMBER = re.compile(r"(?<![A-Za-z\d#_.-])-?\d")
"""The start of a number that is no part of a name, such as E1 or r6g."""


@dataclass(frozen=True)
class _Sentence:
    text: str

    @cached_property
    def words(self) -> Words:
        return plain_words(self.text)

    @property
    def requests(self) -> bool:
        return self._is_marked("request")

    @property
    def asks(self) -> bool:
        return bool(_QUESTION_MARK.search(self.text)) or self._is_marked("question")

    @cached_property
    def states(self) -> bool:
        return not (self.asks or self.requests) and says_something(self.text)

    @property
    def may_hold_a_fact(self) -> bool:
        return self._is_marked("tells") or (self.states and word_count(self.words) >= SHORTEST_FACT)

    @property
    def surely_states(self) -> bool:
        return self.states and not self._is_marked("unsure")

    @property
    def states_a_figure(self) -> bool:
        before = (plain_words(self.text[: each.start()]) for each in _NUMBER.finditer(self.text))
        return not all(phrases("label").end(words) for words in before) and self.surely_states

    @property
    def may_suppose(self) -> bool:
        """Whether it ends in a question, or would not be a sure statement without an address."""
        clauses, opening = _LAST_CLAUSE.fullmatch(self.text), _OPENING.fullmatch(self.text)
        if clauses and _Sentence(clauses[2]).asks:
            return True
        if opening and word_count(plain_words(opening[1])) <= LONGEST_ADDRESS:
            return not _Sentence(opening[2]).surely_states
        return False

    def _is_marked(self, cue: str) -> bool:
        unadorned = phrases("polite").stripped_from(self.words)
        return phrases(cue).mark(self.words) or phrases(cue).mark(unadorned)


def sure_kind(text: str) -> ReplyKind | None:
    """Returns what a text is, if that is beyond doubt."""
    if len(text) > LONGEST_TALK:
        return ReplyKind.EVIDENCE
    if not says_something(text):
        return ReplyKind.CHATTER
    bare = without_emoji(text)
    if _is_pause(plain_words(bare)) and not _QUESTION_MARK.search(_normalized(bare)):
        return ReplyKind.PAUSE
    # Only a model can tell "We pay $90, is that a lot?" from "At $90, is that a lot?"
    if links_in(bare) or any(s.states_a_figure and not s.may_suppose for s in _sentences(text)):
        return ReplyKind.EVIDENCE
    return None


def likely_kind(text: str, members: Sequence[str] = ()) -> ReplyKind:
    """Returns the best guess at a text, for when no model is asked. In doubt it is evidence."""
    if sure := sure_kind(text):
        return sure
    sentences = list(_clauses(_unaddressed(text, members)))
    if any(each.may_hold_a_fact or each.states_a_figure for each in sentences):
        return ReplyKind.EVIDENCE
    if not any(each.asks or each.requests for each in sentences):
        return ReplyKind.EVIDENCE
    if NAMES.match(text) and not text[1:].casefold().startswith(tuple(map(str.casefold, members))):
        return ReplyKind.CHATTER  # It asks something of another person.
    return ReplyKind.REQUEST if any(each.requests for each in sentences) else ReplyKind.QUESTION


def holds_a_question(text: str) -> bool:
    return any(each.asks for each in _clauses(text))


def _is_pause(words: Words) -> bool:
    return phrases("pause", "polite").make_up(words) and not phrases("polite").make_up(words)


def _unaddressed(text: str, members: Sequence[str]) -> str:
    """Returns a text without the member's name that it opens with."""
    opening = _OPENING.fullmatch(_normalized(text))
    return opening[2] if opening and plain_words(opening[1]) in map(plain_words, members) else text


def _sentences(text: str) -> Iterator[_Sentence]:
    return map(_Sentence, _SENTENCE_END.split(_normalized(NAMES.sub(" ", without_emoji(text)))))


def _clauses(text: str) -> Iterator[_Sentence]:
    """Yields the sentences. In "We pay $90, is that a lot?" the fact is one of its own."""
    for part in (part for each in _sentences(text) for part in re.split("(?=¿)", each.text)):
        clauses = _LAST_CLAUSE.fullmatch(part)
        if clauses and _Sentence(clauses[2]).asks and _Sentence(clauses[1]).surely_states:
            yield from map(_Sentence, clauses.groups())
        else:
            yield _Sentence(part)


def _normalized(text: str) -> str:
    return unicodedata.normalize("NFKC", text)
