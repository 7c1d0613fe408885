"""Moving a folded debate on by its new entries, where folding it again would read them all."""

from collections.abc import Sequence
from dataclasses import is_dataclass
from functools import cache
from typing import Any

from council_core.domain.debate.events import Entry
from council_core.domain.debate.fold import apply, fold
from council_core.domain.debate.state import Debate


def folded(debate_id: str, entries: list[Entry], earlier: Debate | None) -> Debate:
    """Returns what `fold` would, starting from `earlier` if the log still begins as it did then."""
    if earlier is None or entries[: earlier.seq] != earlier.entries:
        return fold(debate_id, entries)
    return advanced(earlier, entries[earlier.seq :])


def advanced(debate: Debate, entries: Sequence[Entry]) -> Debate:
    """Returns the state after these further entries, and leaves the given one as it is."""
    if entries:
        debate = _copy(debate, {id(debate.entries): [*debate.entries]})
    for entry in entries:
        apply(debate, entry)
    return debate


def _copy(value: Any, copies: dict[int, Any]) -> Any:
    """Returns a deep copy that shares whatever is frozen. `deepcopy` is slower than folding."""
    if id(value) in copies:
        return copies[id(value)]
    copy: Any
    parts: Any
    if isinstance(value, list | dict | set):
        copy = parts = value.copy()
    else:
        copy = object.__new__(type(value))
        parts = copy.__dict__ = vars(value).copy()
    copies[id(value)] = copy
    if not isinstance(parts, set):
        for key, part in parts.items() if isinstance(parts, dict) else enumerate(parts):
            if _is_mutable(part.__class__):
                parts[key] = _copy(part, copies)
    return copy


@cache
def _is_mutable(kind: Any) -> bool:
    if is_dataclass(kind):
        return kind.__hash__ is None
    return issubclass(kind, list | dict | set)
