"""The tokens and room links that the operator has ended before their time."""

from council_core.ports.stores import Values


class Revocations:
    """Each is known by its token's id. All of a debate's room links have the debate's."""

    def __init__(self, values: Values) -> None:
        self._values = values

    async def add(self, token_id: str) -> None:
        await self._values.put(_name(token_id), "revoked")

    async def has(self, token_id: str) -> bool:
        return await self._values.get(_name(token_id)) is not None


def _name(token_id: str) -> str:
    return f"revoked:{token_id}"
