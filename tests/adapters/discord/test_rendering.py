from hypothesis import given, settings
from hypothesis import strategies as st

from council_adapters.chat.avatars import avatar_url
from council_adapters.discord.rendering import draw, split
from council_adapters.discord.webhooks import username
from council_core.presentation.views.view import WRITER, Field, Persona, View
from tests.standins.discord import validation
from tests.standins.discord.model import Message


def texts(longest):
    piece = st.sampled_from(["word ", "\n", "*_", "```", "语", "[a](https://b.example)", "\\"])
    run = st.builds(lambda text, times: text * times, piece, st.integers(0, longest // 4))
    return st.lists(run, max_size=4).map("".join)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.builds(
        View,
        text=texts(5000),
        title=texts(400).map(str.strip),
        fields=st.lists(st.builds(Field, texts(300), texts(1500)), max_size=8).map(tuple),
        footer=texts(600),
    )
)
async def test_any_view_is_drawn_within_discords_limits(view):
    for part in split(view):
        drawn = draw(part)
        embeds = [embed.to_dict() for embed in drawn["embeds"]]
        message = Message("1", None, None, content=drawn["content"] or "", embeds=embeds)
        validation.message(message)
        assert "](" not in message.body + "".join(e.get("description", "") for e in embeds)


def test_banned_names_are_made_acceptable():
    for name in ("Discord Expert", "CLYDE", "here", "everyone", "a```b", "discord" * 12):
        validation.webhook_name(username(Persona(name, "⚡", "#000000")))
    assert username(Persona("Where", "⚡", "#000000")) == "Where"


def test_a_face_is_its_emojis_picture():
    def pictured(symbol):
        return avatar_url(Persona("A", symbol, "#000000"), "{}.png")

    assert pictured("⚖️") == "2696.png"
    assert pictured("🧑‍⚖️") == "1f9d1-200d-2696-fe0f.png"
    assert pictured(WRITER.emoji) == "2728.png"
    assert pictured("A") is None
