"""The part of a debate's sources that one model is shown, and checking quotes against it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated

from council_core.debate.prompting.prompts import fenced, prompt
from council_core.debate.prompting.tokens import tokens_in
from council_core.domain.debate.values import PassageKind, QuoteStatus, Source
from council_core.ports.models import Image
from council_core.services.knowledge.citations import is_quoted
from council_core.services.model_calls.charges import TOKENS_AN_IMAGE
from council_core.services.model_calls.output_schema import Answer, Remark, Text, offered
from council_core.text import clip, paragraphs, words

OWN_KNOWLEDGE = "own knowledge"
MOST_CITATIONS = 3


class Citation(Answer):
    ref: Annotated[Text, offered("sources")]
    quote: Remark = ""


@dataclass(frozen=True)
class Exhibit:
    """Something that can be cited."""

    title: str
    """Its id in prompts too, so that a model's mention of it reads well."""
    part_of: str
    """The title of the evidence or document that it comes from."""
    kind: PassageKind
    text: str
    author: str = ""
    gap_before: bool = False
    gap_after: bool = False
    """What comes next in its file is not shown."""

    @cached_property
    def fenced(self) -> str:
        author = {"by": self.author} if self.author else {}
        source, gap = fenced("source", self.text, id=self.title, **author), prompt("files.gap")
        return paragraphs(gap if self.gap_before else None, source, gap if self.gap_after else None)

    @cached_property
    def tokens(self) -> int:
        """What it adds to a call. Its title is listed in the schema too."""
        return tokens_in(self.fenced, f'"{self.title}", ')


@dataclass
class Selection:
    question: str
    heading: str = ""
    """The question, as the prompt opens with it."""
    exhibits: list[Exhibit] = field(default_factory=list)
    research: list[Exhibit] = field(default_factory=list)
    """Further passages, which only a researcher is shown."""
    checks: list[Exhibit] = field(default_factory=list)
    """The results of checks. They stand after the shared prefix, since more keep coming."""
    notices: list[str] = field(default_factory=list)
    images: list[Image] = field(default_factory=list)
    partial: list[str] = field(default_factory=list)
    """The titles of the evidence that was neither shown nor computed on whole."""
    left_out: list[str] = field(default_factory=list)
    """The labels of the evidence that is not shown at all."""
    question_is_cut: bool = False

    @property
    def text(self) -> str:
        """What every call on this model starts with."""
        given = [each.fenced for each in self.exhibits if each.kind is PassageKind.EVIDENCE]
        found = [each.fenced for each in self.exhibits if each.kind is not PassageKind.EVIDENCE]
        evidence = paragraphs(*given, *self.notices)
        return paragraphs(
            self.heading,
            evidence and prompt("shared.evidence", sources=evidence),
            prompt("shared.library", sources=paragraphs(*found)) if found else None,
        )

    @property
    def research_text(self) -> str:
        passages = paragraphs(*(each.fenced for each in self.research))
        return passages and prompt("shared.research", sources=passages)

    @property
    def refs(self) -> list[str]:
        """The ids that a citation may name."""
        titles = (each.title for each in [*self.exhibits, *self.research, *self.checks])
        return [*dict.fromkeys(titles), OWN_KNOWLEDGE]

    @property
    def tokens(self) -> int:
        listed = (f'"{ref}", ' for ref in self.refs)
        return tokens_in(self.text, *listed) + TOKENS_AN_IMAGE * len(self.images)

    def check(self, citations: Iterable[Citation]) -> tuple[Source, ...]:
        """Returns each citation as a source, marked by whether its quote is really there."""
        # The question is no source, though models often quote it as one.
        cited = (c for c in citations if c.quote and not is_quoted(c.quote, self.question))
        return tuple(dict.fromkeys(map(self._check, cited)))[:MOST_CITATIONS]

    def _check(self, citation: Citation) -> Source:
        ref, quote = words(citation.ref), citation.quote.strip("\"“”'‘’„«»「」『』＂")
        if ref == words(OWN_KNOWLEDGE):
            return Source(title=OWN_KNOWLEDGE, quote=quote, standing=QuoteStatus.OWN_KNOWLEDGE)
        # The right file with the wrong page is still a true quote: give it the right page.
        shown = [*self.exhibits, *self.research, *self.checks]
        named = [e for e in shown if ref[: len(words(e.part_of))] == words(e.part_of)]
        for exhibit in sorted(named, key=lambda e: words(e.title) != ref):
            if is_quoted(quote, exhibit.text):
                return Source(title=exhibit.title, quote=quote, standing=QuoteStatus.VERIFIED)
        return Source(title=clip(citation.ref, 120), quote=quote, standing=QuoteStatus.UNVERIFIED)
