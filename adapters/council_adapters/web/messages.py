"""Serves the room's words. Run as a module, it prints their keys and parameters as TypeScript."""

import sys
from string import Formatter

from fastapi import APIRouter, Request, Response

from council_adapters.web.headers import preferred_language
from council_adapters.web.responses import AsciiJSONResponse
from council_core.language import conventions, current, direction, speaking
from council_core.presentation.messages.english import Plural, catalogue
from council_core.presentation.messages.pages import page_keys, page_messages

# A format that is not here is one that the room cannot write.
_TYPES = {
    "": "string | number",
    **dict.fromkeys(("and", "or"), "string[]"),
    **dict.fromkeys((",", "g", ".0%", "dollars"), "number"),
}

router = APIRouter(include_in_schema=False)


@router.get("/messages")
async def read_the_messages(request: Request, language: str = "") -> Response:
    """It needs no token, since the page that asks for one has words too."""
    with speaking(language, preferred_language(request), request.app.state.language):
        body = {
            "language": current(),
            "conventions": str(conventions()).replace("_", "-"),
            "direction": direction(),
            "messages": page_messages(),
        }
    return AsciiJSONResponse(body, headers={"Vary": "Accept-Language"})


def typescript() -> str:
    """Returns the source of `keys.ts`, by which the compiler checks each use of a message."""
    rows = "".join(f'  "{key}": [{_parameters(catalogue()[key])}];\n' for key in page_keys())
    notice = "// Generated from the English messages by `make room`. Do not edit."
    return f"{notice}\n\nexport interface Params {{\n{rows}}}\n"


def _parameters(english: str | Plural) -> str:
    text = english.one + english.other if isinstance(english, Plural) else english
    types = {name: _TYPES[spec or ""] for _, name, spec, _ in Formatter().parse(text) if name}
    if isinstance(english, Plural):
        types[english.by] = "number"
    fields = "; ".join(f"{name}: {kind}" for name, kind in sorted(types.items()))
    return f"{{ {fields} }}" if fields else ""


if __name__ == "__main__":
    sys.stdout.write(typescript())
