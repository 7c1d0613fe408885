"""Sending an answer back to its model, within the window that the first request fitted."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from council_core.ports.models import Message, ModelRequest
from council_core.services.model_calls.charges import prompt_tokens, tokens_in

LONGEST_ECHO = 4000
MARGIN = 1.5
"""Tokens are estimated, and figures or other scripts take this many times more than English."""


@dataclass(frozen=True)
class Correction:
    answer: str
    complaint: str


def corrected(
    request: ModelRequest, corrections: Sequence[Correction], window: int
) -> ModelRequest:
    """Returns the request with each faulty answer, and the complaint about it, at its end.

    Where the window has no room for that, the answers are left out, and the complaints take their
    room from the answer to come. The request is then no larger than it was.
    """
    if not corrections:
        return request
    exchange = []
    for each in corrections:
        echo = each.answer[:LONGEST_ECHO] or "{}"
        exchange += [Message("assistant", echo), Message("user", each.complaint)]
    whole = replace(request, messages=(*request.messages, *exchange))
    read = prompt_tokens(whole) + tokens_in(json.dumps(request.schema))
    if MARGIN * read + request.max_tokens <= window:
        return whole
    complaints = Message("user", " ".join(each.complaint for each in corrections))
    room = request.max_tokens - round(MARGIN * tokens_in(complaints.text))
    if room < request.max_tokens / 2:
        return request
    return replace(request, messages=(*request.messages, complaints), max_tokens=room)
