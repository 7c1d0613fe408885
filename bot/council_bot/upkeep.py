"""The chores of a long-running process."""

from council_core.app import App
from council_core.background import outlasting

EVERY = 60


async def keep_up(app: App) -> None:
    """For ever: erase what is past its keeping, and embed what is not yet embedded."""
    while True:
        with outlasting("erasing"):
            await app.erase_expired()
        with outlasting("embedding"):
            await app.engine.knowledge.embed_missing()
        await app.engine.clock.sleep(EVERY)
