"""Finds the language that a browser asks for."""

import re

from starlette.requests import HTTPConnection

from council_core.language import supported

_RANGE = re.compile(r"\s*([\w-]+)\s*(?:;\s*q=([01](?:\.\d*)?)\s*)?", re.IGNORECASE | re.ASCII)


def preferred(connection: HTTPConnection) -> str | None:
    """Returns the most wanted language in `Accept-Language` that has a catalogue, if any has."""
    ranges = map(_RANGE.fullmatch, connection.headers.get("accept-language", "").split(","))
    weighed = [(float(each[2] or 1), supported(each[1])) for each in ranges if each]
    usable = [(weight, code) for weight, code in weighed if weight and code]
    return max(usable, key=lambda each: each[0])[1] if usable else None
