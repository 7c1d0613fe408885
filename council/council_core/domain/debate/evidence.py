"""A piece of evidence as it now stands, after any corrections and the reading of its files."""

from dataclasses import dataclass

from council_core.domain.debate.values import Attachment, RepliedTo
from council_core.domain.people import Person
from council_core.text import clip, says_more_than

LONG_TEXT = "the message"
"""The name of the attachment under which long typed evidence is indexed."""
FILE_PATIENCE = 30
"""Seconds that a debate waits to learn whether a file that came with no words can be read."""


@dataclass
class Evidence:
    number: int
    author: Person
    text: str
    origin: str | None
    changed_at: float
    unread: tuple[str, ...] = ()
    attachments: tuple[Attachment, ...] = ()
    admitted: bool = False
    """A step has opened with it, so it is in every prompt."""
    pending: bool = True
    """It was added, corrected or withdrawn since the last round or ballot opened."""
    previewed: bool = False
    """It is pending, but the moderator has been shown it as it stands."""
    corrected: bool = False
    """It was edited after it had been admitted."""
    withdrawn: bool = False
    replies_to: RepliedTo | None = None
    after_check: int = 0
    """How many checks had been made when it came, or was last edited."""

    @property
    def label(self) -> str:
        return f"E{self.number}"

    @property
    def names(self) -> tuple[str, ...]:
        """The names of its files and links, read or not."""
        return *(each.name for each in self.attachments), *self.unread

    @property
    def is_blank(self) -> bool:
        """Whether it is only files or links, none of which has given anything to weigh so far."""
        names = [*self.unread, *(each.name for each in self.attachments)]
        has_content = len(self.failed_files) < len(self.attachments)
        return bool(names) and not has_content and not says_more_than(self.text, names)

    @property
    def is_unreadable(self) -> bool:
        return self.is_blank and not self.unread

    @property
    def failed_files(self) -> list[str]:
        """The names of its files and links that gave neither text nor a picture."""
        return [each.name for each in self.attachments if not each.stored_as]

    def title_of(self, attachment: Attachment) -> str:
        if attachment.name == LONG_TEXT:
            return self.label
        return f"{self.label}, {clip(attachment.name, 80)}"
