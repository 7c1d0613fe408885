"""The command table and the JSON actions, as routes."""

from fastapi import APIRouter, Request, Response

from council_adapters.web.access import Authorized
from council_adapters.web.bodies import openapi_body, read_json, read_options
from council_adapters.web.responses import ACTIONS_PATH, AsciiJSONResponse, status_of
from council_core.commands import COMMANDS
from council_core.commands.actions import ACTIONS, perform
from council_core.commands.options import Option
from council_core.commands.table import Command, find_command
from council_core.presentation.wire.answers import ActionAnswer, View

router = APIRouter()

_ACTION = Option("What to do", choices=tuple(ACTIONS), name="action", required=True)


@router.post(
    ACTIONS_PATH,
    tags=["Actions"],
    response_model=ActionAnswer,
    responses={"4XX": {"model": ActionAnswer, "description": "The action failed."}},
    openapi_extra=openapi_body([_ACTION]),
)
async def perform_an_action(request: Request, access: Authorized) -> Response:
    """Takes what `council action` takes, and answers `{result, metadata}`, HTML-escaped."""
    answer = await perform(access.whole_workspace(), await read_json(request))
    code = answer["metadata"].get("error")
    return AsciiJSONResponse(answer, status_of(code) if code else 200)


def _add_route(command: Command) -> None:
    """Gives a command a route of its own, so that the reference shows each command's options."""

    async def run(request: Request, access: Authorized) -> View:
        return View.model_validate(await access.run(command.name, await read_options(request)))

    router.post(
        f"/api/commands/{command.name}",
        tags=["Commands"],
        summary=command.summary,
        operation_id=f"command_{command.name}",
        openapi_extra=openapi_body(command.options),
    )(run)


for each in COMMANDS.values():
    _add_route(each)


@router.post("/api/commands/{name}", include_in_schema=False)
async def run_as_typed(name: str, request: Request, access: Authorized) -> View:
    """Runs a command whose name is in another case. A misspelt one gets a suggestion."""
    command = find_command(name)
    return View.model_validate(await access.run(command.name, await read_options(request)))
