"""How well replies are sorted: by the rules alone, and with the configured model.

Run: python -m benchmarks.sorting [CHAT_ACTS.csv] [--model]

The file has lines of chat in `text`, with the `acts` that Molweni's annotators gave them. The other
figures are for sorting_replies.toml. With --model, every call is in flight at once, and only
COUNCIL_MODEL_TIMEOUT limits it.
"""

import argparse
import asyncio
import csv
import os
import tempfile
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from council_bot.settings import load_settings
from council_bot.wiring import open_installation
from council_core.conversation.sorting.by_rules import likely_kind, sure_kind
from council_core.conversation.sorting.triage import KINDS, Setting, triage
from council_core.domain.debate.replies import ReplyKind
from council_core.domain.people import LOCAL_WORKSPACE, Payer, Person
from council_core.ports.models import ModelFailed
from council_core.presentation.messages import explain

LABELLED = Path(__file__).with_name("sorting_replies.toml")


@dataclass(frozen=True)
class Case:
    setting: Setting
    text: str
    label: ReplyKind


def labelled_cases() -> list[Case]:
    return [
        Case(Setting(debate["subject"], debate["asked"]), text, kind)
        for debate in tomllib.loads(LABELLED.read_text("utf-8"))["debates"]
        for kind in KINDS
        for text in debate[kind]
    ]


def share(what: str, hits: Sequence[bool]) -> None:
    print(f"  {what}: {sum(hits)} of {len(hits)}, {sum(hits) / len(hits):.1%}")


def report_chat_acts(path: Path) -> None:
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    print(f"The rules, on {path.name}")
    for act, kind in (("QAP", ReplyKind.CHATTER), ("Clarification_question", ReplyKind.EVIDENCE)):
        found = [sure_kind(row["text"]) for row in rows if act in row["acts"]]
        share(f"{act} called sure {kind}", [each is kind for each in found])


def report(title: str, cases: Sequence[Case], kinds: Sequence[ReplyKind], *, errors: bool) -> None:
    pairs, evidence = list(zip(cases, kinds, strict=True)), ReplyKind.EVIDENCE
    print(title)
    share("evidence missed", [got is not evidence for case, got in pairs if case.label is evidence])
    rest = [got is evidence for case, got in pairs if case.label is not evidence]
    share("the rest restarting a round", rest)
    share("sorted as labelled", [got is case.label for case, got in pairs])
    for case, got in pairs:
        if errors and got is not case.label:
            print(f"    {case.label} taken for {got}: {case.text}")


async def sort_with_model(cases: Sequence[Case]) -> list[ReplyKind]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["COUNCIL_DATABASE_URL"] = f"sqlite:///{folder}/council.db"
        async with open_installation(load_settings()) as installation:
            engine = installation.app._engine
            if (model := engine.models.default_for(None, 0)) is None:
                raise SystemExit("No model is configured. Set COUNCIL_MODEL, or a provider's key.")
            budget = await engine.meter.budget(Payer(LOCAL_WORKSPACE, Person(id="b", name="b")))

            async def sort(case: Case) -> ReplyKind:
                if sure := sure_kind(case.text):
                    return sure
                return (
                    await triage(engine.model_caller, budget, model, case.setting, case.text)
                ).kind

            try:
                return await asyncio.gather(*map(sort, cases))
            except ModelFailed as failure:
                raise SystemExit(explain(failure.reason)) from None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chat_acts", type=Path, nargs="?")
    parser.add_argument("--model", action="store_true", help="also sort with the configured model")
    parser.add_argument("--errors", action="store_true", help="list the misfiled replies")
    args = parser.parse_args()
    if args.chat_acts:
        report_chat_acts(args.chat_acts)
    cases = labelled_cases()
    guesses = [likely_kind(case.text) for case in cases]
    report(f"The rules alone, on {LABELLED.name}", cases, guesses, errors=args.errors)
    share("left to a model, if there is one", [not sure_kind(case.text) for case in cases])
    if args.model:
        report("With the model", cases, asyncio.run(sort_with_model(cases)), errors=args.errors)


if __name__ == "__main__":
    main()
