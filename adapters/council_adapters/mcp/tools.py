"""How each listed command is described to an assistant."""

from mcp.types import Tool, ToolAnnotations

from council_adapters.schemas import object_schema
from council_core.commands.options import Kind, Option
from council_core.commands.table import Command

WAITING = {"deliberate", "evidence"}
"""These answer with the brief, since an assistant has no thread to watch."""

_READING = {"documents", "export", "help", "history", "list", "roles", "show", "usage"}
_DESTROYING = {"config", "delete", "edit", "forget", "remove", "role"}


def offered(command: Command) -> list[Option]:
    """Returns the options that an assistant may give.

    Files are left out, as a path would let whatever steers the assistant read this machine's disk.
    A hidden flag is a confirmation, which the assistant gives in place of a button.
    """
    return [
        option
        for option in command.options
        if option.kind is not Kind.FILE and (option.kind is Kind.FLAG or not option.hidden)
    ]


def tool(command: Command) -> Tool:
    waits = " The call waits for the brief, which can take minutes." * (command.name in WAITING)
    return Tool(
        name=command.name,
        description=command.summary + waits,
        input_schema={**object_schema(offered(command)), "additionalProperties": False},
        annotations=ToolAnnotations(
            read_only_hint=command.name in _READING, destructive_hint=command.name in _DESTROYING
        ),
    )
