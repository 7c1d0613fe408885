"""One case from end to end: every contender replies, and the judge marks them in both orders."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from council_adapters.evaluation.decisions.judge import Judgement, judge
from council_adapters.evaluation.decisions.material import Material
from council_adapters.evaluation.decisions.replies import (
    Contender,
    Model,
    Reply,
    council_reply,
    single_reply,
)
from council_adapters.evaluation.live.debater import Debater, digest
from council_adapters.evaluation.report_files import write_files
from council_core.record import Record

T = TypeVar("T")


class Outcome(Record):
    replies: dict[Contender, Reply]
    judgements: tuple[Judgement, ...]
    """Two for each rival of the brief: one in each order."""


@dataclass(frozen=True)
class Contest:
    debater: Debater
    single: Model
    judge: Model
    compare_checks: bool
    folder: Path

    @property
    def rivals(self) -> list[Contender]:
        return [Contender.SINGLE, *([Contender.UNCHECKED] if self.compare_checks else [])]

    async def stored(self, material: Material) -> Outcome | None:
        return await self.debater.stored(self._key(material, self.rivals), Outcome)

    async def examine(self, material: Material) -> Outcome:
        key = self._key(material, self.rivals)
        return await self.debater.once(key, Outcome, partial(self._outcome, material))

    async def _outcome(self, material: Material) -> Outcome:
        contenders = [Contender.BRIEF, *self.rivals]
        given = await _each([self._reply(material, each) for each in contenders])
        replies = dict(zip(contenders, given, strict=True))
        orders = [
            order for r in self.rivals for order in ([Contender.BRIEF, r], [r, Contender.BRIEF])
        ]
        judging = [
            self.debater.once(
                f"judgement:{self._key(material, order)}",
                Judgement,
                partial(judge, self.judge, material, {each: replies[each] for each in order}),
            )
            for order in orders
        ]
        return Outcome(replies=replies, judgements=tuple(await _each(judging)))

    async def _reply(self, material: Material, contender: Contender) -> Reply:
        """Returns a contender's reply, and saves it at once, for reading while the run goes on."""
        make: Callable[[], Awaitable[Reply]] = partial(single_reply, self.single, material)
        if contender is not Contender.SINGLE:
            may_check = contender is Contender.BRIEF
            make = partial(council_reply, self.debater, material, may_check=may_check)
        reply = await self.debater.once(f"{contender}:{material.key}", Reply, make)
        texts = {f"{contender}.md": reply.text}
        if reply.thread:
            texts[f"{contender.replace('brief', 'thread')}.md"] = reply.thread
        write_files(texts, self.folder / "cases" / material.case.id)
        return reply

    def _key(self, material: Material, contenders: Sequence[Contender]) -> str:
        return digest(repr([material.key, material.case.checklist, self.judge.name, *contenders]))


async def _each(work: Sequence[Awaitable[T]]) -> list[T]:
    """Returns every result. After a failure the rest still finish, since they are paid for."""
    results: list[T] = []
    for result in await asyncio.gather(*work, return_exceptions=True):
        if isinstance(result, BaseException):
            raise result
        results.append(result)
    return results
