"""A command is a function. Its docstring is its summary, and its parameters are its options."""

import inspect
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any, TypeVar, get_args

from council_core.commands.context import Context
from council_core.commands.lookup import AUTO
from council_core.commands.options import Option
from council_core.domain.people import Surface
from council_core.errors import CouncilError
from council_core.language import speaking
from council_core.presentation.messages import translate
from council_core.presentation.views.view import View
from council_core.reasons import Reason
from council_core.text import clip

COMMAND, COMMAND_TITLE, EXAMPLE = "command", "FORM_TITLE.command", "example"
"""The contexts in which a command's summary, its title and its example are translated."""

Handler = Callable[..., Awaitable[View]]
H = TypeVar("H", bound=Handler)


@dataclass(frozen=True)
class Command:
    name: str
    summary: str
    options: tuple[Option, ...]
    handler: Handler
    example: Mapping[str, str] | None
    """Options for help to show. None for a command that only buttons give."""
    private: bool
    """Its reply concerns only the caller."""
    on_discord: bool = True
    """False saves one of Discord's 25 subcommands, for a command that has a button there."""
    form_title: str = ""
    """For a command whose name alone would mislead."""

    @property
    def listed(self) -> bool:
        """Whether people type it, as opposed to pressing a button."""
        return self.example is not None

    def is_typed_on(self, surface: Surface) -> bool:
        return self.listed and (self.on_discord or surface is not Surface.DISCORD)

    @property
    def offered(self) -> tuple[Option, ...]:
        """The options that are not hidden."""
        return tuple(option for option in self.options if not option.hidden)

    @property
    def title(self) -> str:
        """Its name as a form shows it, in English."""
        return self.form_title or self.name.replace("_", " ").capitalize()

    @property
    def example_prose(self) -> dict[str, str]:
        """The options of its example that are in someone's own words, and not ids or choices."""
        given = (self.example or {}).items()
        return {k: v for k, v in given if " " in v or k in {"perspective", "search"}}

    def translated_title(self) -> str:
        return translate(COMMAND_TITLE, self.title)

    def translated_summary(self) -> str:
        return translate(COMMAND, self.summary)

    def translated_example(self) -> dict[str, str]:
        prose = {name: translate(EXAMPLE, value) for name, value in self.example_prose.items()}
        return {**(self.example or {}), **prose}

    def option(self, name: str) -> Option:
        return next(option for option in self.options if option.name == name)

    def lacks(self, given: Mapping[str, Any]) -> bool:
        """Whether a required option is left out, so that a form should ask for it."""
        return any(option.required and option.name not in given for option in self.options)

    async def run(
        self, ctx: Context, given: Mapping[str, Any], known_as: Mapping[str, str] | None = None
    ) -> View:
        """Reads the options and runs the handler. It is the one way in, for every surface.

        `known_as` has the names that this caller uses for options, for errors to use too. The
        answer is in the caller's language, unless others will read it too.

        Raises:
            CouncilError: The caller may not, or gave something wrong.
        """
        await ctx.permissions.admit()
        if unknown := given.keys() - {option.name for option in self.options}:
            known = ", ".join(option.name for option in self.offered) or Reason.of("OPTION.none")
            raise CouncilError(
                "UNKNOWN_OPTION", command=self.name, option=clip(min(unknown), 40), known=known
            )
        own = await ctx.languages.own()
        try:
            with speaking(own):
                values = await self._read(ctx, given, known_as or {})
        except CouncilError:
            # An unknown council is reported before any fault in the other options.
            named = given.get("council")
            if isinstance(named, str) and named.strip().lower() not in {"", AUTO}:
                await ctx.find.council(self.option("council").read(named))
            raise
        with speaking(own if self.private else await ctx.languages.public()):
            view = await self.handler(ctx, **values)
        return replace(view, private=True) if self.private else view

    async def _read(
        self, ctx: Context, given: Mapping[str, Any], known_as: Mapping[str, str]
    ) -> dict[str, Any]:
        values = {}
        for option in self.options:
            named = replace(option, name=known_as.get(option.name, option.name))
            if (value := named.read(given.get(option.name))) is not None:
                values[option.name] = await option.resolve(ctx, value) if option.resolve else value
        return values


COMMANDS: dict[str, Command] = {}


def command(
    name: str,
    *,
    example: Mapping[str, str] | None = None,
    private: bool = False,
    on_discord: bool = True,
    form_title: str = "",
) -> Callable[[H], H]:
    """Puts a handler in the table. One with no `example` is left out of help and menus."""

    def register(handler: H) -> H:
        _, *parameters = inspect.signature(handler).parameters.values()
        options = tuple(
            replace(
                get_args(each.annotation)[1], name=each.name, required=each.default is each.empty
            )
            for each in parameters
        )
        summary = (handler.__doc__ or name).splitlines()[0]
        COMMANDS[name] = Command(
            name, summary, options, handler, example, private, on_discord, form_title
        )
        return handler

    return register


def find_command(name: str, elsewhere: Sequence[str] = (), listing: str = "help") -> Command:
    """Returns the listed command of this name, or raises an error that suggests one.

    `elsewhere` are a surface's own commands, which a slip may also have meant, and `listing` is
    the command that lists them all.
    """
    names = [each.name for each in COMMANDS.values() if each.listed]
    if name.lower() in names:
        return COMMANDS[name.lower()]
    # The usual cutoff takes "Should", which opens most questions, for a slip of `show`.
    close = get_close_matches(name.lower(), [*names, *elsewhere], n=1, cutoff=0.7)
    if close:
        raise CouncilError("UNKNOWN_COMMAND.close", name=clip(name, 40), close=close[0])
    raise CouncilError("UNKNOWN_COMMAND", name=clip(name, 40), listing=listing)
