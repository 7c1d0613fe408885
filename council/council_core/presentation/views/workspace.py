"""What a workspace holds and spends: its councils, documents, usage and settings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from council_core.domain.councils.council import Council
from council_core.domain.councils.roles import Role
from council_core.domain.people import Caller
from council_core.domain.usage import Usage, dollars
from council_core.ports.knowledge import Document
from council_core.ports.ledger import Cap, Scope
from council_core.presentation.messages import explain, message
from council_core.presentation.views.councils import council_line
from council_core.presentation.views.view import Button, View, dotted, fields, lines
from council_core.reasons import Reason
from council_core.services.policy import OperatorRules, Policy
from council_core.text import bold, counted, escape, inline

USAGE_DAYS = 30
_USAGE_ROWS = 8
_GROUPINGS = {"model": "model", "purpose": "step", "person": "person"}


def councils_view(shown: Sequence[Council], current: Council | None, page: int, pages: int) -> View:
    text = lines(*(council_line(each, current == each) for each in shown))
    return _paged(View(text, "Councils"), "list", page, pages)


def roles_view(shown: Sequence[Role], page: int, pages: int) -> View:
    text = lines(*(f"- {bold(each.title)}: {inline(each.brief, 120)}" for each in shown))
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
    turns = {"Previous": page - 1, "Next": page + 1}
    return replace(
        view,
        footer=dotted(f"Page {page} of {pages}" if pages > 1 else None, view.footer),
        buttons=tuple(
            Button(label, command, {"page": str(to)})
            for label, to in turns.items()
            if command and 0 < to <= pages
        ),
        replaces=True,
    )


def confirm_deletion_view(council: Council) -> View:
    confirm = Button("Delete", "delete", {"council": council.id, "yes": "1"}, "danger")
    text = f"Delete {bold(council.name)}, with {counted(len(council.members), 'member')}?"
    return View(f"{text} Its debates stay.", buttons=(confirm,), asks=True)


def learned_view(document: Document, warning: Reason | None) -> View:
    where = "in this private channel only" if document.private_to else "here"
    return View(
        lines(
            f"Learned {bold(document.title)} ({counted(document.passages, 'passage')}). "
            f"Debates {where} can draw on it.",
            f"⚠ {escape(explain(warning))}" if warning else None,
        ),
        footer=f"To erase it: forget {document.id}",
    )


def usage_view(
    caller: Caller,
    totals: Mapping[Scope, Usage],
    caps: Mapping[Scope, Cap],
    breakdowns: Mapping[str, Sequence[tuple[str, Usage]]],
) -> View:
    """Returns today's totals beside their caps, then recent spending by each grouping given."""
    scopes = {"You": Scope.PERSON, "Everyone here": Scope.WORKSPACE}
    scopes |= {"The whole installation": Scope.INSTALLATION} if caller.operator else {}
    today = (
        f"**{who} today:** {totals.get(scope, Usage())} (cap: {_cap(caps[scope])})"
        for who, scope in scopes.items()
    )
    period = f"{'Last' if caller.admin else 'Your last'} {USAGE_DAYS} days"
    parts = {
        f"{period}, by {_GROUPINGS[by]}": lines(
            *(f"- {inline(name, 60)}: {used}" for name, used in rows[:_USAGE_ROWS])
        )
        for by, rows in breakdowns.items()
    }
    return View(lines(*today), "Usage", fields(parts), footer="Daily caps reset at midnight UTC.")


def settings_view(policy: Policy, rules: OperatorRules, channel: str, *, saved: bool) -> View:
    caps, allowed = policy.caps_within(rules), len(policy.channels)
    this = "including this" if channel in policy.channels else "not this"
    settings = {
        "starters": policy.starters,
        "evidence": policy.witnesses,
        "channels": f"{counted(allowed, 'channel')}, {this} one" if allowed else "everywhere",
        "pace": f"{rules.pace if policy.pace is None else policy.pace:g} s",
        "debate_cap": _cap(caps[Scope.DEBATE]),
        "person_cap": _cap(caps[Scope.PERSON]),
        "server_cap": _cap(caps[Scope.WORKSPACE]),
        "keep_days": policy.keep_days or "for ever",
        "search": policy.search if rules.search_provider else message("CHECK.no_provider"),
        "language": f"`{policy.language_within(rules)}`",
    }
    text = lines(*(f"`{name}`: {value}" for name, value in settings.items()))
    return View(text, "Settings", footer="Saved." if saved else "")


def _cap(cap: Cap) -> str:
    return f"{dollars(cap.dollars)}, or {cap.unpriced_tokens:,} tokens of unknown price"
