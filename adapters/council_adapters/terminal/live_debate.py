"""Shows a debate to its end, sorts what is typed, and takes what is piped as evidence."""

import asyncio
from contextlib import AsyncExitStack, aclosing, suppress
from dataclasses import replace

from council_adapters.terminal.drawing import Screen
from council_adapters.terminal.interrupts import on_interrupt
from council_adapters.terminal.markdown import literal
from council_adapters.terminal.output import report, say_json
from council_adapters.terminal.prompt import Prompt
from council_adapters.terminal.stdin import Lines
from council_adapters.terminal.transcript import Transcript
from council_core.background import Background
from council_core.commands import COMMANDS
from council_core.commands.context import Context
from council_core.conversation.sorting.typed import TypedReply
from council_core.domain.debate import user_actions
from council_core.domain.debate.replies import ReplyKind
from council_core.domain.debate.state import Debate
from council_core.domain.debate.summary import Status
from council_core.errors import CouncilError
from council_core.language import speaking
from council_core.presentation.messages import explain, message
from council_core.presentation.views.view import RED
from council_core.presentation.wire.stream import follow

ASIDE = "//"
OVERRULE = "!"
INTERRUPTED = 130


class LiveDebate:
    def __init__(self, ctx: Context, debate_id: str, *, as_json: bool = False) -> None:
        self._ctx = ctx
        self._id = debate_id
        self._as_json = as_json
        self._screen = Screen()
        self._prompt: Prompt | None = None
        self._tasks = Background()
        self._taking = asyncio.Lock()
        self._passed_over: str | None = None
        """The last typed line, if it was not taken as evidence."""
        self._interrupted = self._refused = self._full = False

    async def run(self, piped: Lines | None, already: Debate | None = None) -> int:
        """Start the debate, and return the exit status once it has ended.

        `already` is the part of a reopened debate that is not shown again.
        """
        async with AsyncExitStack() as stack:
            stack.enter_context(on_interrupt(self._interrupt))
            # Left running, it would be taken up and paid for by the next `council serve`.
            stack.push_async_callback(self._stop)
            source: Lines | Prompt | None = piped
            if self._ctx.caller.paced:
                source = self._prompt = Prompt(self._screen, self._interrupt)
                await stack.enter_async_context(self._prompt.shown())
            stack.push_async_callback(self._stop_listening)
            if source:
                # What is waiting goes in first, since a quick debate could end before it was read.
                while source.ready and not (self._full or self._interrupted):
                    await self._take(await source.read())
                self._tasks.spawn(self._listen(source))
            await self._ctx.debates.start(self._id)
            self._tasks.spawn(self._ctx.debates.wake_when_due(self._id))
            await (self._print_events() if self._as_json else self._print_thread(already))
        return await self._exit_status()

    async def _print_events(self) -> None:
        async with aclosing(follow(self._ctx.debates, self._id, fresh=True)) as events:
            async for event in events:
                say_json(event.to_json())

    async def _print_thread(self, already: Debate | None) -> None:
        debates, prompt = self._ctx.debates, self._prompt
        transcript = Transcript(self._screen, already)

        def show(debate: Debate) -> None:
            with speaking(debate.language):
                if news := list(transcript.news(debate)):
                    (prompt.print if prompt else self._screen.show)(news)
                if prompt and debate.running:
                    prompt.set_status(transcript.status_lines(debate, debates.drafts(debate)))

        async with aclosing(debates.follow(self._id, drafts=prompt is not None)) as states:
            async for debate in states:
                show(debate)
        if debate.unanswered and not self._interrupted:
            await self._ctx.answers.drain()
            show(await debates.load(self._id))

    async def _listen(self, source: Lines | Prompt) -> None:
        while not (source.ended or self._full):
            await self._take(await source.read())

    async def _take(self, lines: list[str]) -> None:
        async with self._taking:
            for line in lines:
                try:
                    await self._handle_line(line.strip())
                except CouncilError as error:
                    self._refuse(error)
                    if error.code == "TOO_MUCH_EVIDENCE":
                        self._full = True
                        return

    async def _handle_line(self, line: str) -> None:
        ctx, person = self._ctx, self._ctx.caller.person
        if line.startswith(ASIDE):
            if self._prompt:
                self._prompt.print([literal("\n" + message("TERMINAL.aside", line=line), "dim")])
        elif line:
            overruled = self._passed_over if line == OVERRULE else None
            text, self._passed_over = COMMANDS["evidence"].option("text").read(line), None
            summary = await ctx.find.summary(self._id)
            if self._prompt and not overruled:
                typed = await ctx.reply(summary, text, reopens=False)
                self._tasks.spawn(self._show_sorting(typed, self._prompt))
            else:
                await ctx.participant.give_evidence(summary, overruled or text, reopen=False)
        else:
            await replace(ctx, starts_debates=False).debates.amend(
                self._id,
                lambda now: user_actions.resume(now, person) if _waits_for_enter(now) else [],
            )

    async def _show_sorting(self, typed: TypedReply, prompt: Prompt) -> None:
        try:
            kind = await typed.kind()
        except CouncilError as error:
            self._refuse(error)
            return
        if kind is not ReplyKind.EVIDENCE:
            self._passed_over = typed.text
        if kind is ReplyKind.CHATTER:
            notice = message("NOTICE.not_evidence", key=OVERRULE)
            prompt.print([literal(f"\n{typed.text} ({notice})", "dim")])

    def _refuse(self, error: CouncilError) -> None:
        if self._prompt:
            self._prompt.print([literal(f"\n{error.code}: {explain(error)}", RED)])
        else:
            self._refused = True
            report(error, as_json=self._as_json)

    async def _stop_listening(self) -> None:
        """Stops reading input, once the lines that have been read are stored."""
        async with self._taking:
            await self._tasks.cancel()

    def _interrupt(self) -> None:
        self._interrupted = True
        self._tasks.spawn(self._stop())

    async def _stop(self) -> None:
        with suppress(CouncilError):  # It has been erased, or storage is gone.
            await self._ctx.debates.stop(self._id, self._ctx.caller.person)

    async def _exit_status(self) -> int:
        debate = await self._ctx.debates.load(self._id)
        if debate.status is Status.COMPLETE:
            return int(self._refused)
        report(CouncilError(f"DEBATE_{debate.status.name}.terminal", ending=debate.ending))
        return INTERRUPTED if self._interrupted else 1


def _waits_for_enter(debate: Debate) -> bool:
    return debate.awaits_answers or user_actions.is_held(debate) or user_actions.is_paused(debate)
