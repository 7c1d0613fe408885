"""The base of every value that is stored or sent."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    # Validators are built on first use, which keeps `council --help` quick.
    model_config = ConfigDict(frozen=True, defer_build=True)
