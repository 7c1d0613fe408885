"""The catalogues, as the `Wording` port through which a debate's stages reach them."""

from typing import Any

from council_core.domain.councils.roles import Role
from council_core.presentation.messages import message
from council_core.presentation.messages.library import role_focus, role_title


class CatalogueWording:
    def message(self, key: str, /, **params: Any) -> str:
        return message(key, **params)

    def role(self, role: Role) -> Role:
        return role.model_copy(update={"title": role_title(role), "focus": role_focus(role)})
