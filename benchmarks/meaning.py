"""Whether a model's floor parts related texts from unrelated: python -m benchmarks.meaning [MODEL]

MODEL is a value of COUNCIL_EMBEDDING_MODEL. It is `multilingual` if left out, a large download.
"""

import argparse
import asyncio
import tomllib
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from council_adapters.embeddings.choice import embedder_for
from council_adapters.embeddings.local import LocalEmbedder
from council_core.presentation.messages import explain
from council_core.services.knowledge.embeddings import TimedEmbedder

PAIRS = tomllib.loads(Path(__file__).with_name("meaning_pairs.toml").read_text("utf-8"))
SUBJECTS = list(PAIRS)
TEXTS = [(subject, code) for subject in SUBJECTS for code in PAIRS[subject]]
NOTES_IN_A_PASSAGE = {"one note": 1, "five notes": 5}
"""Five notes are nearly as long as a document's passage, of which a question touches a part."""
OFF_TOPIC = [
    "Who won the football match on Sunday?",
    "¿Cómo se afina una guitarra?",
    "Quelle est la plus haute montagne d'Afrique ?",
    "Wie oft muss man Orchideen gießen?",
    "Quando caiu o Império Romano?",
    "猫为什么喜欢晒太阳？",
    "将棋の駒の動かし方を教えてください。",
    "토성의 고리는 무엇으로 되어 있나요?",
]
STEPS = (-0.08, -0.04, 0, 0.04, 0.08)
"""How far from the model's floor each of those that it is compared with is."""


def run_of(subject, length):
    """This subject and those that follow it, going round."""
    return (SUBJECTS * 2)[SUBJECTS.index(subject) :][:length]


async def vectors(embedder, texts):
    while not (found := await embedder.embed(texts, None)):
        if embedder.failure.key != "EMBEDDING_UNAVAILABLE.loading":
            raise SystemExit(explain(embedder.failure))
        await asyncio.sleep(1)
    return np.array(found)


async def measure(embedder):
    questions = await vectors(embedder, [PAIRS[subject][code][0] for subject, code in TEXTS])
    off_topic = await vectors(embedder, OFF_TOPIC)
    await embedder.warm()
    floors = [embedder.floor + step for step in STEPS]
    print(f"{embedder.model}, whose floor is {embedder.floor:.2f}")
    print(f"{'Pairs that reach':42} pairs", *(f"{floor:5.2f}" for floor in floors))
    same = np.array([[asked == written for _, written in TEXTS] for _, asked in TEXTS])
    for name, length in NOTES_IN_A_PASSAGE.items():
        held = [(run_of(subject, length), code) for subject, code in TEXTS]
        texts = [" ".join(PAIRS[each][code][1] for each in run) for run, code in held]
        passages = await vectors(embedder, texts)
        cosines = questions @ passages.T
        related = np.array([[subject in run for run, _ in held] for subject, _ in TEXTS])
        for kind, pairs in {
            "answered, same language": cosines[related & same],
            "answered, across languages": cosines[related & ~same],
            "another subject": cosines[~related],
            "off topic": off_topic @ passages.T,
        }.items():
            shares = (f"{(pairs >= floor).mean():5.0%}" for floor in floors)
            print(f"{f'{name}, {kind}':42} {pairs.size:5}", *shares)


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default="multilingual")
    folder = user_cache_path("council") / "models"
    model = embedder_for(parser.parse_args().model, api_base=None, api_key=None, cache_dir=folder)
    if model is None:
        parser.error("there is nothing to measure with no model")
    try:
        await measure(TimedEmbedder(model, None))
    finally:
        if isinstance(model, LocalEmbedder):
            await model.aclose()


if __name__ == "__main__":
    asyncio.run(main())
