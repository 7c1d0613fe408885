"""One check in words. Its figure always comes from its result, and never from a model."""

import ast
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from urllib.parse import quote

from council_core.domain.checks import Check, CheckKind, WebPage
from council_core.domain.debate.evidence import Evidence
from council_core.domain.figures import figures_in
from council_core.language import number
from council_core.presentation.messages import explain, message
from council_core.presentation.views.phrasing import clauses, labelled, remarked, series
from council_core.presentation.views.view import dotted, lines
from council_core.text import escape, inline, paragraphs, significant_digits

LONGEST_VALUE = 200
SITES_IN_A_LINE = 3
VALUES_IN_A_LINE = 4
EVIDENCE_IN_A_LABEL = 3

_SHORT_SUM = re.compile(r"[\w.,()+\-*/% ]{1,60}")
_NAMES_A_YEAR = re.compile(r"(?i)(?<!\bper )(?<!\ba )(?<!/)\byear$")
_URL_SAFE = "%/:?#@!$&'+,;=~"


def alike(checks: Iterable[Check]) -> list[list[Check]]:
    """Groups the checks that found the same, as when several members sum one column."""
    groups: dict[object, list[Check]] = {}
    for check in checks:
        # Short results may be equal by chance.
        subject = check.subject if len(check.value) < 4 and check.value else ""
        found = check.value, subject, check.tables, check.error, *(p.url for p in check.pages)
        groups.setdefault(found, []).append(check)
    return list(groups.values())


def labels_of(same: Sequence[Check], outdating: Mapping[int, Sequence[Evidence]]) -> str:
    """Returns the labels of checks that found the same, and any later evidence that bears on them.

    `outdating` is from `outdating_evidence`. A finding is as new as the last check that made it.
    """
    labels = f"**{series(check.label for check in same)}**"
    later = [piece.label for piece in outdating.get(same[-1].number, ())][:EVIDENCE_IN_A_LABEL]
    return remarked(labels, message("CHECK.before", labels=later)) if later else labels


def check_text(check: Check, labels: str) -> str:
    """Returns a check as Markdown, under these labels. Several figures get a line each."""
    figures = _figures(check.value)
    if len(figures) < 2:
        return labelled(labels, finding(check))
    if left_out := len(figures) - len(_worth_showing(figures)):
        figures[-left_out:] = [message("CHECK.more", number=left_out)]
    return lines(labelled(labels, _subject(check)), _bulleted(figures))


def check_in_full(check: Check, labels: str) -> str:
    """Returns a check with its code and whole result, or its sources, as Markdown."""
    heading = labelled(labels, _subject(check) if _figures(check.value) else finding(check))
    return paragraphs(heading, workings(check))


def finding(check: Check) -> str:
    """Returns what a check found, or why it found nothing, as one line of Markdown."""
    subject = _subject(check)
    if check.error:
        # A line of code means nothing in a thread. It is with the workings.
        why = message("CHECK.failed") if "line" in check.error.params else explain(check.error)
        return f"⚠ {dotted(subject, _inert(why, 200))}"
    if not check.result:
        return message("CHECK.erased")
    if check.kind is CheckKind.SEARCH:
        sites = {page.site: page for page in reversed(check.pages[:SITES_IN_A_LINE])}
        links = series(_link(page, page.site) for page in reversed(sites.values()))
        return message("CHECK.searched", query=_inert(check.request, 100), sites=links)
    if check.kind is CheckKind.READ:
        return message("CHECK.read", page=dated_link(check.pages[0]))
    value = _value(check.value)
    if subject:
        key = "CHECK.computed_several" if check.has_named_figures else "CHECK.computed"
        return message(key, subject=subject, value=value)
    if _SHORT_SUM.fullmatch(check.request):
        return message("CHECK.computed", subject=f"`{check.request}`", value=value)
    if check.tables:
        names = [inline(name, 60) for name in check.tables[:3]]
        return message("CHECK.computed_from", tables=names, value=value)
    return message("CHECK.computed_alone", value=value)


def workings(check: Check) -> str:
    """Returns a check's code and whole result, or its sources, as Markdown."""
    if not check.request:
        return ""
    if check.kind is CheckKind.COMPUTE:
        figures = _bulleted(_figures(check.value, len(check.value) * 2))
        outcome = figures or _code(check.value or explain(check.error))
        return paragraphs(_code(check.request, "python"), outcome)
    if check.error:
        return _code(check.request)
    return paragraphs(*(lines(dated_link(page), _quoted(page)) for page in check.pages))


