"""A case's files, and the case as one message, which the single reply and the judge are given."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from council_adapters.evaluation.decisions.case_files import Case
from council_adapters.evaluation.files import BadEvaluationFile, read_bytes
from council_adapters.evaluation.live.debater import LateFact, digest
from council_core.conversation.uploads import Upload
from council_core.debate.prompting.prompts import fenced, prompt
from council_core.debate.prompting.tokens import shortened, tokens_in
from council_core.ports.documents import Reader
from council_core.text import paragraphs


@dataclass(frozen=True)
class Material:
    case: Case
    uploads: Mapping[str, Upload]
    texts: Mapping[str, str]
    """Each file as the council's own reader gives it."""

    @classmethod
    async def load(cls, case: Case, folder: Path, reader: Reader) -> "Material":
        """Raises CouncilError if a file is missing or gives no text."""
        uploads, texts = {}, {}
        for name in case.every_file:
            data = await asyncio.to_thread(read_bytes, path := folder / name)
            uploads[name], reading = Upload.of(path.name, data), await reader.read(path.name, data)
            if reading.image:
                raise BadEvaluationFile(path, "picture")
            texts[name] = paragraphs(*(f"{s.locator}\n{s.text}".strip() for s in reading.sections))
        return cls(case, uploads, texts)

    @property
    def key(self) -> str:
        """The same for as long as what the contenders are given is."""
        case = self.case
        return digest(repr([case.id, case.question, case.files, case.late, self.texts]))

    @property
    def late(self) -> list[LateFact]:
        return [LateFact(fact.text, self.files(fact.files)) for fact in self.case.late]

    def files(self, names: Sequence[str]) -> list[Upload]:
        return [self.uploads[name] for name in names]

    def message(self, room: int) -> tuple[str, bool]:
        """Returns it all as one message of about `room` tokens, and whether that is whole."""
        room -= tokens_in(self._with(dict.fromkeys(self.texts, "")))
        shown = {}
        for place, (name, text) in enumerate(sorted(self.texts.items(), key=lambda t: len(t[1]))):
            shown[name] = shortened(text, max(room // (len(self.texts) - place), 0))
            room -= tokens_in(shown[name])
        whole = shown == self.texts
        return paragraphs(self._with(shown), None if whole else prompt("evaluation.cut")), whole

    def _with(self, texts: Mapping[str, str]) -> str:
        def attached(names: Sequence[str]) -> list[str]:
            return [fenced("source", texts[name], id=self.uploads[name].name) for name in names]

        parts = [self.case.question, *attached(self.case.files)]
        for fact in self.case.late:
            parts += [prompt("evaluation.later", text=fact.text), *attached(fact.files)]
        return paragraphs(*parts)
