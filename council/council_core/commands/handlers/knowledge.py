"""Adding to, and erasing from, what a council can draw on."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated

from council_core.commands.context import Context
from council_core.commands.handlers import suggestions
from council_core.commands.handlers.shared_options import PAGE, AFile, WhichPage, count_pages
from council_core.commands.options import Kind, Option
from council_core.commands.table import command
from council_core.conversation.intake import MAX_TEXT
from council_core.conversation.links import links_in
from council_core.errors import CouncilError
from council_core.ports.documents import Reading, Section
from council_core.ports.knowledge import Document
from council_core.presentation.messages import message
from council_core.presentation.views.phrasing import clauses
from council_core.presentation.views.view import View
from council_core.presentation.views.workspace import documents_view, learned_view
from council_core.reasons import Reason
from council_core.services.knowledge.ocr import as_text
from council_core.services.policy import Who
from council_core.text import bold, clip, inline

MOST_DOCUMENTS = 10_000


@command("learn", example={"text": "Our runway ends in March 2028."})
async def learn(
    ctx: Context,
    text: Annotated[str | None, Option("A note, or a link", Kind.TEXT, MAX_TEXT, bare=True)] = None,
    file: AFile = None,
) -> View:
    """Add a document, link or note for future debates to draw on."""
    if (await ctx.stores.policy()).witnesses is not Who.EVERYONE:
        ctx.permissions.require_admin(Reason.of("FORBIDDEN.learn"))
    reader, data = ctx.documents.reader, None
    if file:
        data = await file.read()
        reading = await as_text(reader, await reader.read(file.name, data))
        if text and reading.sections:
            reading = replace(reading, sections=[Section("note", text), *reading.sections])
    elif text and links_in(text) == [text]:
        reading = await as_text(reader, await reader.fetch(text))
    elif text:
        reading = Reading(message("NOTE_TITLE", start=clip(text, 50)), [Section("", text)])
    else:
        raise CouncilError("MISSING_TEXT.learn")
    document = await ctx.documents.learn(reading, data, ctx.progress)
    return learned_view(document, reading.warning)


@command("documents", example={"search": "roadmap"}, private=True)
async def documents(
    ctx: Context,
    search: Annotated[str, Option("Words from a title")] = "",
    page: WhichPage = 1,
) -> View:
    """List what the council has been taught."""
    if not (found := await ctx.documents.matching(search, MOST_DOCUMENTS)):
        none = message("DOCUMENTS.no_match", search=inline(search))
        return View(none if search else message("DOCUMENTS.none"))
    shown = found[(page - 1) * PAGE :][:PAGE]
    return documents_view(shown, search, page, count_pages(len(found), page))


@command("forget", example={"document": "roadmap.pdf"}, private=True)
async def forget(
    ctx: Context,
    document: Annotated[
        str | None,
        Option("A document's title or id", limit=300, suggest=suggestions.documents, bare=True),
    ] = None,
    debate: Annotated[str | None, Option("A debate's id", suggest=suggestions.debates)] = None,
) -> View:
    """Erase a document or a debate, everywhere that Council keeps it."""
    if document and debate:
        raise CouncilError("INVALID_DOCUMENT")
    if document and not await ctx.stores.debates.get(document.lower(), ctx.place):
        return await _forget_document(ctx, document)
    if not (debate or document):
        if latest := await ctx.documents.matching(limit=5):
            raise CouncilError("MISSING_DOCUMENT.latest", documents=_with_ids(latest))
        raise CouncilError("MISSING_DOCUMENT")
    summary = await ctx.find.summary(debate or document, or_vote=True)
    ctx.permissions.require_owner(summary.starter.id, Reason.of("FORBIDDEN.erase_debate"))
    await ctx.debates.forget(summary.id)
    key = "REPLY.erased_chat_debate" if summary.place.surface.is_chat else "REPLY.erased_debate"
    return View(message(key, question=inline(summary.question, 120)))


async def _forget_document(ctx: Context, named: str) -> View:
    found = await ctx.documents.matching(named)
    # There is no undoing this, so part of a title is not enough.
    exact = [each for each in found if named.casefold() in {each.id, each.title.casefold()}]
    if len(exact) != 1:
        if not found:
            raise CouncilError("DOCUMENT_NOT_FOUND", name=clip(named, 80))
        key = "DOCUMENT_NOT_FOUND.several" if exact else "DOCUMENT_NOT_FOUND.near"
        raise CouncilError(key, name=clip(named, 80), documents=_with_ids((exact or found)[:8]))
    [document] = exact
    ctx.permissions.require_owner(document.author.id, Reason.of("FORBIDDEN.erase_document"))
    await ctx.documents.forget(document)
    return View(message("REPLY.erased_document", title=bold(document.title)))


def _with_ids(documents: Iterable[Document]) -> str:
    return clauses(f"{each.id} ({clip(each.title, 50)})" for each in documents)