def dated_link(page: WebPage) -> str:
    """Returns a link to a page, with its site and the day on which it was published."""
    day = re.sub(r"(?<=\d{4}-\d\d-\d\d)[T ].*", "", page.date)
    return f"{_link(page)} ({escape(', '.join(filter(None, [page.site, day])))})"


def _link(page: WebPage, text: str = "") -> str:
    shown = _inert(text or page.title or page.site, 80)
    return f"[{shown}]({quote(page.url, safe=_URL_SAFE)})"


def _subject(check: Check) -> str:
    return "" if _has_a_figure_of_its_own(check) else _inert(check.subject, 100)


def _bulleted(items: Iterable[str]) -> str:
    return lines(*(f"- {each}" for each in items))


def _has_a_figure_of_its_own(check: Check) -> bool:
    """Whether its subject has a figure that is no input, and so might pass for the result."""
    stated = (f.text for f in figures_in(check.subject) if f.is_telling and not f.is_year)
    return not significant_digits(" ".join(stated)) <= significant_digits(check.request)


def _quoted(page: WebPage) -> str:
    return page.text and f"> {_inert(page.text, 300)}"


def _inert(text: str, limit: int) -> str:
    """Returns a line with no link in it, since a chat would fetch that for its preview."""
    return inline(re.sub(r"(?i)https?://", "", text), limit)


def _code(text: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def _value(result: str) -> str:
    """Returns a result for reading: with thousands grouped, and without Python's punctuation."""
    if figures := _figures(result):
        return _first_few(figures)
    return f"**{_inert(_plainly(_parsed(result)) or result, LONGEST_VALUE)}**"


def _parsed(result: str) -> object:
    with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return ast.literal_eval(result)
    return result


def _figures(result: str, length: int = 80) -> list[str]:
    """Returns each entry of a result that is a dict, with its value cut to this length."""
    if not isinstance(parsed := _parsed(result), dict):
        return []
    sizes = [abs(each) for each in parsed.values() if isinstance(each, int | float)]
    has_amounts = any(size >= 1000 and not _may_be_a_year(size) for size in sizes)

    def figure(name: str, value: object) -> str:
        is_amount = has_amounts and not _NAMES_A_YEAR.search(name)
        text = _grouped(value) if is_amount and type(value) is int else _plainly(value)
        return labelled(_inert(name, max(40, length // 2)), f"**{_inert(text, length)}**")

    return [figure(f"{key}".replace("_", " "), value) for key, value in parsed.items()]


def _may_be_a_year(value: float) -> bool:
    return isinstance(value, int) and 1900 <= value <= 2100


def _worth_showing(items: Sequence[str]) -> Sequence[str]:
    """Returns the first few, or all if "and 1 more" would take the last one's place."""
    return items if len(items) <= VALUES_IN_A_LINE + 1 else items[:VALUES_IN_A_LINE]


def _first_few(items: Sequence[str]) -> str:
    first = _worth_showing(items)
    shown = [each for n, each in enumerate(first) if len("".join(first[:n])) < LONGEST_VALUE * 0.7]
    more = message("CHECK.more", number=len(items) - len(shown)) if shown != items else None
    return dotted(*shown, more)


def _grouped(whole: int) -> str:
    # The locale's formats hold 28 digits, and would round or refuse a longer number.
    return number(whole) if abs(whole) < 10**20 else f"{whole:,}"


def _plainly(value: object) -> str:
    match value:
        case bool():
            return message("CHECK.true" if value else "CHECK.false")
        case int():
            return str(value) if _may_be_a_year(value) else _grouped(value)
        case float() if 1 <= abs(value) < 1e15:
            places = 2 if abs(value) >= 100 or round(value, 2) == value else 4
            places = 1 if abs(value) < 100 and round(value, 1) == value != int(value) else places
            rounded = round(value, places)
            text = number(rounded, 0 if places == 2 and rounded.is_integer() else places)
            return text if rounded == value else f"≈{text}"
        case float():
            text = f"{value:.4g}"
            rounded, decimals = float(text), text.partition(".")[2]
            text = number(rounded, len(decimals)) if decimals.isdigit() else text
            return text if rounded == value else f"≈{text}"
        case dict():
            return series(f"{key} {_plainly(each)}" for key, each in value.items())
        case list() | tuple():
            return clauses(map(_plainly, value))
    return str(value)
