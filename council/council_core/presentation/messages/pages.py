"""The messages that the web room fills in for itself, in the browser."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache

from council_core import language
from council_core.presentation.messages.english import Plural, catalogue
from council_core.presentation.messages.translations import translate, translate_plural

_WANTED = """
    UI.*
    ANSWER.writer_choice BALLOT.weight BRIEF.option BUTTON.accept BUTTON.ask_member BUTTON.back
    BUTTON.cast_* BUTTON.continue BUTTON.delete BUTTON.go_on_without BUTTON.keep_council
    BUTTON.later BUTTON.not_evidence BUTTON.pause BUTTON.poll BUTTON.reopen BUTTON.stop
    BUTTON.we_decided CARD.openings CARD.round_open CARD.round_paused CARD.round_reviewed
    CHECK.before
    CONFIG.saved CONFIG.seconds CONFIG.title COUNTED_BY.* DECISION.decided DECISION.outcome
    DECISION.owner DECISION.owner_named DOCUMENTS.no_match DOCUMENTS.title EVIDENCE.passed_over
    EVIDENCE_STATUS.withdrawn HELP.roles HISTORY.no_match HISTORY.partial HISTORY.related
    HISTORY.right HISTORY.wrong MENU.use_as_evidence MODERATOR.crux MODERATOR.questions
    OFFICE.moderator
    OFFICE.synthesizer OUTCOME.none PHRASE.labelled PHRASE.series QUICK.label QUOTE.own_knowledge
    RECEIPT.ended RECEIPT.reading RECEIPT.taken REVIEW.would_change ROLE.list_title ROLE.style
    ROSTER.current ROSTER.title ROSTER.weight ROUND_TITLE.again ROUND_TITLE.first ROUND_TITLE.with
    ROUND_TITLE.with_withdrawn ROUND_TITLE.without SECTION.checks SECTION.evidence
    SECTION.transcript SECTION.votes SPENDING.all_by_model SPENDING.all_by_person
    SPENDING.all_by_purpose SPENDING.footer SPENDING.title STEP.* TURN.changed_by TURN.fallback
    TURN.passed TURN.sure TURN.template TURN.to_moderator TYPED.me TYPED.never VOTE.approved
    VOTE.no_decision VOTE.people VOTE.rejected VOTE.tied VOTE_CAST.* VOTE_COUNT.*
"""
"""Its own, which are in `pages.toml`, and those that it shares with chat."""

# One first, since gettext and CLDR may disagree about nought. Some languages set millions apart.
_COUNTS = (*range(1, 201), 0, 1_000_000)


@cache
def page_keys() -> tuple[str, ...]:
    """Returns the key of each message that the room is sent."""
    patterns = _WANTED.split()
    return tuple(key for key in sorted(catalogue()) if any(fnmatchcase(key, p) for p in patterns))


def page_messages() -> dict[str, object]:
    """Returns them in the language that is being written, with their placeholders left in."""
    return {key: _template(key, catalogue()[key]) for key in page_keys()}


def _template(key: str, english: str | Plural) -> object:
    if not isinstance(english, Plural):
        return translate(key, english)
    forms = {name: translate_plural(key, english, count) for name, count in _examples()}
    return {"by": english.by, "forms": forms}


def _examples() -> Iterator[tuple[str, int]]:
    """Yields a count for each plural category: browsers know them by name, and gettext by count."""
    category = language.conventions().plural_form
    for name in sorted({"other", *category.tags}):
        yield name, next((count for count in _COUNTS if category(count) == name), 2)
