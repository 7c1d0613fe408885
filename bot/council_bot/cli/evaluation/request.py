"""What `council eval` was asked to do."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Request:
    file: Path
    out: Path | None = None
    fit: bool = False
    decide: bool = False
    council: str | None = None
    rounds: int | None = None
    limit: int | None = None
    budget: float | None = None
    parallel: int | None = None
    compare_checks: bool = False
    cases: str | None = None
    judge: str | None = None
    judge_api_base: str | None = None

    @property
    def folder(self) -> Path:
        return self.out or Path(f"{self.file.stem}-eval")

    def first_given(self, *options: str) -> str | None:
        """Returns the first of these options that was given, as it is typed."""
        given = (name for name in options if getattr(self, name) != getattr(Request, name))
        return next((name.replace("_", "-") for name in given), None)
