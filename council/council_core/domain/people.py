"""Who is asking, and from where. Surfaces fill these from verified facts, never from a request."""

from dataclasses import dataclass
from enum import StrEnum

from council_core.record import Record

LOCAL_WORKSPACE = "local"
"""The operator's own: the terminal, MCP, and tokens that name no workspace."""


class Surface(StrEnum):
    DISCORD = "discord"
    SLACK = "slack"
    TERMINAL = "terminal"
    WEB = "web"

    @property
    def is_chat(self) -> bool:
        return self in {Surface.DISCORD, Surface.SLACK}

    @property
    def shows_drafts(self) -> bool:
        """An edit on Slack loses the speaker's name and face, so turns go there whole."""
        return self is not Surface.SLACK


class Person(Record):
    id: str
    name: str

    @property
    def is_guest(self) -> bool:
        """Whether they are known only by the room link that they hold."""
        return self.id.startswith("guest:")


class Place(Record):
    surface: Surface
    workspace: str
    """`discord:SERVER_ID`, `slack:TEAM_ID`, `local`, or the one that a token names."""
    channel: str
    thread: str | None = None
    private_to: str | None = None
    """The private channel or thread that this is in. What is said there is found only there."""
    shared: bool = False
    """Another organisation is in the channel. It is private too, and has only its own memory."""

    @property
    def is_public(self) -> bool:
        """Whether the whole workspace can read here, and nobody else: not private, not shared."""
        return self.private_to is None

    def can_see(self, private_to: str | None) -> bool:
        return private_to is None or private_to == self.private_to


class Caller(Record):
    person: Person
    place: Place
    admin: bool = False
    """Of the workspace."""
    operator: bool = False
    """Whoever runs the installation. Only they may choose any model."""
    paced: bool = True
    """A person is reading along. Programs get no waits."""
    streamed: bool = True
    """Someone may be watching the words arrive."""


@dataclass(frozen=True)
class Payer:
    """Whose spending caps a model call counts against."""

    workspace: str
    person: Person
    """Counted within the workspace."""
    debate: str | None = None
    incidental: bool = False
    """The call is no step of the debate, as when a reply is sorted or answered. It counts in what
    the debate cost, but not against the debate's cap."""
