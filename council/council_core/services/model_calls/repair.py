"""Sending an unusable answer back to its model, within the window that the request fitted."""

import json
from dataclasses import replace

from council_core.ports.models import Message, ModelRequest
from council_core.services.model_calls.charges import likely_tokens, prompt_tokens

LONGEST_ECHO = 4000
MARGIN = 1.5
"""Tokens are estimated, and figures or other scripts take this many times more than English."""

CUT_OFF = "It was cut off before its end. Make it much shorter."
_COMPLAINT = (
    "Your last answer could not be used. {problem} "
    "Send the whole answer again, as one JSON object and nothing else."
)


def repair_request(request: ModelRequest, answer: str, problem: str, window: int) -> ModelRequest:
    """Returns the request with the faulty answer, and what to mend in it, at its end.

    Where the window has no room for that, the answer is left out, and the complaint takes its
    room from the answer to come. The request is then no larger than it was.
    """
    echo = Message("assistant", answer[:LONGEST_ECHO] or "{}")
    complaint = Message("user", _COMPLAINT.format(problem=problem))
    whole = replace(request, messages=(*request.messages, echo, complaint))
    read = prompt_tokens(whole) + likely_tokens(json.dumps(request.schema))
    if MARGIN * read + request.max_tokens <= window:
        return whole
    room = request.max_tokens - round(MARGIN * likely_tokens(complaint.text))
    if room < request.max_tokens / 2:
        return request
    return replace(request, messages=(*request.messages, complaint), max_tokens=room)
