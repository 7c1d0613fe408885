"""Adding to, and erasing from, what a council can draw on."""

from typing import Annotated

from council_core.commands.context import Context
from council_core.commands.handlers import suggestions
from council_core.commands.handlers.shared_options import AFile
from council_core.commands.options import Kind, Option
from council_core.commands.table import command
from council_core.conversation.intake import MAX_TEXT, links_in
from council_core.errors import CouncilError
from council_core.ports.documents import Reading, Section
from council_core.presentation.messages import explain
from council_core.presentation.views.view import View, lines
from council_core.reasons import Reason
from council_core.services.policy import Who
from council_core.text import bold, clip, counted, escape, inline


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
        reading = await reader.read(file.name, data)
        if text and reading.image is None:
            sections = [Section("note", text), *reading.sections]
            reading = Reading(reading.title, sections, warning=reading.warning)
    elif text and links_in(text) == [text]:
        reading = await reader.fetch(text)
    elif text:
        reading = Reading(f"Note: {clip(text, 50)}", [Section("", text)])
    else:
        raise CouncilError("MISSING_TEXT", "Give `learn` a `file`, or some `text` or a link.")
    document = await ctx.documents.learn(reading, data, ctx.progress)
    warning = explain(reading.warning)
    where = "in this private channel only" if document.private_to else "here"
    return View(
        lines(
            f"Learned {bold(document.title)} ({counted(document.passages, 'passage')}). "
            f"Debates {where} can draw on it.",
            warning and f"⚠ {escape(warning)}",
        ),
        footer=f"To erase it: forget {document.id}",
    )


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
        raise CouncilError("INVALID_DOCUMENT", "Give a `document` or a `debate`, one at a time.")
    if document and not await ctx.stores.debates.get(document.lower(), ctx.place):
        return await _forget_document(ctx, document)
    if not (debate or document):
        known = await ctx.documents.matching(limit=5)
        latest = "".join(f" {each.id} ({clip(each.title, 50)});" for each in known).rstrip(";")
        message = "Say what to erase: a `document`, or a `debate` by its id from `history`."
        raise CouncilError("MISSING_DOCUMENT", message + (latest and f" The latest:{latest}."))
    summary = await ctx.find.summary(debate or document)
    ctx.permissions.require_owner(summary.starter.id, Reason.of("FORBIDDEN.erase_debate"))
    await ctx.debates.erase(summary.id)
    stay = " Its messages in chat stay until someone deletes them." * summary.place.surface.is_chat
    return View(f"Erased the debate on “{inline(summary.question, 120)}”.{stay}")


async def _forget_document(ctx: Context, named: str) -> View:
    found = await ctx.documents.matching(named)
    # There is no undoing this, so part of a title is not enough.
    exact = [each for each in found if named.casefold() in {each.id, each.title.casefold()}]
    if len(exact) != 1:
        near = "; ".join(f"{each.id} ({clip(each.title, 50)})" for each in (exact or found)[:8])
        hint = f"Give one of these ids: {near}." if near else "`forget` alone lists the latest."
        what = "Several documents are" if exact else "No document is"
        raise CouncilError("DOCUMENT_NOT_FOUND", f'{what} called "{clip(named, 80)}". {hint}')
    [document] = exact
    ctx.permissions.require_owner(document.author.id, Reason.of("FORBIDDEN.erase_document"))
    await ctx.documents.forget(document)
    return View(
        f"Erased {bold(document.title)}. What members said of it in past debates stays, "
        "until you `forget` those too."
    )
