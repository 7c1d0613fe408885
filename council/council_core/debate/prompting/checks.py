"""What a model is told of checks: which it may ask for, and what those so far have found."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from council_core.debate.prompting.prompts import bullets, fenced, prompt
from council_core.debate.prompting.selection import Exhibit
from council_core.debate.prompting.tokens import shortened, tokens_in
from council_core.domain.checks import Check, CheckKind
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import PassageKind
from council_core.text import clip, paragraphs

MOST_FOR_RESULTS = 12_000
SHORTEST_RESULT = 40
LONGEST_CODE = 500
"""All in tokens."""
MOST_NAMED = 6
"""Pieces of evidence that are named one by one as newer than a check."""


@dataclass(frozen=True)
class Results:
    """A debate's checks, as a section of a prompt."""

    text: str
    exhibits: list[Exhibit]


def offer(kinds: Sequence[CheckKind], when: str) -> str:
    """Returns the instructions for the `checks` field, which name only these kinds."""
    described = bullets(*(prompt(f"checks.{kind}") for kind in kinds))
    return prompt("checks.offer", kinds=described, when=when)


def results(debate: Debate, tokens: int) -> Results:
    """Returns every check's result, with the longest cut so that all fit in about `tokens`."""
    if not debate.checks_made:
        return Results("", [])
    notices = [
        prompt("checks.failed", label=c.label, kind=c.kind, request=_quoted(c.request))
        for c in debate.checks.values()
        if c.error
    ]
    if gone := [f"C{n}" for n in range(1, debate.checks_made + 1) if n not in debate.checks]:
        notices.append(prompt("checks.withdrawn", labels=", ".join(gone)))
    notices += _older_than_evidence(debate)
    whole = [each for check in debate.checks.values() for each in _exhibits(check)]
    exhibits = _within(whole, min(tokens, MOST_FOR_RESULTS) - tokens_in(*notices))
    sources = paragraphs(*(each.fenced for each in exhibits), *notices)
    return Results(prompt("checks.results", sources=sources), exhibits)


def code_errors(checks: Sequence[Check]) -> str:
    """Returns each piece of code that failed, with what its writer needs to mend it."""

    def told(check: Check) -> str | None:
        if not (check.error and check.kind is CheckKind.COMPUTE):
            return None
        facts = {
            name: ", ".join(f'"{each}"' for each in value) if isinstance(value, tuple) else value
            for name, value in check.error.params.items()
        }
        error = fenced("source", prompt(f"compute.{check.error.key.partition('.')[2]}", **facts))
        code = fenced("source", check.request)
        return prompt("checks.failed_code", label=check.label, code=code, error=error)

    return paragraphs(*map(told, checks))


def _older_than_evidence(debate: Debate) -> Iterator[str]:
    """Yields which evidence has come or changed since each computation, which may outdate it."""
    weighed = [piece for piece in debate.admitted if not piece.is_unreadable]
    groups: dict[tuple[str, ...], list[str]] = {}
    for check in (each for each in debate.checks.values() if each.value):
        if later := tuple(piece.label for piece in weighed if check.number <= piece.after_check):
            groups.setdefault(later, []).append(check.label)
    for named, labels in groups.items():
        if len(named) > MOST_NAMED:
            named = (f"{named[0]} and the evidence after it",)
        yield prompt("checks.older", labels=", ".join(labels), evidence=", ".join(named))


def _quoted(request: str) -> str:
    return fenced("source", clip(request, 120)).replace("\n", "")


def _exhibits(check: Check) -> Iterator[Exhibit]:
    if check.value:
        code = shortened(check.request, LONGEST_CODE)
        text = prompt("checks.computed", subject=check.subject, code=code, value=check.value)
        yield Exhibit(check.label, check.label, PassageKind.DOCUMENT, text.strip())
    for page in check.pages:
        text = "\n".join(filter(None, [page.url, page.date, page.title, page.text]))
        yield Exhibit(check.title_of(page), check.label, PassageKind.DOCUMENT, text)


def _within(exhibits: list[Exhibit], tokens: int) -> list[Exhibit]:
    """Shares out the tokens from the shortest up. Where even that fails, the oldest pages go."""
    while len(exhibits) > 1 and tokens < len(exhibits) * 2 * SHORTEST_RESULT:
        exhibits.remove(next((e for e in exhibits if e.title != e.part_of), exhibits[0]))
    by_length = sorted(range(len(exhibits)), key=lambda n: exhibits[n].tokens)
    for place, n in enumerate(by_length):
        share, exhibit = tokens // (len(exhibits) - place), exhibits[n]
        if exhibit.tokens > share:
            length = max(share - replace(exhibit, text="").tokens, SHORTEST_RESULT)
            exhibits[n] = replace(exhibit, text=shortened(exhibit.text, length))
        tokens -= exhibits[n].tokens
    return exhibits
