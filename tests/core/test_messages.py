"""Every key that the source uses has one message, which takes the parameters that it is given."""

import ast
import re
import tomllib
from collections import Counter
from importlib.resources import files
from string import Formatter

import pytest

from council_core.presentation import messages
from council_core.presentation.messages.english import Plural
from tests.source import trees, uses


def parameters(text):
    if isinstance(text, Plural):
        return {text.by} | parameters(text.one) | parameters(text.other)
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def faults(modules, catalogue):
    for use in (each for each in uses(modules) if not each.worded):
        found = {p: [key for key in catalogue if re.fullmatch(p, key)] for p in use.patterns}
        if missing := [pattern for pattern, keys in found.items() if not keys]:
            yield f"{use.where} has no message for {missing}"
            continue
        if use.params is None:
            continue
        # Where a call picks among keys, one of them may leave out what another shows.
        wanted = set().union(*(closest(keys, catalogue, use.params) for keys in found.values()))
        if use.params != wanted:
            yield f"{use.where} gives {sorted(use.params)}, and its message takes {sorted(wanted)}"


def closest(keys, catalogue, given):
    """An f-string may also match keys that it never makes, so it is held to its best match."""
    return min((parameters(catalogue[key]) for key in keys), key=lambda taken: len(taken ^ given))


def test_every_key_has_a_message_with_the_same_parameters():
    assert len(list(uses(trees()))) > 100
    assert list(faults(trees(), messages.catalogue())) == []


def test_no_key_is_defined_twice():
    sources = (each for each in files(messages).iterdir() if each.name.endswith(".toml"))
    keys = Counter(key for each in sources for key in tomllib.loads(each.read_text("utf-8")))

    assert [key for key, times in keys.items() if times > 1] == []


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ('raise CouncilError("GONE")', "no message"),
        ('Reason.of("LATE")', "gives []"),
        ('message("LATE", days=1, hours=2)', "gives ['days', 'hours']"),
        ('Reason.of("LATE" if x else "GONE", days=1)', "no message"),
        ('Reason.of(f"LATE.{x}", days=1)', "no message"),
        ('def f():\n key = "GONE"\n message(key)', "no message"),
        ('class Sub(CouncilError): ...\nSub("LATE", weeks=1)', "gives ['weeks']"),
        ('class E(CouncilError):\n def __init__(s): super().__init__("GONE")', "no message"),
    ],
)
def test_the_check_finds_each_kind_of_fault(source, fault):
    [found] = faults({"example.py": ast.parse(source)}, {"LATE": "{days} days late."})

    assert fault in found
