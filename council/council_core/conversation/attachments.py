"""Keeps what was read of a file as evidence: its text, and its pictures for those who can see."""

from council_core.domain.debate.evidence import Evidence
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import MOST_IMAGES, Attachment, Picture
from council_core.ports.documents import Reading, both_warnings
from council_core.reasons import Reason
from council_core.services.engine import Engine
from council_core.services.knowledge import ocr


async def keep_attachment(
    engine: Engine, debate: Debate, piece: Evidence, name: str, reading: Reading, data: bytes | None
) -> Attachment:
    """Stores a reading. OCR is slow, so it runs only if some member would miss a picture."""
    knowledge, place, scans = engine.knowledge, debate.opened.place, ocr.scans_of(reading)
    sight = await _who_can_see(engine, debate) if scans else []
    shown = scans[:MOST_IMAGES] if any(sight) else []
    unseen: tuple[str, ...] = ()
    if not all(sight) or shown != scans:
        reading, missed, obstacle = await ocr.recognize(engine.reader, reading)
        reading = ocr.without(reading, [each for each in missed if each not in shown], obstacle)
        unseen = tuple(each.locator for each in missed if each in shown and not all(sight))
    if reading.image and not shown and not reading.sections:
        return Attachment(name=name, problem=Reason.of("NOT_READ.picture", name=name))

    file = Attachment(name=name, problem=reading.warning)
    if any(unseen):
        warning = Reason.of("PARTLY_READ.scans_unseen", locators=unseen)
        file = Attachment(name=name, problem=both_warnings(reading.warning, warning))
    if reading.sections or not shown:
        kept = await knowledge.learn(place, piece.author, reading, debate=debate.id, original=data)
        file = file.model_copy(update={"document": kept.id, "passages": kept.passages})
    for scan in shown:
        picture = Reading(reading.title, image=scan.image)
        key = await knowledge.keep_image(place, piece.author, picture, debate=debate.id)
        file = file.with_picture(
            Picture(locator=scan.locator, key=key, media_type=scan.image.media_type)
        )
    return file


async def _who_can_see(engine: Engine, debate: Debate) -> list[bool]:
    await engine.models.ready()
    models = [seat.model for seat in debate.seats] or [debate.opened.moderator_model]
    return [bool(model and engine.models.profile(model).sees_images) for model in models]
