"""Asking for a quick answer, and going on from one to a debate."""

from collections.abc import Sequence
from contextlib import suppress

from council_core.commands.questions import Questions
from council_core.conversation.reply import Reply
from council_core.conversation.summons import answer_id
from council_core.conversation.uploads import Upload
from council_core.debate.driver import drive
from council_core.debate.formats.quick import choose_members, fitting_members, named_seats
from council_core.domain.councils.council import Council
from council_core.domain.debate import events as ev
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Attachment, Format
from council_core.errors import CouncilError
from council_core.ports.documents import Reading
from council_core.ports.log import AlreadyOpen
from council_core.ports.models import Image
from council_core.reasons import Reason
from council_core.services.debates import Debates
from council_core.services.engine import Engine
from council_core.services.seating import seat_members
from council_core.services.track_records import load_record
from council_core.text import id_for, new_id


class QuickAnswers:
    def __init__(
        self, engine: Engine, debates: Debates, questions: Questions, mention: Reply | None
    ) -> None:
        self._engine = engine
        self._debates = debates
        self._questions = questions
        self._mention = mention

    async def open(self, question: str, council: Council | None, uploads: Sequence[Upload]) -> str:
        """Opens a quick answer, and returns its id. With no members, plain rules pick some."""
        engine, mention = self._engine, self._mention
        council = council if council and council.members else None
        if council:
            seats = await self._questions.seats(council)
        else:
            seats = seat_members(fitting_members(question), (), engine.models)
        opened = await self._questions.opening(question, seats, council, rounds=0)
        chosen = choose_members(seats, await load_record(engine.storage, opened.place.workspace))
        quick = {
            "format": Format.QUICK,
            "seats": chosen,
            "bench": tuple(seat for seat in seats if council and seat not in chosen),
            "mention": mention and mention.id,
            "pace": None,
            "streamed": False,
        }
        quick_id = answer_id(mention) if mention else new_id()
        with suppress(AlreadyOpen):
            await self._questions.open(opened.model_copy(update=quick), uploads, quick_id)
        return quick_id

    async def answered(self, quick_id: str) -> Debate:
        """Runs a quick answer here, for a caller who is waiting, and returns it."""
        await drive(self._engine, quick_id)
        quick = await self._debates.ended(quick_id)
        if quick.ending is None:
            return quick
        if quick.ending.code == "NO_QUORUM":
            raise CouncilError.because(quick.ending)
        raise CouncilError("DEBATE_FAILED.quick", ending=quick.ending)

    async def debate(self, quick: Debate) -> tuple[str, bool]:
        """Opens a debate on a quick answer's openings. Returns its id, and whether it is new."""
        asked, debate_id = quick.opened, id_for(f"debate on {quick.id}")
        seats = (*named_seats(self._engine.wording, quick), *asked.bench)
        opened = await self._questions.opening(asked.question, seats, remembers=asked.remembers)
        kept = ("council", "voting", "discussion", "mention")
        same = {name: getattr(asked, name) for name in kept}
        place = opened.place.narrowed_by(asked.place)
        own = {"continues": quick.id, "place": place, "language": quick.language}
        opened = opened.model_copy(update=same | own)

        files = quick.evidence[0].attachments if quick.evidence else ()
        names = tuple(each.name for each in files)
        attached = ev.EvidenceAdded(number=0, author=asked.starter, text="", unread=names)
        turns = (ev.TurnTaken(turn=turn) for turn in quick.latest_round.turns.values())
        events: list[ev.Event] = [attached] if files else []
        checks = (ev.CheckDone(check=check) for check in quick.checks.values())
        events += [ev.RoundOpened(round=1), *checks, *turns]
        try:
            await self._questions.start_log(opened, *events, debate_id=debate_id)
        except AlreadyOpen:
            return debate_id, False
        if files:
            debate = await self._engine.journal.load(debate_id)
            copies = tuple([await self._copy(each, quick, debate) for each in files])
            read = ev.EvidenceRead(number=0, attachments=copies)
            await self._debates.amend(debate_id, lambda _: [read])
        await self._debates.start(debate_id)
        return debate_id, True

    async def _copy(self, file: Attachment, quick: Debate, debate: Debate) -> Attachment:
        """Returns a file as the new debate's own, since evidence is found and erased by debate."""
        knowledge, place, author = (
            self._engine.knowledge,
            debate.opened.place,
            debate.opened.starter,
        )
        copy = Attachment(name=file.name, problem=file.problem)
        if file.document and (kept := await knowledge.copy_evidence(file.document, quick, debate)):
            copy = copy.model_copy(update={"document": kept.id, "passages": kept.passages})
        for picture in file.pictures:
            if data := await knowledge.image(picture.key):
                reading = Reading(file.name, image=Image(picture.media_type, data))
                key = await knowledge.keep_image(place, author, reading, debate=debate.id)
                copy = copy.with_picture(picture.model_copy(update={"key": key}))
        if copy.stored_as:
            return copy
        problem = file.problem or Reason.of("NOT_READ.fault", name=file.name)
        return Attachment(name=file.name, problem=problem)
