"""Fetching what is relevant: at the start, and again whenever evidence is admitted."""

import contextlib

from council_core.debate.stage_context import StageContext
from council_core.domain.debate import events as ev
from council_core.domain.debate.paying import who_pays
from council_core.domain.debate.state import Debate
from council_core.domain.debate.summary import Status
from council_core.domain.debate.values import Attachment, PassageKind, PassageRef
from council_core.reasons import Reason
from council_core.text import clip

READING_PATIENCE = 120
"""Seconds that a round waits for its files and links to be read."""


async def recall(ctx: StageContext) -> None:
    debate = await _once_read(ctx)
    engine, opened = ctx.engine, debate.opened
    documents = [a.document for e in debate.admitted for a in e.attachments if a.document]
    if not (documents or opened.remembers):
        await ctx.append(ev.Recalled(passages=()))
        return

    follows = await _followed(ctx) if opened.remembers else None
    said = [clip(piece.text, 400) for piece in reversed(debate.admitted)]
    said += opened.discussion.subject if opened.discussion else []
    found = await engine.knowledge.recall(
        opened.place,
        " ".join([clip(opened.question, 2000), *said]),
        debate=debate.id,
        evidence=documents,
        follows=follows,
        payer=who_pays(debate),
    )
    passages = tuple(
        PassageRef(
            id=passage.id, kind=passage.kind, document=passage.document, debate=passage.debate
        )
        for passage in found.passages
        if opened.remembers or passage.kind is PassageKind.EVIDENCE
    )
    await ctx.append(ev.Recalled(passages=passages, follows=follows, caveat=found.caveat))


async def _followed(ctx: StageContext) -> str | None:
    """Returns the latest decision of this thread, or else the asker's latest in this channel."""
    opened, thread = ctx.debate.opened, ctx.debate.opened.place.thread
    debates = ctx.engine.storage.workspace(opened.place.workspace).debates
    earlier = await debates.in_channel(opened.place, Status.COMPLETE)
    here = [each for each in earlier if thread and each.place.thread == thread]
    own = [each for each in earlier if each.starter.id == opened.starter.id]
    return next((each.id for each in here or own), None)


async def _once_read(ctx: StageContext) -> Debate:
    debate, clock = ctx.debate, ctx.engine.clock
    if not any(piece.unread for piece in debate.admitted):
        return debate
    with ctx.engine.signals.watch(debate.id) as watch, contextlib.suppress(TimeoutError):
        # From now, and not from when it came: the server may have been down since.
        async with clock.timeout(READING_PATIENCE):
            while any(piece.unread for piece in (await ctx.reread()).admitted):
                await watch.changed()

    for piece in (await ctx.reread()).admitted:
        late = tuple(
            Attachment(name=name, problem=Reason.of("NOT_READ.in_time", name=name))
            for name in piece.unread
        )
        if late:
            await ctx.append(ev.EvidenceRead(number=piece.number, attachments=late))
    return await ctx.reread()
