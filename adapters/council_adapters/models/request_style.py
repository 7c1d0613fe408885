"""How a model is asked, and how that changes when its server refuses."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from http import HTTPStatus

from council_adapters.models.failures import Fault
from council_core.domain.failures import Cause

LIMITS = ("minLength", "maxLength", "minItems", "maxItems", "minimum", "maximum", "pattern")

_ABOUT_SCHEMA = re.compile(r"response_format|json_schema|grammar", re.IGNORECASE)
# The last two are Google's words for a schema that is too much for it.
_ABOUT_LIMITS = re.compile("|".join((*LIMITS, "too many states", "an invalid argument")))
_ABOUT_CACHE = re.compile("prompt_cache|cache_control|cachePoint|prompt caching")


class SchemaStyle(Enum):
    """Ways to ask for structured output, best first."""

    ENFORCED = auto()
    """Limits and all. Small models need them, or they never finish a string."""
    WITHOUT_LIMITS = auto()
    IN_PROMPT = auto()


@dataclass(frozen=True)
class RequestStyle:
    schema: SchemaStyle = SchemaStyle.ENFORCED
    may_stream: bool = True
    marks_cache: bool = True
    swaps_limit_name: bool = False
    """The server wants the other one of `max_tokens` and `max_completion_tokens`."""

    def avoiding(self, fault: Fault) -> "RequestStyle | None":
        """Returns the next way to ask, if this way may have caused the fault."""
        refused = fault.cause is Cause.REFUSED and fault.status != HTTPStatus.FORBIDDEN
        if self.may_stream and "must be verified to stream" in fault.text:
            return replace(self, may_stream=False)
        if refused and self.marks_cache and _ABOUT_CACHE.search(fault.text):
            return replace(self, marks_cache=False)
        if refused and not self.swaps_limit_name and "max_completion_tokens" in fault.text:
            return replace(self, swaps_limit_name=True)
        # Servers word the refusal of a schema too variously to match, and some crash instead.
        crashed = fault.cause is Cause.OUTAGE and _ABOUT_SCHEMA.search(fault.text)
        if self.schema is SchemaStyle.IN_PROMPT or not (refused or crashed):
            return None
        if self.schema is SchemaStyle.ENFORCED and _ABOUT_LIMITS.search(fault.text):
            return replace(self, schema=SchemaStyle.WITHOUT_LIMITS)
        return replace(self, schema=SchemaStyle.IN_PROMPT)
