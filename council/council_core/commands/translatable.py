"""The texts that are written in the command table and the role library, for translators."""

from collections.abc import Iterator

from council_core.commands import COMMANDS
from council_core.commands.options import OPTION, Kind
from council_core.commands.table import COMMAND, COMMAND_TITLE, EXAMPLE, Command
from council_core.presentation.messages.library import library_texts


def texts() -> Iterator[tuple[str, str]]:
    """Yields the context and the English of each text that is not in a TOML file, once."""
    of_commands = (pair for command in COMMANDS.values() for pair in _texts_of(command))
    yield from dict.fromkeys([*of_commands, *library_texts()])


def notes_on(context: str, text: str) -> list[str]:
    """Returns what a form's title stands for, which one word does not say."""
    if context == COMMAND_TITLE:
        return [each.summary for each in COMMANDS.values() if each.title == text]
    return []


def _texts_of(command: Command) -> Iterator[tuple[str, str]]:
    yield COMMAND, command.summary
    yield from ((OPTION, option.help) for option in command.options)
    yield from ((EXAMPLE, value) for value in command.example_prose.values())
    if any(option.required or option.kind is Kind.FILE for option in command.options):
        yield COMMAND_TITLE, command.title
