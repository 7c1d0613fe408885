"""A check, as programs see it."""

from typing import Self

from pydantic import Field

from council_core.domain import checks
from council_core.domain.figures import Origin
from council_core.presentation.views.checks.wording import finding, workings
from council_core.presentation.wire.base import Explained, Shape, absent_if_empty


class Figure(Shape):
    """A figure of a brief. `source` is the check, evidence or document that has it, if any does."""

    text: str
    origin: Origin
    source: str


class WebPage(Shape):
    title: str
    url: str
    date: str
    text: str


class Check(Shape):
    """A calculation or a look-up. It has either a `result` or an `error`."""

    check_id: str
    kind: checks.CheckKind
    request: str
    result: str | None = absent_if_empty()
    error: Explained | None = absent_if_empty()
    line: str = Field(description="What it found, as one line of Markdown. The wording may change.")
    workings: str = Field(description="Its code or its sources, as Markdown.")
    pages: list[WebPage]
    agent_id: str | None = Field(description="The member that asked for it, if one did.")

    @classmethod
    def of(cls, check: checks.Check) -> Self:
        named = {"check_id": check.label, "agent_id": check.member, "result": check.result}
        worded = {"line": finding(check), "workings": workings(check)}
        return cls.model_validate(dict(check) | named | worded)
