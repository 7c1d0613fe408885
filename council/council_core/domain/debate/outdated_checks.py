"""Which computations later evidence may have put out of date. It goes by figures, not meaning."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Self

from council_core.domain.checks import Check
from council_core.domain.debate.evidence import Evidence
from council_core.domain.debate.state import Debate
from council_core.domain.figures import Figure, figures_in

UNITS = frozenset(map(Decimal, (0, 1, 2, 12, 24, 52, 60, 100, 365, 1000)))
"""Code has these whatever its inputs are."""

_SCALED = re.compile(r"\d[\d.,]*(?= ?[^\W\d_])")


@dataclass(frozen=True)
class _Computation:
    number: int
    tables: tuple[str, ...]
    inputs: set[Decimal]
    results: set[Decimal]
    """Only those that are too large or too exact to be in other code by chance."""

    @classmethod
    def of(cls, check: Check) -> Self:
        found = (value for each in figures_in(check.value) for value in each.values)
        results = {each for each in found if each > 1000 or _digits(each) > 2} - UNITS
        return cls(check.number, check.tables, _typed_into(check), results)

    @property
    def has_own_numbers(self) -> bool:
        """Whether a number was typed into it that may be a fact. Without a table, some must be."""
        return bool(self.inputs - UNITS if self.tables else self.inputs)


@dataclass(frozen=True)
class _Numbers:
    """The numbers in a piece of evidence, as code would have them."""

    named: set[Decimal]
    amounts: set[Decimal]
    telling: set[Decimal]


def outdating_evidence(
    debate: Debate, among: Sequence[Evidence] | None = None
) -> dict[int, list[Evidence]]:
    """Returns the evidence that may change each check's inputs, by the check's number."""
    pieces = list(debate.evidence.values()) if among is None else among
    last = max((piece.after_check for piece in pieces), default=0)
    made = [_Computation.of(c) for c in debate.checks.values() if c.value and c.number <= last]
    found: dict[int, list[Evidence]] = {}
    for piece in pieces:
        if earlier := [each for each in made if each.number <= piece.after_check]:
            for each in _outdated(earlier, piece):
                found.setdefault(each.number, []).append(piece)
    return found


def _outdated(earlier: list[_Computation], piece: Evidence) -> Iterator[_Computation]:
    said = _numbers_in(piece.text)
    # "$15, not $10" names the input that it corrects. "It costs $15" may correct any.
    corrects_any = bool(said.amounts) and not any(said.telling & each.inputs for each in earlier)
    files = {each.name for each in piece.attachments if each.document}
    outdated_results: set[Decimal] = set()
    for each in earlier:
        if (
            each.inputs & said.named
            or (corrects_any and (each.has_own_numbers or each.inputs & said.amounts))
            or any(f"{table}/".startswith(f"{file}/") for table in each.tables for file in files)
            or each.inputs & outdated_results
        ):
            outdated_results |= each.results
            yield each


@lru_cache(maxsize=1024)  # A thread is drawn again whenever its debate moves.
def _numbers_in(text: str) -> _Numbers:
    stated = figures_in(text)
    undated = [each for each in stated if not each.is_year]
    return _Numbers(
        named=_as_code_has(stated) - UNITS,
        amounts=_as_code_has(each for each in undated if each.is_amount),
        telling=_as_code_has(each for each in undated if each.is_telling) - UNITS,
    )


def _digits(number: Decimal) -> int:
    return len(number.normalize().as_tuple().digits)


def _as_code_has(stated: Iterable[Figure]) -> set[Decimal]:
    """Returns their values, with the 40 of 40k and the 0.15 of 15%."""
    found: set[Decimal] = set()
    for figure in stated:
        found |= figure.values | {each / 100 for each in figure.values if figure.is_percentage}
        if scaled := _SCALED.search(figure.text):
            found |= figures_in(scaled[0])[0].values
    return found


def _typed_into(check: Check) -> set[Decimal]:
    """Returns the numbers in a check's code, but for indexes and the places to round to."""
    try:
        with warnings.catch_warnings(action="ignore"):  # Such as of "\d" in a model's string.
            pending: list[ast.AST] = [ast.parse(check.request)]
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # The sandbox's parser took it.
        return {value for each in figures_in(check.request) for value in each.values}
    found = set()
    while pending:
        match node := pending.pop():
            case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
                found.add(Decimal(repr(value) if isinstance(value, float) else value))
            case ast.Subscript(value=kept) | ast.Call(func=ast.Name(id="round"), args=[kept, _]):
                pending.append(kept)
            case _:
                pending += ast.iter_child_nodes(node)
    return found
