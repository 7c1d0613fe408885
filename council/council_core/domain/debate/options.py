"""The options that a debate decides among. Turns, reviews and ballots name them by id."""

import zlib
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import model_validator

from council_core.record import Record
from council_core.text import gist, id_for

ABSTAIN = "abstain"
"""What a model chooses in place of an option. The log stores it as no choice."""
MAX_OPTIONS = 12


class DebateOption(Record):
    id: str
    label: str

    @property
    def short_id(self) -> str:
        """An id that fits in a button, which 0.1.0's may not."""
        return id_for(self.id)

    @model_validator(mode="before")
    @classmethod
    def _from_a_bare_label(cls, data: Any) -> Any:
        """Reads 0.1.0's logs, whose ballots and reviews name an option by its label."""
        return {"id": data, "label": data} if isinstance(data, str) else data


def labelled(text: str, options: Iterable[DebateOption]) -> DebateOption | None:
    """Returns the option whose label is this text, but for case, spacing and punctuation.

    Nothing looser is safe: "We shouldn't ship on Friday" holds every word of "Ship on Friday".
    """
    return next((option for option in options if gist(option.label) == gist(text)), None)


def option_for(label: str, known: list[DebateOption]) -> DebateOption:
    """Returns the known option with this label, or else a new one, which joins `known`."""
    if (option := labelled(label, known)) is None:
        # A count alone would repeat: some options are never stored, and a framing counts afresh.
        checksum = zlib.crc32(label.encode(errors="replace"))
        option = DebateOption(id=f"option-{len(known) + 1}-{checksum:08x}", label=label)
        known.append(option)
    return option


def most_held(positions: Mapping[str, str]) -> tuple[list[str], int]:
    """Returns the options with the most heads, and how many that is."""
    heads = Counter(positions.values())
    most = max(heads.values(), default=0)
    return [option for option, count in heads.items() if count == most], most
