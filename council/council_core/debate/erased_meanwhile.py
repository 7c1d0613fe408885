"""Finding the words that were erased while a model was being asked, which it may yet quote."""

import asyncio
from collections.abc import Sequence

from council_core.debate.prompting.sources import PromptSources
from council_core.domain.debate.events import WordsErased
from council_core.domain.debate.state import Debate
from council_core.domain.erasure.quotes import Redactor
from council_core.domain.erasure.texts import texts_in
from council_core.services.engine import Engine


async def erased_meanwhile(
    engine: Engine, then: Debate, shown: Sequence[PromptSources]
) -> Redactor:
    """Returns a redactor of what the debate and these sources held then, and no longer do.

    No log keeps erased words, so only whoever read them before can recognise them.
    """
    redactor, entries = Redactor(), await engine.journal.entries(then.id)
    erasures = [each.seq for each in entries[then.seq :] if isinstance(each.event, WordsErased)]
    if not erasures:
        return redactor
    before: list[object] = [then.entries]
    now: list[object] = [entries[: erasures[-1]]]
    for sources in shown:
        again = await PromptSources.gather(engine, sources.debate)
        if sources.debate.id != then.id:  # A vote is shown the debate that it remembers.
            before.append(sources.debate.entries)
            now.append(await engine.journal.entries(sources.debate.id))
        before += [sources.passages, sources.whole, *(each.entries for each in sources.earlier)]
        now += [again.passages, again.whole, *(each.entries for each in again.earlier)]
        # An answer is also shown passages that were found for its question alone.
        ids = [passage.id for passage in sources.passages]
        now.append(await engine.knowledge.passages(then.opened.place.workspace, ids))

    def compare() -> None:
        standing = texts_in(now)
        if gone := texts_in(before) - standing:
            redactor.keep(standing)
            redactor.erase(gone)

    await asyncio.to_thread(compare)
    return redactor
