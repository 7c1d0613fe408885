"""Answering one interaction: within three seconds, and with errors for their caller alone."""

import asyncio
import time
from contextlib import suppress

import discord

from council_adapters.discord.error_codes import FILE_REFUSED, FILTERED
from council_adapters.discord.rendering import draw, draw_new, files, split
from council_core.presentation.messages import message
from council_core.presentation.views.view import View

GRACE = 0.7
"""Seconds that a command has to answer outright, before Discord is told that it is thinking."""
PROGRESS_EVERY = 1.5


class Responder:
    def __init__(self, interaction: discord.Interaction, *, private: bool) -> None:
        """`private` is what the answer is expected to be, since deferring has to choose."""
        self._interaction = interaction
        self._private = private
        self._pressed = interaction.type is discord.InteractionType.component
        self._thinking = False
        self._told_at = 0.0

    async def when_done(self, work: asyncio.Future[View | None]) -> None:
        """Gives the work's answer, and defers first if it is slow."""
        await asyncio.wait([work], timeout=GRACE)
        if not work.done():
            await self._interaction.response.defer(
                ephemeral=self._private, thinking=not self._pressed
            )
            self._thinking = not self._pressed
        if view := await work:
            try:
                await self.give(view)
            except discord.HTTPException as error:
                if error.code not in FILTERED | FILE_REFUSED:
                    raise
                blocked = error.code in FILTERED
                key = "NOTICE.discord_answer_blocked" if blocked else "NOTICE.discord_file_refused"
                await self.give(View(message(key), private=True))

    async def progress(self, done: int, total: int) -> None:
        if self._thinking and time.monotonic() - self._told_at > PROGRESS_EVERY:
            self._told_at = time.monotonic()
            with suppress(discord.HTTPException):
                text = message("NOTICE.discord_learning", done=done, total=total)
                await self._interaction.edit_original_response(content=text)

    async def give(self, view: View) -> None:
        interaction, (first, *rest) = self._interaction, split(view)
        replaces = view.replaces and self._pressed
        if not interaction.response.is_done():
            if replaces:
                await interaction.response.edit_message(**draw(first))
            else:
                await interaction.response.send_message(ephemeral=view.private, **draw_new(first))
        elif replaces or (self._thinking and view.private == self._private):
            await interaction.edit_original_response(attachments=files(first), **draw(first))
        else:
            if self._thinking:  # or the answer would take its place, and be seen by whoever sees it
                await interaction.delete_original_response()
                self._thinking = False
            rest.insert(0, first)
        for part in rest:
            await interaction.followup.send(ephemeral=view.private, **draw_new(part))
