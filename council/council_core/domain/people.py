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

    @property
    def memories(self) -> set[str | None]:
        """The audiences whose documents and decisions a prompt here may hold. None is everyone."""
        return {self.private_to} if self.shared else {None, self.private_to}

    @property
    def readable(self) -> set[str | None]:
        """The audiences whose things can be listed, read and erased here.

        They include what the channel said while it was private, even if it no longer is.
        """
        return self.memories | {self.channel}

    def can_see(self, other: "Place") -> bool:
        """Whether a debate that was held in the other place can be read here."""
        own = other.is_public and other.channel == self.channel
        return own or other.private_to in self.readable

    def narrowed_by(self, other: "Place") -> "Place":
        """Returns this place, with an audience no wider than the other's."""
        private_to, shared = self.private_to or other.private_to, self.shared or other.shared
        return self.model_copy(update={"private_to": private_to, "shared": shared})


class Caller(Record):
    person: Person
    place: Place
    admin: bool = False
    """Of the workspace."""
    operator: bool = False
    """Whoever runs the installation. Only they may choose any model."""
    zone: str = "UTC"
    """Their IANA time zone, where the surface gives it."""
    locale: str | None = None
    """Their own language, such as `pt-BR`, where the surface gives it."""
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
    visitor: bool = False
    """Someone else started the debate."""
