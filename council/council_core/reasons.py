"""Why something happened or was refused, as a code with parameters."""

from typing import Any, Union

from pydantic import model_validator

from council_core.record import Record

VERBATIM = "VERBATIM"
"""The key of words that are not ours to choose, such as a sentence that 0.1.0 stored."""

Parameter = Union[str, int, float, "Reason", None, tuple[Union[str, "Reason"], ...]]


class Reason(Record):
    """A fact that `presentation.messages` puts into words. Logs store it as it is."""

    key: str
    """A code, perhaps with a variant after a dot: `COUNCIL_NOT_FOUND.no_current`."""
    params: dict[str, Parameter] = {}  # noqa: RUF012

    @classmethod
    def of(cls, key: str, /, **params: Any) -> "Reason":
        return cls(key=key, params=params)

    @property
    def code(self) -> str:
        return self.key.partition(".")[0]

    @property
    def texts(self) -> list[str]:
        """Every text among its parameters, and among theirs."""
        values = (
            v
            for each in self.params.values()
            for v in (each if isinstance(each, tuple) else [each])
        )
        return [
            t
            for v in values
            for t in (v.texts if isinstance(v, Reason) else [v])
            if isinstance(t, str)
        ]

    def __hash__(self) -> int:
        return hash((self.key, frozenset(self.params.items())))

    @model_validator(mode="before")
    @classmethod
    def _from_a_sentence(cls, data: Any) -> Any:
        return {"key": VERBATIM, "params": {"text": data}} if isinstance(data, str) else data
