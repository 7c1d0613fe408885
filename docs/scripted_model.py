"""What the model stand-in writes for the pictures: the lines of script.toml."""

import tomllib
from pathlib import Path

from tests.scripts import in_round
from tests.standins.models import Call, default_answer

HERE = Path(__file__).parent
SCRIPT = tomllib.loads((HERE / "script.toml").read_text(encoding="utf-8"))


def write(call: Call) -> dict[str, object]:
    answer = default_answer(call)
    scene = "opening" if in_round(1)(call) else "informed" if is_informed(call) else "debate"
    line = next((each for each in SCRIPT[scene] if each["member"] == call.member), None)
    if line is None:
        lines = SCRIPT[call.purpose]
    elif call.purpose == "ballot":
        lines = {**line, "choice": line["answer"], "reason": line["point"]}
    else:
        stance = "critique" if line["member"] == "Critic" else "affirm"
        lines = {**line, "stance": stance, "question": "What would prove you wrong?"}
    blank = {key: "" if str(value).startswith("Call ") else value for key, value in answer.items()}
    return {key: lines.get(key, value) for key, value in blank.items()}


def is_informed(call: Call) -> bool:
    return "PDF invoicing" in call.prompt
