"""Brings the gettext catalogues up to date with the English, and says what is wrong in them.

python -m council_bot.catalogues        every language
python -m council_bot.catalogues it     one language, which is started if it is new
"""

import re
import sys
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from string import Formatter

from babel import Locale, UnknownLocaleError
from babel.messages import Catalog, Message, pofile

from council_core import language
from council_core.commands.translatable import notes_on, texts
from council_core.presentation import messages
from council_core.presentation.messages.english import Plural

LIMITS = {
    "BUTTON": 75,
    "FORM_TITLE": 24,
    "FORM_HINT": 100,
    "command": 100,
    "option": 100,
}
"""The most characters that both Discord and Slack take, by the start of a message's context."""

NOT_TRANSLATED = {"doctor.toml", "evaluation.toml"}
"""The operator's reports, which are always written in English."""

_KEPT = re.compile(r"`[^`]*`|\bCOUNCIL_[A-Z_]+|https?://[\w./-]*\w", re.ASCII)
_KEY = re.compile(r'"?([A-Z][\w.]*)"? = ')


def template() -> Catalog:
    """Returns every text that needs translating."""
    found, notes = Catalog(), _notes()
    for key, english in messages.catalogue().items():
        text = (english.one, english.other) if isinstance(english, Plural) else english
        if key in notes and (_has_words(text) or len(_fields(_forms(text)[0])) > 1):
            found.add(text, context=key, auto_comments=notes[key])
    for context, text in texts():
        found.add(text, context=context, auto_comments=notes_on(context, text))
    return found


def translated() -> list[str]:
    """Returns the codes of the languages that have a file."""
    return [code for code in language.available() if _path(code).exists()]


def read(code: str) -> Catalog:
    with _path(code).open("rb") as source:
        return pofile.read_po(source)


def update(code: str) -> Catalog:
    """Rewrites a language's file with today's English. A reworded text's translation is fuzzy."""
    old = read(code) if _path(code).exists() else _started(code)
    by_key = {each.context: each for each in old if each.context in messages.catalogue()}
    new = _started(code)
    new.header_comment = old.header_comment
    new.creation_date, new.revision_date = old.creation_date, old.revision_date
    for each in filter(lambda each: each.id, template()):
        before = old.get(each.id, each.context) or by_key.get(each.context or "")
        added = new.add(each.id, context=each.context, auto_comments=each.auto_comments)
        added.flags.clear()  # Babel takes "50% of" for a format, and our formats are not Python's.
        if before and before.pluralizable == each.pluralizable:
            added.string = before.string
            if before.fuzzy or _forms(before.id) != _forms(each.id):
                added.flags.add("fuzzy")
    write(code, new)
    return new


def write(code: str, catalogue: Catalog) -> None:
    with _path(code).open("wb") as target:
        pofile.write_po(target, catalogue, width=0, no_location=True)


def faults(catalogue: Catalog, wanted: Catalog) -> Iterator[str]:
    """Yields each translation that is missing, outdated, wrongly filled in or too long."""
    for english in filter(lambda each: each.id, wanted):
        found = catalogue.get(english.id, english.context)
        if fault := _fault(found, english, catalogue.num_plurals):
            yield f"{english.context} ({_forms(english.id)[0][:40]}): {fault}"


def too_long(context: str | None, text: str) -> str | None:
    """Returns why a label cannot be shown, if it is over a platform's limit."""
    limit = LIMITS.get((context or "").partition(".")[0])
    length = sum(len(words) for words, *_ in Formatter().parse(text))
    return f"is {length} characters, and {limit} fit" if limit and length > limit else None


def _fault(found: Message | None, english: Message, plurals: int) -> str | None:
    forms = _forms(found.string or "") if found else ()
    if not found or not all(forms) or len(forms) != (plurals if english.pluralizable else 1):
        return "is not translated"
    if found.fuzzy or _forms(found.id) != _forms(english.id):
        return "was translated from older English"
    original = _forms(english.id)[-1]
    try:
        given = [_fields(each) for each in forms]
    except ValueError:
        return "has a stray brace"
    # The form for one may spell its number out, and so leave a parameter out.
    if given[-1] != _fields(original) or not set().union(*given) <= _all_fields(english):
        return f"must have exactly these placeholders: {' '.join(sorted(_fields(original)))}"
    if lost := [each for each in _KEPT.findall(original) if each not in forms[-1]]:
        return f"must keep {' '.join(lost)} as it is"
    return next(filter(None, (too_long(english.context, each) for each in forms)), None)


def _fields(text: str) -> set[str]:
    parts = Formatter().parse(text)
    return {f"{{{name}{spec and ':'}{spec}}}" for _, name, spec, _ in parts if name is not None}


def _all_fields(english: Message) -> set[str]:
    return {field for each in _forms(english.id) for field in _fields(each)}


def _forms(text: str | tuple[str, ...] | list[str]) -> tuple[str, ...]:
    return (text,) if isinstance(text, str) else tuple(text)


def _has_words(text: str | tuple[str, ...]) -> bool:
    return any(
        re.search(r"[A-Za-z“”,.:]", words) for words, *_ in Formatter().parse(_forms(text)[0])
    )


def _notes() -> dict[str, list[str]]:
    """Returns each key that is translated, with the comments that stand above it."""
    notes: dict[str, list[str]] = {}
    for source in (each for each in files(messages).iterdir() if each.name.endswith(".toml")):
        if source.name in NOT_TRANSLATED:
            continue
        above: list[str] = []
        for line in source.read_text("utf-8").splitlines():
            if line.startswith("#"):
                above.append(line.lstrip("# "))
                continue
            if key := _KEY.match(line):
                notes[key[1]] = above
            above = [each for each in above if line and each.startswith("Each of these")]
    return notes


def _started(code: str) -> Catalog:
    if code == language.TRADITIONAL_CHINESE:
        raise ValueError(f"{code} is converted from {language.CHINESE}, and takes no file")
    return Catalog(
        locale=Locale.parse(code, sep="-"),
        header_comment="# Say here who or what translated this.",
        project="Council",
        version="",
        msgid_bugs_address=" ",
        last_translator=" ",
        language_team=" ",
        fuzzy=False,
    )


def _path(code: str) -> Path:
    return Path(str(language.CATALOGUES / f"{code}.po"))


if __name__ == "__main__":
    try:
        updated = {code: update(code) for code in sys.argv[1:] or translated()}
    except (UnknownLocaleError, ValueError) as error:
        sys.exit(f"{error}. Give a language's code, such as it or pt-PT.")
    wanted = template()
    wrong = [f"{code}: {each}" for code, new in updated.items() for each in faults(new, wanted)]
    sys.exit("\n".join(wrong) or None)
