"""What a workspace holds and spends: its councils, documents, usage and settings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from council_core.domain.councils.council import Council
from council_core.domain.councils.roles import Role
from council_core.domain.people import Caller
from council_core.domain.usage import Usage
from council_core.ports.knowledge import Document
from council_core.ports.ledger import Cap, Scope
from council_core.presentation.messages import catalogue, dollars, explain, message
from council_core.presentation.views.councils import council_line
from council_core.presentation.views.phrasing import as_typed, labelled, usage_words
from council_core.presentation.views.view import Button, View, dotted, fields, lines
from council_core.reasons import Reason
from council_core.services.policy import OperatorRules, Policy
from council_core.text import bold, escape, inline

USAGE_DAYS = 30
_USAGE_ROWS = 8


def councils_view(shown: Sequence[Council], current: Council | None, page: int, pages: int) -> View:
    text = lines(*(council_line(each, current == each) for each in shown))
    return _paged(View(text, message("ROSTER.title")), "list", page, pages)


def roles_view(shown: Sequence[Role], page: int, pages: int) -> View:
    text = lines(*(f"- {labelled(bold(each.title), inline(each.brief, 120))}" for each in shown))
    view = View(text, message("ROLE.list_title"), footer=message("ROLE.list_footer"))
    return _paged(view, "roles", page, pages)


def documents_view(shown: Sequence[Document], search: str, page: int, pages: int) -> View:
    def line(document: Document) -> str:
        about = message(
            "DOCUMENTS.about",
            passages=document.passages,
            name=inline(document.author.name, 60),
            day=datetime.fromtimestamp(document.added_at, UTC).date().isoformat(),
        )
        return "- " + dotted(f"**{inline(document.title, 100)}**", about, f"`{document.id}`")

    view = View(
        lines(*map(line, shown)), message("DOCUMENTS.title"), footer=message("DOCUMENTS.footer")
    )
    # A search may not fit in a button, so its pages are asked for by number.
    return _paged(view, None if search else "documents", page, pages)


def _paged(view: View, command: str | None, page: int, pages: int) -> View:
    """Returns the view with its page's number, and buttons that have `command` turn the page."""
    turns = {message("BUTTON.previous_page"): page - 1, message("BUTTON.next_page"): page + 1}
    place = message("PAGES.place", page=page, pages=pages)
    return replace(
        view,
        footer=dotted(place if pages > 1 else None, view.footer),
        buttons=tuple(
            Button(label, command, {"page": str(to)})
            for label, to in turns.items()
            if command and 0 < to <= pages
        ),
        replaces=True,
    )


def confirm_deletion_view(council: Council) -> View:
    confirm = Button(
        message("BUTTON.delete"), "delete", {"council": council.id, "yes": "1"}, "danger"
    )
    text = message("ROSTER.delete", council=bold(council.name), count=len(council.members))
    return View(text, buttons=(confirm,), asks=True)


def learned_view(document: Document, warning: Reason | None) -> View:
    key = "LEARNED.privately" if document.private_to else "LEARNED.here"
    return View(
        lines(
            message(key, title=bold(document.title), passages=document.passages),
            f"⚠ {escape(explain(warning))}" if warning else None,
        ),
        footer=message("LEARNED.footer", document=document.id),
    )


def usage_view(
    caller: Caller,
    totals: Mapping[Scope, Usage],
    caps: Mapping[Scope, Cap],
    breakdowns: Mapping[str, Sequence[tuple[str, Usage]]],
) -> View:
    """Returns today's totals beside their caps, then recent spending by each grouping given."""
    scopes = {"person": Scope.PERSON, "workspace": Scope.WORKSPACE}
    scopes |= {"installation": Scope.INSTALLATION} if caller.operator else {}
    today = (
        message(f"SPENDING.{who}", used=_spent(totals.get(scope, Usage())), cap=_cap(caps[scope]))
        for who, scope in scopes.items()
    )
    whose = "all" if caller.admin else "own"
    parts = {
        message(f"SPENDING.{whose}_by_{by}", days=USAGE_DAYS): lines(
            *(
                f"- {labelled(_spent_on(by, name), _spent(used))}"
                for name, used in rows[:_USAGE_ROWS]
            )
        )
        for by, rows in breakdowns.items()
    }
    footer = dotted(message("SPENDING.unpriced"), message("SPENDING.footer"))
    return View(lines(*today), message("SPENDING.title"), fields(parts), footer=footer)


def _spent(used: Usage) -> str:
    """Returns a row's spending. The footer says, once, why some is in tokens alone."""
    if not used.unpriced_tokens:
        return usage_words(used)
    tokens = message("SPENDING.tokens", tokens=used.unpriced_tokens)
    return f"{dollars(used.cost)} + {tokens}" if used.cost else tokens


def _spent_on(by: str, name: str) -> str:
    """Returns the name of a row of spending. Only a debate's steps have names of ours."""
    is_step = by == "purpose" and f"STEP.{name}" in catalogue()
    return message(f"STEP.{name}") if is_step else inline(name, 60)


def settings_view(policy: Policy, rules: OperatorRules, channel: str, *, saved: bool) -> View:
    caps, allowed = policy.caps_within(rules), len(policy.channels)
    key = (
        "CONFIG.channels_with_this"
        if channel in policy.channels
        else "CONFIG.channels_without_this"
    )
    settings = {
        "starters": _choice(policy.starters),
        "evidence": _choice(policy.witnesses),
        "channels": message(key, count=allowed) if allowed else _choice("everywhere"),
        "pace": message(
            "CONFIG.seconds", seconds=rules.pace if policy.pace is None else policy.pace
        ),
        "debate_cap": _cap(caps[Scope.DEBATE]),
        "person_cap": _cap(caps[Scope.PERSON]),
        "server_cap": _cap(caps[Scope.WORKSPACE]),
        "keep_days": policy.keep_days or as_typed("0", message("CONFIG.for_ever")),
        "search": _choice(policy.search) if rules.search_provider else message("CHECK.no_provider"),
        "language": f"`{policy.language_within(rules)}`",
    }
    text = lines(*(labelled(f"`{name}`", str(value)) for name, value in settings.items()))
    footer = dotted(message("CONFIG.saved") if saved else None, message("SPENDING.unpriced"))
    return View(text, message("CONFIG.title"), footer=footer)


def _choice(value: str) -> str:
    return as_typed(value, message(f"CONFIG.{value}"))


def _cap(cap: Cap) -> str:
    return message("SPENDING.cap", amount=cap.dollars, tokens=cap.unpriced_tokens)
