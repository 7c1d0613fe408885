"""What the model server says: answers of a realistic length, which keep the debate going.

An answer depends on its prompt alone, so the floor is sent exactly what Council was.
"""

import random
import zlib

from tests.standins.models import default_answer

TURN_WORDS = 120
SUMMARY_WORDS = 180
"""As many as the fields of a brief add up to."""
OPTIONS = ("Rewrite it in stages", "Keep the monolith")

VOCABULARY = (
    "the team would spend a year on billing before any customer sees change and each release "
    "already takes two weeks because tests share one database so costs rise while our risk of "
    "an outage stays about where it is today unless ownership becomes clear first"
)


def write(call):
    chance = random.Random(zlib.crc32(call.prompt.encode()))

    def words(count):
        return " ".join(chance.choices(VOCABULARY.split(), k=count)).capitalize() + "."

    if call.schema is None:
        return words(SUMMARY_WORDS if call.prompt.startswith("Summarise") else TURN_WORDS)
    asked = call.schema["properties"]
    fields = _FIELDS[call.purpose](words, OPTIONS[call.member == "Critic"], asked)
    return default_answer(call) | {name: fields[name] for name in asked if name in fields}


def _frame(words, _option, _asked):
    criteria = [words(3) for _ in range(3)]
    return {"framing": words(40), "options": OPTIONS, "criteria": criteria, "stakes": words(15)}


def _turn(words, option, asked):
    peers = asked["critique_of"]["items"]["enum"] if "critique_of" in asked else []
    speech = " ".join([words(10), *peers[:1], words(TURN_WORDS - 10 - len(peers[:1]))])
    return {
        "reasoning": speech,
        "explanation": speech,  # Claude's name for it
        "answer": option,
        "point": words(12),
        "stance": "critique",
        "critique_of": peers[:1],
        "changed_by": "",
        "question": words(15),
        "probe_answer": words(10),
    }


def _review(words, _option, asked):
    members = asked["furthest"]["items"]["enum"]
    return {
        # Council goes by the option that a member named, so the split stays three to one.
        "options": [
            {"id": "A", "label": OPTIONS[0], "members": members[1:]},
            {"id": "B", "label": OPTIONS[1], "members": members[:1]},
        ],
        "disagreement": words(15),
        "furthest": members[:2],
        # A member with a question to answer is always called, so all four speak in every round.
        "interventions": [
            {"member": member, "kind": "probe", "text": words(10)} for member in members[1:]
        ],
    }


def _ballot(words, option, _asked):
    return {"reason": words(20), "choice": option, "error": ""}


def _brief(words, _option, asked):
    camp = asked["disagreements"]["items"]["properties"]["camps"]["items"]
    members = camp["properties"]["members"]["items"]["enum"]
    camps = [{"position": words(10), "members": side} for side in (members[:1], members[1:])]
    return {
        "summary": words(70),
        "disagreements": [{"issue": words(6), "camps": camps}],
        "risks": [words(12) for _ in range(3)],
        "next_steps": [words(12) for _ in range(3)],
        "would_change": [words(12)],
        "departs_from": "",
    }


_FIELDS = {"frame": _frame, "turn": _turn, "review": _review, "ballot": _ballot, "brief": _brief}
