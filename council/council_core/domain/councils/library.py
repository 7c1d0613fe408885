"""The built-in roles and presets, and how people's words find them. The text is in data/."""

import re
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from itertools import chain
from types import MappingProxyType
from typing import Any

from council_core.domain.councils.roles import BaseRole, Preset, Role

_SCEPTICS = {BaseRole.CRITIC, BaseRole.PESSIMIST, BaseRole.DEVIL_ADVOCATE}
_GENERAL_COUNCIL = ("analyst", "optimist", "critic", "second_order_thinking")
_FACTUAL_COUNCIL = ("fact_checker", "researcher", "reasoner", "analyst")
_SEATS = 4
_MOST_SEATS = 5

_APOSTROPHES = re.compile("['‘’ʼ`´＇]")
_ASKS_A_FACT = re.compile(r"(who|whats?|when|where|which|why|how|is|are|was|were|do|did|does)\b")
_DECIDING_WORDS = {"i", "we", "my", "our", "should", "best", "better", "worth", "ethical", "wise"}


@cache
def roles() -> Mapping[str, Role]:
    """Every built-in role by key, the six base roles first."""
    return MappingProxyType(
        {
            key: Role(key=key, **{name: value for name, value in row.items() if name != "aliases"})
            for key, row in _role_rows().items()
        }
    )


@cache
def presets() -> Mapping[str, Preset]:
    """Every ready-made council by key."""
    return MappingProxyType({key: Preset(key=key, **row) for key, row in _read("presets").items()})


def role_key(spelling: str) -> str:
    """The key that a role of this name is stored under. It is empty only for blank text."""
    words = _words(spelling)
    if not words:
        return "_".join(spelling.split())
    return _keys_by_name().get("".join(words), "_".join(words))


def find_role(spelling: str, custom: Iterable[Role] = ()) -> Role | None:
    """The role with this key, title, alias or thinker. The library wins over `custom`."""
    key = role_key(spelling)
    return roles().get(key) or next(
        (role for role in custom if key in (role_key(role.key), role_key(role.title))), None
    )


def find_preset(spelling: str) -> Preset | None:
    """The preset with this key or title."""
    name = _squeezed(spelling)
    return next(
        (each for each in presets().values() if name in map(_squeezed, (each.key, each.title))),
        None,
    )


def similar_roles(spelling: str, custom: Iterable[Role] = ()) -> list[Role]:
    """Up to three roles that a misspelt or partial name may have meant, closest first."""
    named = {_squeezed(role.title): role for role in custom}
    named |= {name: roles()[key] for name, key in _keys_by_name().items()}
    typed = _squeezed(spelling)
    partial = [name for name in named if len(typed) >= 3 and typed in name]
    close = get_close_matches(typed, named, n=6, cutoff=0.7)
    return _distinct(named[name] for name in partial + close)[:3]


def fit_roles(question: str) -> list[Role]:
    """Four or five roles for a question, by its English keywords, with no model.

    The best matches come first, and their usual colleagues fill the empty seats. There is always
    a sceptic and someone who is not one.
    """
    words = _words(question)
    scores = _scores(words)
    matched = [key for key, _ in scores.most_common()]
    keys = chain(matched, _colleagues(scores, words), _GENERAL_COUNCIL)
    candidates = _distinct(roles()[key] for key in keys)
    council = candidates[: min(max(len(matched), _SEATS), _MOST_SEATS)]
    if len(temperaments := set(map(_is_sceptic, council))) == 1:
        counterweight = next(role for role in candidates if _is_sceptic(role) not in temperaments)
        council = [*council[: _MOST_SEATS - 1], counterweight]
    return council


def _scores(words: list[str]) -> Counter[str]:
    stems = _stems(words)
    scores: Counter[str] = Counter()
    for keyword, keys in _keys_by_keyword().items():
        if keyword in stems:
            scores.update(keys)
    return scores


def _colleagues(scores: Counter[str], words: list[str]) -> Iterable[str]:
    factual = _ASKS_A_FACT.match(" ".join(words)) and _DECIDING_WORDS.isdisjoint(words)
    # A passing word, such as "cost", is too little to bring in a whole preset.
    best, closest = (2, list(_FACTUAL_COUNCIL)) if factual else (1, list(_GENERAL_COUNCIL))
    for preset in presets().values():
        lead, *others = (seat.role for seat in preset.seats)
        if (score := 2 * scores[lead] + sum(scores[key] for key in others)) > best:
            best, closest = score, [lead, *others]
    return closest


def _is_sceptic(role: Role) -> bool:
    return role.base in _SCEPTICS


def _distinct(found: Iterable[Role]) -> list[Role]:
    return list({role.key: role for role in found}.values())


def _words(text: str) -> list[str]:
    """Split text in any script into lower-case words."""
    text = unicodedata.normalize("NFKC", _APOSTROPHES.sub("", text).casefold()).casefold()
    kept = [" "]
    for char in text:
        # `\w` would drop the vowel marks of Hindi and Thai, and make C++ the same as C#.
        continues = kept[-1] != " " and (char in "+#" or unicodedata.category(char)[0] == "M")
        kept.append(char if char.isalnum() or continues else " ")
    return "".join(kept).split()


def _squeezed(text: str) -> str:
    return "".join(_words(text))


def _stems(words: Iterable[str]) -> str:
    """Words without their endings, padded so that `in` finds only whole words and phrases."""
    return f" {' '.join(map(_stem, words))} "


def _stem(word: str) -> str:
    """Make hire, hires, hired and hiring the same, and ship and shipping."""
    stem = re.sub(r"(?<=..)ie[sd]$", "y", word)
    stem = re.sub(r"(?<=..[^s])s$", "", stem)
    stem = re.sub(r"(?<=...)(ing|ed|e)$", "", stem)
    return re.sub(r"(?<=..)([gmnpt])\1$", r"\1", stem)


@cache
def _keys_by_keyword() -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for role in roles().values():
        for keyword in role.keywords:
            index.setdefault(_stems(_words(keyword)), []).append(role.key)
    return index


@cache
def _keys_by_name() -> dict[str, str]:
    return {_squeezed(name): key for key, row in _role_rows().items() for name in _names(key, row)}


def _names(key: str, row: dict[str, Any]) -> Iterator[str]:
    yield from (key, row["title"], *row.get("aliases", ()))
    if thinker := row.get("after"):
        yield from (thinker, thinker.split()[-1])


@cache
def _role_rows() -> dict[str, dict[str, Any]]:
    return _read("general") | _read("specialists") | _read("thinkers")


def _read(name: str) -> dict[str, dict[str, Any]]:
    path = files(__package__) / "data" / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))
