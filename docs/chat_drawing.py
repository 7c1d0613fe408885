"""Draws the Discord stand-in's messages as a plain chat, in the styles of chat.css."""

from base64 import b64encode
from dataclasses import dataclass
from html import escape
from io import BytesIO
from pathlib import Path

from markdown_it import MarkdownIt
from PIL import Image

from tests.browser.chromium import chromium
from tests.standins.discord.model import Message

HERE = Path(__file__).parent
ROOM = HERE.parent / "adapters/council_adapters/web/static/assets"
SUBTEXT = "-# "

markdown = MarkdownIt("commonmark", {"breaks": True, "html": False}).render


@dataclass(frozen=True)
class Step:
    caption: str
    messages: list[Message]


async def draw(columns: list[list[Step]], path: Path) -> None:
    async with chromium() as browser:
        page = await browser.new_page(device_scale_factor=2)
        await page.set_content(f"<main>{''.join(map(_column, columns))}</main>")
        await page.add_style_tag(content=_font("normal") + _font("italic"))
        await page.add_style_tag(path=HERE / "chat.css")
        await page.evaluate("document.fonts.ready")
        picture = await page.locator("main").screenshot(omit_background=True)
    Image.open(BytesIO(picture)).quantize().save(path, optimize=True)  # a quarter of the size


def _column(steps: list[Step]) -> str:
    drawn = (
        f"<section><h2>{escape(step.caption)}</h2>{''.join(map(_message, step.messages))}</section>"
        for step in steps
    )
    return f"<div class=column>{''.join(drawn)}</div>"


def _message(message: Message) -> str:
    text = "".join(_block(each) for each in message.content.replace("\n-#", "\n\n-#").split("\n\n"))
    buttons = "".join(f"<button>{escape(label)}</button>" for label in message.buttons)
    return (
        f"<article class={'bot' if message.from_bot else 'person'}>{_face(message)}<div>"
        f"<h3>{escape(message.author)}</h3>{text}{''.join(map(_embed, message.embeds))}"
        f"<nav>{buttons}</nav></div></article>"
    )


def _block(text: str) -> str:
    if text.startswith(SUBTEXT):
        return f"<small>{markdown(text.removeprefix(SUBTEXT))}</small>"
    return markdown(text)


def _embed(embed: dict) -> str:
    fields = (f"**{each['name']}**\n{each['value']}" for each in embed.get("fields", []))
    text = markdown("\n\n".join([embed["description"], *fields]))
    return (
        f"<aside style='border-color: #{embed['color']:06x}'><h4>{escape(embed['title'])}</h4>"
        f"{text}<small>{escape(embed['footer']['text'])}</small></aside>"
    )


def _face(message: Message) -> str:
    """A member's picture is an emoji, and is named for its code points."""
    if message.face:
        points = Path(message.face).stem.split("-")
        return f"<figure>{''.join(chr(int(point, 16)) for point in points)}\ufe0f</figure>"
    if message.from_bot:
        return f"<figure>{next(ROOM.glob('mark-*.svg')).read_text(encoding='utf-8')}</figure>"
    return f"<figure>{escape(message.author[0])}</figure>"


def _font(style: str) -> str:
    data = b64encode(next(ROOM.glob(f"inter-latin-wght-{style}-*.woff2")).read_bytes()).decode()
    return (
        f"@font-face {{ font-family: Inter; font-style: {style}; font-weight: 100 900; "
        f"src: url(data:font/woff2;base64,{data}) }}"
    )
