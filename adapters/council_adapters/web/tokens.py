"""Signed tokens. All that the gateway knows of a caller comes from one."""

import math
import re
import secrets
import time

import jwt
from pydantic import ValidationError

from council_core.domain.debate.state import Debate
from council_core.domain.people import LOCAL_WORKSPACE, Caller, Person, Place, Surface
from council_core.errors import CouncilError
from council_core.record import Record

DAY = 86_400
TOKEN_DAYS = 30
LINK_DAYS = 7

_ALGORITHM, _AUDIENCE = "HS256", "council"
_WORKSPACE = re.compile(r"[\w.:@-]{1,100}")


class Unauthorized(CouncilError):
    def __init__(self, cause: str) -> None:
        super().__init__("UNAUTHORIZED", f"{cause} The operator makes one with `council token`.")


class Grant(Record):
    """A token's claims."""

    workspace: str
    exp: int
    jti: str
    """What its requests are counted by."""
    debate: str | None = None
    """A room link's token opens this debate, and nothing else."""
    private_to: str | None = None

    @property
    def caller(self) -> Caller:
        place = Place(
            surface=Surface.WEB, workspace=self.workspace, channel="web", private_to=self.private_to
        )
        if self.debate:
            guest = Person(id=f"guest:{self.debate}", name="Guest")
            return Caller(person=guest, place=place, paced=False)
        operator = self.workspace == LOCAL_WORKSPACE
        name = "Operator" if operator else "Admin"
        person = Person(id=name.lower(), name=name)
        return Caller(person=person, place=place, admin=True, operator=operator, paced=False)


class Tokens:
    def __init__(self, secret: str) -> None:
        self._secret = secret

    def for_workspace(self, workspace: str = LOCAL_WORKSPACE, days: float = TOKEN_DAYS) -> str:
        if not _WORKSPACE.fullmatch(workspace):
            raise CouncilError(
                "INVALID_WORKSPACE",
                "A workspace's name is up to 100 letters, digits and . : @ _ -, "
                "such as acme, discord:SERVER_ID or slack:TEAM_ID.",
            )
        if not 0 < days <= 3650:
            raise CouncilError("INVALID_DAYS", "`days` must be above 0, and at most 3,650.")
        expiry = math.ceil(time.time() + days * DAY)
        return self._signed(Grant(workspace=workspace, exp=expiry, jti=secrets.token_urlsafe(9)))

    def for_room(self, debate: Debate) -> str:
        # Counted in whole days from the log, so that drawing a card again gives the same link.
        expiry = (math.ceil(debate.entries[-1].at / DAY) + LINK_DAYS) * DAY
        place = debate.opened.place
        return self._signed(
            Grant(
                workspace=place.workspace,
                exp=expiry,
                jti=debate.id,
                debate=debate.id,
                private_to=place.private_to,
            )
        )

    def verify(self, token: str) -> Grant:
        try:
            claims = jwt.decode(token, self._secret, [_ALGORITHM], audience=_AUDIENCE)
            del claims["aud"]
            return Grant.model_validate(claims)
        except jwt.ExpiredSignatureError:
            raise Unauthorized("That token has expired.") from None
        except (jwt.InvalidTokenError, ValidationError):
            raise Unauthorized("That is not a token of this installation.") from None

    def _signed(self, grant: Grant) -> str:
        claims = {"aud": _AUDIENCE, **grant.model_dump(exclude_none=True)}
        return jwt.encode(claims, self._secret, _ALGORITHM)
