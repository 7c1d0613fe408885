"""Recognises the text in a picture, with the models that come inside the rapidocr package."""

import io
from typing import Any

from PIL import Image

from council_adapters.documents.parsers.layout import Box, Phrase, laid_out, level_lines
from council_adapters.documents.parsers.outline import Outline
from council_adapters.documents.parsers.source import Source

_SETTINGS = {
    "Global.use_cls": False,  # It turns some upright lines over.
    # Each thread takes memory from the parser's cap.
    "EngineConfig.onnxruntime.intra_op_num_threads": 2,
    "EngineConfig.onnxruntime.inter_op_num_threads": 1,
}


def read(source: Source, outline: Outline) -> None:
    picture = Image.open(io.BytesIO(source.data)).convert("RGB")
    if picture.getcolors(1):  # One colour holds no text, and the models take seconds to load.
        return
    from rapidocr import RapidOCR

    found: Any = RapidOCR(params=_SETTINGS)(picture)
    phrases = []
    for at, text in enumerate(found.txts or ()):
        xs, ys = found.boxes[at].T
        phrases.append(Phrase(text, Box(min(xs), -max(ys), max(xs), -min(ys))))
    for part in laid_out(level_lines(phrases)):
        outline.add_part(part)
