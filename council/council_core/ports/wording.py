"""Our own words, for the few that a log stores: a demonstration's speeches, and members' names."""

from typing import Any, Protocol

from council_core.domain.councils.roles import Role


class Wording(Protocol):
    """Each method answers in the language that is being written."""

    def message(self, key: str, /, **params: Any) -> str:
        """Returns the catalogue's message with this key, filled in."""
        ...

    def role(self, role: Role) -> Role:
        """Returns a built-in role with its title and focus translated, and any other as it is."""
        ...
