"""Looks our English up in the gettext catalogue of the language that is being written."""

import re
import string
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO

from council_core import chinese, language
from council_core.presentation.messages.english import Plural

_ACCENTS = str.maketrans(
    string.ascii_letters, "áƀçđéƒğĥíĵķľɱñóþɋŕšţúṽŵẋýžÁƁÇĐÉƑĞĤÍĴĶĽṀÑÓÞɊŔŠŢÚṼŴẊÝŽ"
)
UNTRANSLATED = re.compile(r"(\{[^{}]*\}|`[^`]*`|\bCOUNCIL_\w+|https?://\S+)")
"""What every translation keeps as it is: parameters, code, settings and addresses."""


def translate(context: str, english: str) -> str:
    """Returns the translation of a text. The context is a message's key, or a kind of text."""
    return _translations(language.current()).pgettext(context, english)


def translate_plural(context: str, english: Plural, count: int) -> str:
    """Returns the translation of the form that this number takes."""
    return _translations(language.current()).npgettext(context, english.one, english.other, count)


@cache
def _translations(code: str) -> NullTranslations:
    if code == language.ENGLISH:
        return NullTranslations()
    if code == language.PSEUDO:
        return _Accented()
    if code == language.TRADITIONAL_CHINESE:
        return _Traditional()
    from babel.messages import mofile, pofile

    # Compiled here, so that an install needs no build step and no compiled file can go stale.
    compiled = BytesIO()
    with (language.CATALOGUES / f"{code}.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    compiled.seek(0)
    return GNUTranslations(compiled)


class _Traditional(NullTranslations):
    def pgettext(self, context: str, message: str) -> str:
        return chinese.traditional(_translations(language.CHINESE).pgettext(context, message))

    def npgettext(self, context: str, msgid1: str, msgid2: str, n: int) -> str:
        simplified = _translations(language.CHINESE).npgettext(context, msgid1, msgid2, n)
        return chinese.traditional(simplified)


class _Accented(NullTranslations):
    def pgettext(self, context: str, message: str) -> str:
        parts = UNTRANSLATED.split(message)
        return "".join(p if at % 2 else p.translate(_ACCENTS) for at, p in enumerate(parts))

    def npgettext(self, context: str, msgid1: str, msgid2: str, n: int) -> str:
        return self.pgettext(context, msgid1 if n == 1 else msgid2)
