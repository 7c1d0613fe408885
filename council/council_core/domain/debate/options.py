"""Telling which option an answer means, by plain rules."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from council_core.text import clip, gist, words

ABSTAIN = "abstain"
UNDECIDED = "Undecided"
GO_OR_NOT = ("Go ahead", "Do not go ahead")
MAX_OPTIONS = 12

_NO_ANSWER = {(), ("abstain",), ("undecided",), ("unsure",), ("not", "sure")}
_NEGATIONS = {"no", "not", "don", "never"}
_CLAUSE_END = re.compile(r"[,:;.!]\s|\s[-(](?!\s?\d)|\s?[—–，：]|\Z")
_EITHER_OR = re.compile(
    r"(?:.*[:,] *|(?:should|shall|do) (?:i|we) )?"
    r"([^,:?]{1,60}?),? (?:or|vs\.?|versus) ([^,:?]{1,60})",
    re.IGNORECASE,
)


def match_option(answer: str, options: Iterable[str]) -> str | None:
    """The option that an answer is, or has as its first clause: "Ship, but slowly" is "Ship"."""
    said = {gist(answer[: end.start()]) for end in _CLAUSE_END.finditer(answer)}
    return max((option for option in options if gist(option) in said), key=len, default=None)


def closest_option(answer: str, options: Sequence[str]) -> str | None:
    """For an answer given before the options had names: the one that most shares its words."""
    if option := match_option(answer, options):
        return option
    shared = {option: _likeness(answer, option) for option in options}
    best = max(shared.values(), default=0)
    closest = [option for option in options if shared[option] == best]
    return closest[0] if best and len(closest) == 1 else None


def may_mean_the_same(one: str, other: str) -> bool:
    """For answers that fit no option. A bare yes could be any answer that is not a no."""
    bare = any(words(each)[:1] in {("yes",), ("no",)} for each in (one, other))
    return bool(_likeness(one, other)) or (bare and negated(one) == negated(other))


def _likeness(one: str, other: str) -> int:
    shared = sum(len(word) > 3 for word in set(words(one)) & set(words(other)))
    return shared if negated(one) == negated(other) else 0


def negated(text: str) -> bool:
    return not _NEGATIONS.isdisjoint(words(text))


def distinct(labels: Iterable[str]) -> tuple[str, ...]:
    """The labels that name an option, each once."""
    found: dict[tuple[str, ...], str] = {}
    for label in labels:
        if gist(label) not in _NO_ANSWER:
            found.setdefault(gist(label), label)
    return tuple(found.values())[:MAX_OPTIONS]


def group_answers(
    answers: Mapping[str, str], known: Sequence[str]
) -> tuple[tuple[str, ...], dict[str, str]]:
    """The options, known and new, and which each member holds."""
    options = list(known)
    for answer in sorted(distinct(answers.values()), key=len):
        if match_option(answer, options) is None:
            options.append(answer)
    positions = {m: option for m, a in answers.items() if (option := match_option(a, options))}
    if len(options) > MAX_OPTIONS:
        options = [option for option in options if option in positions.values()]
    return tuple(options) or GO_OR_NOT, positions


def most_held(positions: Mapping[str, str]) -> tuple[list[str], int]:
    """The options with the most heads, and how many that is."""
    heads = Counter(positions.values())
    most = max(heads.values(), default=0)
    return [option for option, count in heads.items() if count == most], most


def options_in(question: str) -> tuple[str, ...]:
    """The two sides of an "A or B?", else whether to go ahead."""
    if len(question) < 300 and (found := _EITHER_OR.fullmatch(question.strip(" ?."))):
        sides = distinct(clip(side[0].upper() + side[1:], 80) for side in found.groups())
        if len(sides) == 2 and words(sides[1]) != ("not",):
            return sides
    return GO_OR_NOT
