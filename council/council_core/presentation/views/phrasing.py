"""The language that a debate is drawn in, and the small phrases that many views share."""

from collections.abc import Callable, Iterable
from functools import reduce, wraps
from typing import Concatenate, ParamSpec, TypeVar

from council_core.debate.formats.deliberation.answers import UNDECIDED
from council_core.domain.debate.state import Debate
from council_core.domain.usage import Usage
from council_core.language import speaking
from council_core.presentation.messages import dollars, message
from council_core.text import gist

P = ParamSpec("P")
T = TypeVar("T")


def in_its_language(
    draw: Callable[Concatenate[Debate, P], T],
) -> Callable[Concatenate[Debate, P], T]:
    """Makes a function write in its debate's language, whoever asks. It is not for generators."""

    @wraps(draw)
    def drawn(debate: Debate, /, *args: P.args, **kwargs: P.kwargs) -> T:
        with speaking(debate.language):
            return draw(debate, *args, **kwargs)

    return drawn


def labelled(label: str, text: str) -> str:
    """Returns "label: text", or whichever of the two is not empty."""
    return message("PHRASE.labelled", label=label, text=text) if label and text else label or text


def remarked(text: str, remark: str) -> str:
    """Returns "text (remark)"."""
    return message("PHRASE.remarked", text=text, remark=remark)


def as_typed(value: str, meaning: str) -> str:
    """Returns a value as it must be typed, with its meaning if that is another word."""
    return f"`{value}`" if meaning == value else remarked(f"`{value}`", meaning)


def series(items: Iterable[str]) -> str:
    """Returns the items that are not empty, with commas between them and no "and"."""
    first, *rest = [each for each in items if each] or [""]
    return reduce(lambda a, b: message("PHRASE.series", first=a, second=b), rest, first)


def clauses(items: Iterable[str]) -> str:
    """Returns items that may hold commas, with semicolons between them."""
    first, *rest = [each for each in items if each] or [""]
    return reduce(lambda a, b: message("PHRASE.clauses", first=a, second=b), rest, first)


def quoted(text: str) -> str:
    return message("QUOTED", text=text)


def answer_words(answer: str) -> str:
    """Returns a member's answer. It says "undecided" in English, so that code can tell."""
    ours = message("UNDECIDED")
    return ours if gist(answer) == gist(UNDECIDED) != gist(ours) else answer


def usage_words(usage: Usage) -> str:
    """Returns what some calls cost, in money and tokens."""
    if not usage.tokens:
        return dollars(usage.cost) if usage.cost else message("SPENT.nothing")
    if not usage.unpriced_tokens:
        return message("SPENT.priced", cost=usage.cost, tokens=usage.tokens)
    if not usage.cost:
        return message("SPENT.unpriced", tokens=usage.tokens)
    return message("SPENT.partly_priced", cost=usage.cost, tokens=usage.unpriced_tokens)
