"""Signs and verifies tokens. All that the gateway knows of a caller comes from one."""

import math
import re
import secrets
import time

import jwt
from pydantic import ValidationError

from council_core.domain.debate.state import Debate
from council_core.domain.people import LOCAL_WORKSPACE, Caller, Person, Place, Surface
from council_core.errors import CouncilError
from council_core.presentation.messages import message
from council_core.record import Record

DAY = 86_400
TOKEN_DAYS = 30
MOST_DAYS = 3650
LINK_DAYS = 7

_ALGORITHM, _AUDIENCE = "HS256", "council"
_WORKSPACE = re.compile(r"[\w.:@-]{1,100}")


class Claims(Record):
    """What a token says of whoever holds it."""

    workspace: str
    exp: int
    jti: str
    """Its id, by which its requests are counted and it is revoked."""
    debate: str | None = None
    """A room link's token opens this debate, and nothing else."""
    private_to: str | None = None

    @property
    def caller(self) -> Caller:
        place = Place(
            surface=Surface.WEB, workspace=self.workspace, channel="web", private_to=self.private_to
        )
        if self.debate:
            guest = Person(id=f"guest:{self.debate}", name=message("UNNAMED.guest"))
            return Caller(person=guest, place=place, paced=False)
        operator = self.workspace == LOCAL_WORKSPACE
        office = "operator" if operator else "admin"
        person = Person(id=office, name=message(f"UNNAMED.{office}"))
        return Caller(person=person, place=place, admin=True, operator=operator, paced=False)


def opens_metrics(authorization: str, metrics_token: str | None) -> bool:
    """Whether a request with this Authorization header may read /metrics."""
    scheme, _, given = authorization.partition(" ")
    matches = secrets.compare_digest(ascii(given.strip()), ascii(metrics_token))
    return not metrics_token or (scheme.lower() == "bearer" and matches)


class Tokens:
    def __init__(self, secret: str) -> None:
        self._secret = secret

    def for_workspace(self, workspace: str = LOCAL_WORKSPACE, days: float = TOKEN_DAYS) -> str:
        if not _WORKSPACE.fullmatch(workspace):
            raise CouncilError("INVALID_WORKSPACE.token")
        if not 0 < days <= MOST_DAYS:
            raise CouncilError("INVALID_DAYS.token", most=MOST_DAYS)
        expiry = math.ceil(time.time() + days * DAY)
        return self._signed(Claims(workspace=workspace, exp=expiry, jti=secrets.token_urlsafe(9)))

    def for_room(self, debate: Debate) -> str:
        # Counted in whole days from the log, so that drawing a card again gives the same link.
        expiry = (math.ceil(debate.entries[-1].at / DAY) + LINK_DAYS) * DAY
        place = debate.opened.place
        return self._signed(
            Claims(
                workspace=place.workspace,
                exp=expiry,
                jti=debate.id,
                debate=debate.id,
                private_to=place.private_to,
            )
        )

    def verify(self, token: str) -> Claims:
        try:
            payload = jwt.decode(token, self._secret, [_ALGORITHM], audience=_AUDIENCE)
            return Claims.model_validate(payload)
        except jwt.ExpiredSignatureError:
            raise CouncilError("UNAUTHORIZED.expired") from None
        except (jwt.InvalidTokenError, ValidationError):
            raise CouncilError("UNAUTHORIZED.foreign") from None

    def _signed(self, claims: Claims) -> str:
        payload = {"aud": _AUDIENCE, **claims.model_dump(exclude_none=True)}
        return jwt.encode(payload, self._secret, _ALGORITHM)
