"""Evaluates the voting rules on recorded answers, never on a question that they were fitted to."""

import random
from collections import Counter
from collections.abc import Callable, Sequence

from council_adapters.evaluation.recorded.answers import Recorded
from council_adapters.evaluation.report import Contender, Report, build_report
from council_adapters.evaluation.scoring import mark
from council_adapters.minimiser import minimise
from council_core.domain.councils.tally import Voting, count
from council_core.domain.councils.track_record import Case, TrackRecord, fit
from council_core.errors import CouncilError
from council_core.presentation.messages import explain

FOLDS = 5
MAX_FITTED = 2000
"""Questions fitted to in each fold. More take longer and change little."""


def evaluate_recorded(
    recorded: Recorded,
    *,
    seed: int = 0,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Report:
    """Cross-validate: every question with a gold is scored once, by a record fitted to others."""
    # Sorted first, so that the order of the file's rows makes no difference.
    in_order = sorted(recorded.questions, key=lambda each: (each.set, each.id))
    cases = [each.case for each in in_order if each.case.truth is not None]
    if len(cases) < 2:
        raise CouncilError("TOO_FEW_QUESTIONS", count=len(cases))
    random.Random(seed).shuffle(cases)
    folds = min(FOLDS, len(cases))
    fitted = Contender("Confidence rule with a track record")
    plain = Contender("Confidence rule, no record")
    majority = Contender("Majority")
    best = Contender("Best member, picked on the fitted questions")
    members = [Contender(model, is_member=True) for model in recorded.models]

    for fold in range(folds):
        progress(len(fitted.marks), len(cases))
        known = [case for at, case in enumerate(cases) if at % folds != fold][:MAX_FITTED]
        unseen = cases[fold::folds]
        score_rule(fitted, unseen, Voting.CONFIDENCE, fit(known, minimise))
        score_rule(plain, unseen, Voting.CONFIDENCE)
        score_rule(majority, unseen, Voting.MAJORITY)
        score_member(best, unseen, best_member(known))
        for member in members:
            score_member(member, unseen, member.name)
    progress(len(cases), len(cases))

    if all(vote.confidence == 1 for case in cases for vote in case.votes):
        for contender in (best, *members):
            contender.claims.clear()  # The file states no confidence.
    notes = [
        f"The questions were split into {folds} parts (seed {seed}). Each part was scored by a "
        f"record fitted to at most {MAX_FITTED:,} questions from the other parts.",
        "An abstention counts as wrong, and a tie as a draw among its leaders.",
        *map(explain, recorded.notes),
    ]
    if open_questions := len(recorded.questions) - len(cases):
        notes.append(f"Questions with no gold ({open_questions:,}) were left out.")
    title = "Voting rules on recorded answers"
    return build_report(title, fitted, [plain, majority, best, *members], notes)


def score_rule(
    contender: Contender, cases: Sequence[Case], voting: Voting, record: TrackRecord | None = None
) -> None:
    """Add a mark for each case, counted by the code that counts live debates."""
    for case in cases:
        tally = count(case.votes, voting, record, subject=case.subject)
        contender.marks.append(mark(tally, case.truth))
        if tally.chance is not None:
            contender.claims.append((tally.chance, contender.marks[-1]))


def score_member(contender: Contender, cases: Sequence[Case], model: str | None) -> None:
    """Add a mark for each case, for one model's answer alone."""
    for case in cases:
        vote = next((vote for vote in case.votes if vote.model == model), None)
        if vote is None or vote.choice is None:
            contender.marks.append(0)
        else:
            contender.marks.append(float(vote.choice == case.truth))
            contender.claims.append((vote.confidence, contender.marks[-1]))


def best_member(cases: Sequence[Case]) -> str | None:
    """Returns the model with the most right answers, or None if no answer was right."""
    right = Counter(v.identity for case in cases for v in case.votes if v.choice == case.truth)
    return max(sorted(right), key=right.__getitem__, default=None)
