"""Pictures, made upright and small enough for every provider, without their metadata."""

import io

from PIL import Image as Pillow
from PIL import ImageOps

from council_adapters.documents import limits
from council_adapters.documents.parsers.source import Source
from council_core.ports.documents import Reading, Unreadable
from council_core.ports.models import Image
from council_core.reasons import Reason

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")
_LONGEST_SIDE = 1568
_LARGEST_PNG = 2 * limits.MB


def read(source: Source) -> Reading:
    try:
        opened = Pillow.open(io.BytesIO(source.data), formats=_FORMATS)
    except Pillow.DecompressionBombError as error:
        raise Unreadable("TOO_MANY_PIXELS", megapixels=limits.MAX_PIXELS // 10**6) from error
    if opened.width * opened.height > limits.MAX_PIXELS:
        raise Unreadable("TOO_MANY_PIXELS", megapixels=limits.MAX_PIXELS // 10**6)

    photo = opened.format in {"JPEG", "MPO"}
    frames = 1 if photo else getattr(opened, "n_frames", 1)
    opened.draft(None, (_LONGEST_SIDE, _LONGEST_SIDE))
    ImageOps.exif_transpose(opened, in_place=True)
    # Converting 16-bit grey directly would clip it to white.
    eight_bit = opened.point(lambda v: v / 256) if opened.mode.startswith("I;16") else opened
    picture = eight_bit.convert("RGBA")
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE), Pillow.Resampling.LANCZOS)
    flat = Pillow.new("RGB", picture.size, "white")
    flat.paste(picture, mask=picture)

    image = _encoded(flat, "jpeg" if photo else "png")  # PNG keeps a screenshot's text sharp.
    if not photo and len(image.data) > _LARGEST_PNG:
        image = _encoded(flat, "jpeg")
    warning = Reason.of("PARTLY_READ.frames", frames=frames) if frames > 1 else None
    return Reading(source.name, image=image, warning=warning)


def _encoded(picture: Pillow.Image, kind: str) -> Image:
    file = io.BytesIO()
    picture.save(file, kind, quality=85)
    return Image(f"image/{kind}", file.getvalue())
