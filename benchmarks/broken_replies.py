"""How many recorded replies are read without a second call, by the path that a debate uses.

Run: python -m benchmarks.broken_replies REPLIES.jsonl

Each line has a model's `reply`, its `shape`, and the `source_answer` that the recorder read in it,
if any. The replies were asked for JSON with the fields `Reasoning` and `Answer`.
"""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from council_adapters.models.answer_text import answer_text
from council_core.services.model_calls.output_schema import (
    Answer,
    Form,
    Label,
    Malformed,
    Speech,
    filled,
)

HOLD_AN_ANSWER = ("broken_with_answer", "later_object")
COLUMNS = ("replies", "read", "recorded", "differ")


class Recorded(Answer):
    reasoning: Annotated[Speech, AfterValidator(filled), Field(alias="Reasoning")]
    answer: Annotated[Label, AfterValidator(filled), Field(alias="Answer")]


def count(row: dict[str, str]) -> Counter[str]:
    try:
        answer = Form(Recorded).read(answer_text(row["reply"])).answer
    except Malformed:
        return Counter(replies=1)
    recorded = row["source_answer"].casefold()
    differs = bool(recorded) and recorded != answer.casefold()
    return Counter(replies=1, read=1, recorded=int(bool(recorded)), differ=int(differs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("replies", type=Path)
    shapes: dict[str, Counter[str]] = defaultdict(Counter)
    with parser.parse_args().replies.open(encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            shapes[row["shape"]] += count(row)
    print("| Shape | Replies | Read | Of those, with a recorded answer | Which differs |")
    print("|---|---|---|---|---|")
    shapes["broken or later, together"] = sum((shapes[s] for s in HOLD_AN_ANSWER), Counter())
    for shape, counts in shapes.items():
        print(f"| {shape} | {' | '.join(str(counts[column]) for column in COLUMNS)} |")


if __name__ == "__main__":
    main()
