"""The chores of a long-running process."""

from council_core.app import App
from council_core.background import log_and_continue

EVERY = 60


async def maintain(app: App) -> None:
    """For ever: erase what is past its keeping, and embed what is not yet embedded."""
    while True:
        with log_and_continue("erasing"):
            await app.erase_expired()
        with log_and_continue("embedding"):
            await app.engine.knowledge.embed_missing()
        await app.engine.clock.sleep(EVERY)
