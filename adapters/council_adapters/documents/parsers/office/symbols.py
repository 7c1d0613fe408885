"""The characters that Word stores by a picture font's code, or as an element of their own."""

import struct
from typing import Any

import regex

from council_adapters.documents.parsers import notation
from council_adapters.documents.parsers.package import attribute, become_text

_ON, _OFF = notation.checkbox(True), notation.checkbox(False)
_SYMBOL = {
    **{code: chr(code) for code in b" !#%&()+,./0123456789:;<=>?[]_{|}"},
    **dict(enumerate("ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", 0x41)),
    **dict(enumerate("αβχδεφγηιϕκλμνοπθρστυϖωξψζ", 0x61)),
    **dict(enumerate("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…", 0xA0)),
    **dict(enumerate("∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓", 0xD0)),
    0x2A: "*",
    0x2D: "−",
    0x7E: "~",
    0xE5: "∑",
    0xF2: "∫",
}
_BY_FONT = {
    "Symbol": _SYMBOL,
    "Wingdings": {
        **dict.fromkeys([0x6F, 0x71, 0x72, 0xA8], _OFF),
        **dict.fromkeys([0x78, 0xFD, 0xFE], _ON),
        0xDF: "←",
        0xE0: "→",
        0xE8: "→",
        0xFB: "✗",
        0xFC: "✓",
    },
    "Wingdings 2": {0x4F: "✗", 0x50: "✓", 0x52: _ON, 0x53: _ON, 0x54: _ON, 0xA3: _OFF},
}
_PRIVATE = 0xF000
"""Word adds this to a picture font's codes."""
_FROM_SYMBOL = {code + shift: text for code, text in _SYMBOL.items() for shift in (0, _PRIVATE)}
_RTF_SYMBOL_FONT = regex.compile(rb"\{\\f(\d+)(?:[^{};]|\{[^{}]*\})*?[ }]Symbol(?:\{[^{}]*\})?;")
_RTF_RUN = (
    rb"(\\f%s(?!\d) ?(?:\\(?!f\d|plain|par|u-?\d)[a-z]+-?\d* ?)*+)((?:[^\\{};]|\\'\w\w)++)(?!;)"
)
_RTF_FIELD = regex.compile(
    rb'\{\\field\{\\\*\\fldinst SYMBOL (\d+) \\\\f "([^"]*)"[^{}]*\}\{[^{}]*\}\}'
)


def write_out(tree: Any) -> None:
    """Makes text of each symbol and non-breaking hyphen, without which 10-20 would be 1020."""
    for hyphen in list(tree.iter("{*}noBreakHyphen")):
        become_text(hyphen, "-")
    for symbol in list(tree.iter("{*}sym")):
        code = int(attribute(symbol, "char", "0"), 16)
        become_text(symbol, _spelled(attribute(symbol, "font"), code))


def respell_run(run: Any) -> None:
    """Gives a run in the Symbol font the letters that it shows, so that 5 μg is not 5 mg."""
    if attribute(run.find("{*}rPr/{*}rFonts"), "ascii") == "Symbol":
        for text in run.iterfind("{*}t"):
            text.text = (text.text or "").translate(_FROM_SYMBOL)


def write_out_rich_text(data: bytes) -> bytes:
    def respelled(run: regex.Match[bytes]) -> bytes:
        codes = regex.sub(rb"\\'(\w\w)", lambda byte: bytes([int(byte[1], 16)]), run[2])
        return run[1] + _escaped(codes.decode("latin-1").translate(_FROM_SYMBOL))

    for font in _RTF_SYMBOL_FONT.findall(data):
        data = regex.sub(_RTF_RUN % font, respelled, data)
    return _RTF_FIELD.sub(lambda f: _escaped(_spelled(f[2].decode("latin-1"), int(f[1]))), data)


def with_utf8_escaped(data: bytes) -> bytes:
    """Scripts paste UTF-8 into RTF, which would be read in its code page: é as Ã©."""
    try:
        text = data.decode()
    except UnicodeDecodeError:
        return data
    if data.isascii() or regex.search(r"\\bin\d", text):
        return data
    return regex.sub(r"[^\0-\x7f]+", lambda run: _escaped(run[0]).decode(), text).encode()


def _spelled(font: str, code: int) -> str:
    return _BY_FONT.get(font, {}).get(code % _PRIVATE, "[Symbol, not read]")


def _escaped(text: str) -> bytes:
    units = struct.iter_unpack("<h", regex.sub(r"[\r\n]", "", text).encode("utf-16-le"))
    codes = b"".join(rb"\u%d " % unit for (unit,) in units)
    return codes and rb"{\uc0%s}" % codes
