"""Which options there are, and who holds which. Only ids and exact labels decide that."""

from collections.abc import Iterable, Sequence

from council_core.debate.formats.deliberation.answers import UNDECIDED, WANTS_FACTS, HeldOption
from council_core.debate.prompting.anonymizer import Anonymizer
from council_core.debate.prompting.digest import lettered
from council_core.domain.debate.options import (
    ABSTAIN,
    MAX_OPTIONS,
    DebateOption,
    labelled,
    option_for,
)
from council_core.domain.debate.state import Debate
from council_core.ports.wording import Wording
from council_core.text import figures, gist, word_count, words

LONGEST_LABEL = 11
"""Words. Members are asked for eight at most, and weak models answer with a speech."""

Positions = tuple[tuple[DebateOption, ...], dict[str, str]]
"""The options, and the id of the one that each member holds. The undecided are left out."""


def takes_a_side(answer: str) -> bool:
    """Whether an answer is anything but the words that a model is given for having none."""
    return gist(answer) not in {(), gist(UNDECIDED), gist(ABSTAIN)}


def options_named(labels: Iterable[str]) -> tuple[DebateOption, ...]:
    """Returns a debate's first options, one for each distinct label."""
    options: list[DebateOption] = []
    for label in filter(takes_a_side, labels):
        option_for(label, options)
    return tuple(options)


def chosen_option(debate: Debate, answer: str, letter: str) -> str | None:
    """Returns the id of the option that a turn gives word for word, or else by its letter."""
    option = labelled(answer, debate.options) or _by_letter(debate, letter)
    return option.id if option and takes_a_side(answer) else None


def spelt_out(debate: Debate, answer: str, letter: str) -> str:
    """Returns the answer, or the option's label where a weak model gave only a letter."""
    # The answer to a question of fact, or the label of an option, may really be a letter.
    if debate.factual or labelled(answer, debate.options) or not _by_letter(debate, answer):
        return answer
    option = _by_letter(debate, letter) or _by_letter(debate, answer)
    return option.label if option else answer


def ballot_choices(debate: Debate) -> dict[str, DebateOption]:
    """Returns the options by how a ballot names them. The label helps weak models choose."""
    return {f"{letter}: {each.label}": each for letter, each in lettered(debate.options).items()}


def positions(
    wording: Wording, debate: Debate, grouped: Sequence[HeldOption], anonymizer: Anonymizer
) -> Positions:
    """Returns where members stand, by the moderator's grouping if it holds any of them."""
    known = list(debate.known_options.values())
    options: list[DebateOption] = []
    placed: dict[str, str] = {}
    for group in grouped:
        label = anonymizer.reveal_plainly(group.label)
        option = labelled(label, debate.options) or _by_letter(debate, group.id)
        if option and _takes_new_label(debate, option, label, anonymizer.members(group.members)):
            option = DebateOption(id=option.id, label=label)
        if option := option or (option_for(label, known) if takes_a_side(label) else None):
            options += [] if _is_among(option, options) else [option]
            placed = dict.fromkeys(anonymizer.members(group.members), option.id) | placed
    held = _held(debate, options, placed)
    if not held:
        options = list(debate.options)
        held = _held(debate, options, {})

    unplaced = {m: turn for m, turn in debate.latest_turns.items() if m not in held}
    if (
        not held
        and debate.review is None
        and any(_fits(debate, t.answer) for t in unplaced.values())
    ):
        options = []  # The framing ran beside the openings, so it may be theirs in other words.
    for member, turn in unplaced.items():
        if turn.option or _fits(debate, turn.answer):
            own = (
                debate.known_options[turn.option] if turn.option else option_for(turn.answer, known)
            )
            options += [] if _is_among(own, options) else [own]
            held[member] = own.id
    if len(options) > MAX_OPTIONS:
        options = [option for option in options if option.id in held.values()]
    return _with_an_alternative(wording, debate, options, known), held


def wanting_facts(
    debate: Debate, grouped: Sequence[HeldOption], options: Sequence[DebateOption]
) -> tuple[str, ...]:
    """Returns the options that the moderator found to ask only for facts, now or before."""
    if not grouped:
        return debate.review.wanting_facts if debate.review else ()
    marked = (group for group in grouped if group.nature == WANTS_FACTS)
    found = (labelled(group.label, options) or _by_letter(debate, group.id) for group in marked)
    return tuple(option.id for option in found if option)


def _takes_new_label(
    debate: Debate, option: DebateOption, label: str, holders: Sequence[str]
) -> bool:
    """Whether a label has other figures, which evidence corrected or all its holders now name."""
    new, old = figures(label), figures(option.label)
    if not new or new == old:
        return False
    answers = [turn.answer for member, turn in debate.latest_turns.items() if member in holders]
    is_sharper = bool(answers) and all(set(new) <= set(figures(each)) for each in answers)
    return is_sharper or bool(old and debate.framing_outdated)


def _is_among(option: DebateOption, options: Sequence[DebateOption]) -> bool:
    return any(each.id == option.id for each in options)


def _held(
    debate: Debate, options: Sequence[DebateOption], placed: dict[str, str]
) -> dict[str, str]:
    """Returns each member's option. The one that it names itself outranks the moderator's."""
    before, ids = debate.review.positions if debate.review else {}, {each.id for each in options}
    held = {}
    for member, turn in debate.latest_turns.items():
        own = next((each for each in options if each.id == turn.option), None)
        if option := labelled(turn.answer, options) or own:
            held[member] = option.id
        elif member in placed:
            held[member] = placed[member]
        elif member not in debate.latest_round.turns and before.get(member) in ids:
            held[member] = before[member]
    return held


def _by_letter(debate: Debate, letter: str) -> DebateOption | None:
    return lettered(debate.options).get(letter.strip(" .").upper())


def _fits(debate: Debate, answer: str) -> bool:
    """Whether an answer can go on a ballot as an option of its own."""
    return takes_a_side(answer) and (debate.factual or word_count(words(answer)) <= LONGEST_LABEL)


def _with_an_alternative(
    wording: Wording, debate: Debate, options: list[DebateOption], known: list[DebateOption]
) -> tuple[DebateOption, ...]:
    """Returns the options with more than one course among them, as a decision's ballot needs."""
    if not options:
        options = [option_for(wording.message("TEMPLATE.go_ahead"), known)]
        return (*options, option_for(wording.message("TEMPLATE.hold_back"), known))
    if len(options) > 1 or debate.factual:
        return tuple(options)
    [only], framed = options, debate.context.options if debate.context else ()
    # Beside an option in other words, a framed one might be the same course, and split its vote.
    others = [each for each in framed if each.id != only.id] if _is_among(only, framed) else []
    return only, next(iter(others), None) or option_for(
        wording.message("TEMPLATE.alternative", option=only.label), known
    )
