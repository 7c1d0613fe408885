"""A line to type on, which stays whole while the debate streams above it."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager

from prompt_toolkit import ANSI, PromptSession
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.output import ColorDepth, create_output
from rich.text import Text

from council_adapters.terminal.drawing import Screen
from council_adapters.terminal.markdown import literal
from council_core.presentation.messages import message

_DEPTHS = {"truecolor": ColorDepth.TRUE_COLOR, "256": ColorDepth.DEPTH_8_BIT}


class Prompt:
    """Gives typed lines as `Lines` gives piped ones, and never ends."""

    ended = False
    ready = False

    def __init__(self, screen: Screen, interrupt: Callable[[], None]) -> None:
        self._screen = screen
        self._typed = asyncio.Queue[str]()
        self._above = ""
        keys = KeyBindings()
        keys.add("enter")(self._send)
        keys.add("c-c")(lambda _: interrupt())
        keys.add("c-d")(lambda _: None)  # The end of input is not a stop.
        output = create_output()
        # Nothing here needs the cursor's position, and some terminals never answer.
        output.enable_cpr = False  # type: ignore[attr-defined]
        self._session = PromptSession[str](
            lambda: ANSI(f"{self._above}> "),
            key_bindings=keys,
            erase_when_done=True,
            reserve_space_for_menu=0,
            color_depth=_DEPTHS.get(screen.color_system or ""),
            output=output,
        )
        self._session.app.min_redraw_interval = 1 / 20

    @asynccontextmanager
    async def shown(self) -> AsyncIterator[None]:
        asking = asyncio.create_task(
            self._session.prompt_async(handle_sigint=False, set_exception_handler=False)
        )
        try:
            yield
        finally:
            unsent = self._session.default_buffer.text
            asking.cancel()
            await asyncio.gather(asking, return_exceptions=True)
            if unsent.strip():
                self._screen.print(literal(message("TERMINAL.not_sent", text=unsent)))

    async def read(self) -> list[str]:
        return [await self._typed.get()]

    def print(self, lines: Sequence[Text]) -> None:
        self._session.app.renderer.erase()
        self._screen.show(lines)
        self._session.app.invalidate()

    def set_status(self, lines: Sequence[Text]) -> None:
        with self._screen.capture() as captured:
            self._screen.show(lines)
        self._above = captured.get()
        self._session.app.invalidate()

    def _send(self, event: KeyPressEvent) -> None:
        self._typed.put_nowait(event.current_buffer.text)
        event.current_buffer.reset()
