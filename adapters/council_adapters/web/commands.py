"""The command table and the JSON actions, as routes."""

from fastapi import APIRouter, Request, Response

from council_adapters.web.access import Admitted
from council_adapters.web.bodies import described, read_json, read_options
from council_adapters.web.replies import ACTIONS_PATH, JsonReply, status_of
from council_core.commands import COMMANDS
from council_core.commands.actions import ACTIONS, perform
from council_core.commands.options import Option
from council_core.commands.table import Command, find_command
from council_core.presentation.wire.answers import ActionAnswer, View

router = APIRouter()

_ACTION = Option("What to do", choices=tuple(ACTIONS), name="action", required=True)


@router.post(
    ACTIONS_PATH, tags=["Actions"], response_model=ActionAnswer, openapi_extra=described([_ACTION])
)
async def perform_an_action(request: Request, visit: Admitted) -> Response:
    """Takes what `council action` takes, and answers `{result, metadata}`, HTML-escaped."""
    answer = await perform(visit.whole_workspace(), await read_json(request))
    code = answer["metadata"].get("error")
    return JsonReply(answer, status_of(code) if code else 200)


def _add_route(command: Command) -> None:
    """A route of its own, so that the reference shows each command's options."""

    async def run(request: Request, visit: Admitted) -> View:
        return View.model_validate(await visit.run(command.name, await read_options(request)))

    router.post(
        f"/api/commands/{command.name}",
        tags=["Commands"],
        summary=command.summary,
        operation_id=f"command_{command.name}",
        openapi_extra=described(command.options),
    )(run)


for each in COMMANDS.values():
    _add_route(each)


@router.post("/api/commands/{name}", include_in_schema=False)
async def run_as_typed(name: str, request: Request, visit: Admitted) -> View:
    """A name in another case, or a misspelt one, which gets a suggestion."""
    command = find_command(name)
    return View.model_validate(await visit.run(command.name, await read_options(request)))
