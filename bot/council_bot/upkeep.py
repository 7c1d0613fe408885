"""The chores of a long-running process."""

import logging

from council_core.app import App
from council_core.errors import CouncilError

logger = logging.getLogger(__name__)

EVERY = 60


async def keep_up(app: App) -> None:
    """For ever: erase what is past its keeping, and embed what is not yet embedded."""
    while True:
        try:
            await app.erase_expired()
            await app.engine.knowledge.embed_missing()
        except CouncilError as error:
            logger.warning("upkeep failed", extra={"code": error.code})
        await app.engine.clock.sleep(EVERY)
