"""The picture beside a speaker's name."""

import emoji

from council_core.presentation.views.view import WRITER, Persona

_PICTURED = {WRITER.emoji: "✨"}


def avatar_url(speaker: Persona, emoji_url: str) -> str | None:
    """Returns the address of the speaker's own picture, or else of its emoji's."""
    if speaker.avatar_url:
        return speaker.avatar_url
    symbol = _PICTURED.get(speaker.emoji, speaker.emoji)
    if not emoji.is_emoji(symbol):
        return None
    # Twemoji's file names keep the variation selector only in joined sequences.
    points = symbol if "\u200d" in symbol else symbol.replace("\ufe0f", "")
    return emoji_url.replace("{}", "-".join(f"{ord(point):x}" for point in points))
