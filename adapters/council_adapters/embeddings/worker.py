"""The process that holds the local model.

It answers in lines of JSON: first with null once the model is loaded, or with why it is not,
and then with vectors for each list of texts, until its input ends.
"""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

_WEIGHTS = "onnx/model.onnx"
_FILES = [
    _WEIGHTS,
    "config.json",
    "special_tokens_map.json",
    "tokenizer.json",
    "tokenizer_config.json",
]


def main(name: str, cache_dir: str) -> None:
    answers, sys.stdout = sys.stdout, sys.stderr  # A library's print must not pass for an answer.

    def answer(value: object) -> None:
        answers.write(f"{json.dumps(value)}\n")
        answers.flush()

    if sys.platform != "win32":
        os.nice(5)
    try:
        model = _load(name, _download(name, cache_dir))
    except Exception as error:
        answer(type(error).__name__)
        return
    answer(None)
    for line in sys.stdin:
        # One text at a time is as fast on one thread, and pads nothing.
        answer([vector.tolist() for vector in model.embed(json.loads(line), batch_size=1)])


def _download(name: str, cache_dir: str) -> str:
    """Returns the model's folder. fastembed's own download takes long to admit being offline."""
    from huggingface_hub import snapshot_download

    with suppress(OSError):
        folder = snapshot_download(
            name, cache_dir=cache_dir, allow_patterns=_FILES, local_files_only=True
        )
        if all(Path(folder, file).exists() for file in _FILES):
            return folder
    return snapshot_download(name, cache_dir=cache_dir, allow_patterns=_FILES)


def _load(name: str, folder: str) -> Any:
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
        model_file=_WEIGHTS,
    )
    return TextEmbedding(name, cache_dir=folder, specific_model_path=folder, threads=1)


if __name__ == "__main__":
    main(*sys.argv[1:])
