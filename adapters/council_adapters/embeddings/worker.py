"""The process that holds the local model.

It answers in lines of JSON: first with null once the model is loaded, or with why it is not,
and then with vectors for each list of texts, until its input ends.
"""

import json
import os
import sys
import textwrap
from contextlib import suppress
from pathlib import Path
from typing import Any

_SETTINGS = ["config.json", "special_tokens_map.json", "tokenizer.json", "tokenizer_config.json"]
_MOST_PIECES = 8


def main(cache_dir: str, name: str, weights: str, window: str) -> None:
    answers, sys.stdout = sys.stdout, sys.stderr  # A library's print must not pass for an answer.

    def answer(value: object) -> None:
        answers.write(f"{json.dumps(value)}\n")
        answers.flush()

    if sys.platform != "win32":
        os.nice(5)
    try:
        model = _load(name, weights, _download(name, [weights, *_SETTINGS], cache_dir))
    except Exception as error:
        answer(type(error).__name__)
        return
    answer(None)
    for line in sys.stdin:
        answer([_embed(model, pieces(text, int(window))) for text in json.loads(line)])


def pieces(text: str, window: int) -> list[str]:
    """Returns a text's start in pieces of about so many bytes. With no window, it stays whole."""
    if not window or (size := len(text.encode())) <= window:
        return [text]
    width = window * len(text) // size
    return textwrap.wrap(text[: width * _MOST_PIECES], width) or [""]


def _embed(model: Any, texts: list[str]) -> list[float]:
    """Returns one unit vector for the pieces of a text, in which the longer count for more."""
    # One text at a time is as fast on one thread, and pads nothing.
    vectors = zip(model.embed(texts, batch_size=1), texts, strict=True)
    total: Any = sum(vector * max(len(text), 1) for vector, text in vectors)
    unit: list[float] = (total / (total @ total) ** 0.5).tolist()
    return unit


def _download(name: str, files: list[str], cache_dir: str) -> str:
    """Returns the model's folder. fastembed's own download takes long to admit being offline."""
    from huggingface_hub import snapshot_download

    with suppress(OSError):
        folder = snapshot_download(
            name, cache_dir=cache_dir, allow_patterns=files, local_files_only=True
        )
        if all(Path(folder, file).exists() for file in files):
            return folder
    return snapshot_download(name, cache_dir=cache_dir, allow_patterns=files)


def _load(name: str, weights: str, folder: str) -> Any:
    import onnxruntime
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    onnxruntime.disable_telemetry_events()
    TextEmbedding.add_custom_model(
        model=name,
        pooling=PoolingType.MEAN,
        normalization=True,
        sources=ModelSource(hf=name),
        dim=384,
        model_file=weights,
    )
    return TextEmbedding(name, cache_dir=folder, specific_model_path=folder, threads=1)


if __name__ == "__main__":
    main(*sys.argv[1:])
