"""Pictures, made upright and small enough for every provider, without their metadata."""

import io

from pi_heif import register_heif_opener
from PIL import Image as Pillow
from PIL import ImageFile, ImageOps

from council_adapters.documents import limits
from council_adapters.documents.parsers.outline import Outline
from council_adapters.documents.parsers.source import Source
from council_core.ports.documents import Unreadable
from council_core.ports.models import Image
from council_core.reasons import Reason

LONGEST_SIDE = 1568

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "HEIF")
_LARGEST_PNG = 2 * limits.MB

register_heif_opener()


def read(source: Source, outline: Outline) -> None:
    opened = _opened(source.data)
    photo = opened.format in {"JPEG", "MPO", "HEIF"}
    frames = 1 if photo else getattr(opened, "n_frames", 1)
    if frames > 1 and opened.format == "TIFF":  # as scanners and fax machines save pages
        for frame in range(frames):
            outline.add_scan(f"page {frame + 1}", lambda at: scan_of(source.data, at), frame)
        return
    flat = _flattened(opened)
    outline.image = encoded(flat, "jpeg" if photo else "png")  # PNG keeps a screenshot sharp.
    if not photo and len(outline.image.data) > _LARGEST_PNG:
        outline.image = encoded(flat, "jpeg")
    if frames > 1:
        outline.warn(Reason.of("PARTLY_READ.frames", frames=frames))


def can_open(data: bytes) -> bool:
    try:
        _opened(data)
    except (OSError, Unreadable):
        return False
    return True


def scan_of(data: bytes, frame: int = 0) -> Image:
    return encoded(_flattened(_opened(data, frame)), "jpeg")


def encoded(picture: Pillow.Image, kind: str) -> Image:
    file = io.BytesIO()
    picture.save(file, kind, quality=85)
    return Image(f"image/{kind}", file.getvalue())


def _opened(data: bytes, frame: int = 0) -> ImageFile.ImageFile:
    try:
        opened = Pillow.open(io.BytesIO(data), formats=_FORMATS)
    except Pillow.DecompressionBombError as error:
        raise Unreadable("TOO_MANY_PIXELS", megapixels=limits.MAX_PIXELS // 10**6) from error
    if frame:
        opened.seek(frame)
    if opened.width * opened.height > limits.MAX_PIXELS:
        raise Unreadable("TOO_MANY_PIXELS", megapixels=limits.MAX_PIXELS // 10**6)
    return opened


def _flattened(opened: Pillow.Image) -> Pillow.Image:
    """Returns a picture upright, scaled down, and on white where it was transparent."""
    opened.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
    ImageOps.exif_transpose(opened, in_place=True)
    # Converting 16-bit grey directly would clip it to white.
    eight_bit = opened.point(lambda v: v / 256) if opened.mode.startswith("I;16") else opened
    picture = eight_bit.convert("RGBA")
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Pillow.Resampling.LANCZOS)
    flat = Pillow.new("RGB", picture.size, "white")
    flat.paste(picture, mask=picture)
    return flat
