"""The installation's secret. It stays out of the database, so a backup gives nothing away."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from council_bot.settings import Settings, reveal
from council_core.errors import CouncilError

SHORTEST = 32


def installation_secret(settings: Settings) -> str:
    path = settings.data_dir / "secret"
    try:
        secret = reveal(settings.council_secret) or _kept_at(path)
    except OSError as error:
        raise CouncilError(
            "INVALID_SETTING.secret_file", path=str(path), cause=error.strerror
        ) from None
    if len(secret) < SHORTEST:
        where = "COUNCIL_SECRET" if settings.council_secret else str(path)
        raise CouncilError("INVALID_SETTING.short_secret", where=where, least=SHORTEST)
    return secret


def _kept_at(path: Path) -> str:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        # Written whole and then linked, so that two processes starting at once agree.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as new, suppress(FileExistsError):
            new.write(secrets.token_urlsafe(48))
            new.flush()
            os.link(new.name, path)
    return path.read_text(encoding="utf-8").strip()
