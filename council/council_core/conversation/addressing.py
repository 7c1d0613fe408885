"""Which of our posts a reply answers, and which member a question is for. Pure."""

import re
from collections.abc import Iterable
from dataclasses import replace

from council_core.conversation.reply import Reply
from council_core.conversation.thread_history import answer_key, turn_key
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import RepliedTo
from council_core.ports.stores import Delivery
from council_core.text import telling_words, words

_TELLING = 4
"""Letters from which a word says something about its subject. A figure always does."""


def with_replied_post(reply: Reply, records: Iterable[Delivery]) -> Reply:
    """Returns the reply with `replies_to` filled in, if what it refers to is a post of ours."""
    key = next((each.key for each in records if each.message == reply.reference), None)
    if key is None:
        return reply
    # Or a sticker sent in reply to the brief would be a bare mention, which reopens the debate.
    mentions = reply.mentions_bot or bool(reply.text or reply.uploads)
    return replace(reply, replies_to=key.partition("#")[0], mentions_bot=mentions)


def replied_to(debate: Debate, key: str | None) -> RepliedTo | None:
    """Returns the member's turn or answer that was posted under this key, if one was."""
    for attempt in debate.attempts:
        for member in attempt.speakers:
            if key == turn_key(attempt.opened, member):
                return RepliedTo(
                    member=member, name=debate.seat(member).name, attempt=attempt.opened
                )
    for each in debate.exchanges.values():
        if each.asked.member and key == answer_key(each.answered_seq):
            return RepliedTo(member=each.asked.member, name=debate.seat(each.asked.member).name)
    return None


def addressee(debate: Debate, text: str, replies_to: str | None, pick: str | None) -> str | None:
    """Returns the member that should answer a question, or None if none is seated yet."""
    if not debate.seats:
        return None
    named, replied = _named(debate, text), replied_to(debate, replies_to)
    # "Bob, is that right?" under Alice's turn is for Bob. "Is Bob right?" there is for Alice.
    if called := next((member for member, place in named.items() if place == 0), None):
        return called
    if replied:
        return replied.member
    if named:
        return min(named, key=named.__getitem__)
    return pick if pick in debate.present else _best_placed(debate, text)


def _named(debate: Debate, text: str) -> dict[str, int]:
    """Returns where the text first names each member that it names."""
    text, found = text.casefold().replace("’", "'").lstrip("@*_¿ "), {}
    # The longest first, so that "Analyst" is not found in "Risk Analyst".
    for seat in sorted(debate.seats, key=lambda seat: -len(seat.name)):
        name = re.escape(seat.name.casefold().replace("’", "'"))
        # Not \b, since Chinese and Japanese put no space around a name.
        if match := re.search(rf"(?<![a-zà-ÿ0-9]){name}(?![a-zà-ÿ0-9])", text):
            found[seat.id] = match.start()
            text = text.replace(match[0], " " * len(match[0]))
    return found


def _subjects(text: str) -> set[str]:
    return telling_words(text, _TELLING) | {word for word in words(text) if word[-1].isdigit()}


def _best_placed(debate: Debate, text: str) -> str:
    """Returns the member that has used most of the question's words, else the last to speak."""
    asked = _subjects(text)
    spoke = [(each.opened, member) for each in debate.rounds for member in each.floor]
    spoke += [(e.answered_seq, e.asked.member or "") for e in debate.exchanges.values()]
    recency = {who: rank for rank, (_, who) in enumerate(sorted(spoke, key=lambda e: e[0]))}

    def fitness(member: str) -> tuple[int, int]:
        said = [each.turns[member].reasoning for each in debate.rounds if member in each.turns]
        used = _subjects(" ".join([debate.seat(member).perspective, *said]))
        return len(asked.intersection(used)), recency.get(member, -1)

    return max(debate.present or [seat.id for seat in debate.seats], key=fitness)
