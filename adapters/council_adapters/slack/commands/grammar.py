"""`/council NAME ...` on one line, read by the command table's own description of NAME."""

import re
from collections.abc import Mapping, Sequence

from council_core.commands.handlers import suggestions
from council_core.commands.handlers.shared_options import MAX_NAME
from council_core.commands.options import Option
from council_core.commands.table import Command, find_command
from council_core.domain.councils.library import find_role
from council_core.domain.councils.roles import Role
from council_core.errors import CouncilError
from council_core.presentation.messages import message
from council_core.text import clip

_DOUBLE, _SINGLE = '"“”„', "'‘’"
_SPACES = re.compile(r"(?<=\S)[^\S\n]+")
_UNSEEN = str.maketrans("\u00a0\u202f", "  ", "\u200b\u2060\ufeff\r")
# Phones curl quotes as they please, so a matching pair is tried first and then any pair. A single
# quote closes only at the end of a word, which leaves apostrophes alone.
_QUOTED = rf"""“[^“”]*”|[{_DOUBLE}][^{_DOUBLE}]*[{_DOUBLE}]|['‘](?:[^{_SINGLE}]|['’](?=\w))*['’]"""
_FIRST_WORD = re.compile(rf"(?:{_QUOTED})(?!\S)|(?![{_DOUBLE}'‘])\S*")
_DASHES = "(?:--|[—–])?"


def parse(line: str, custom: Sequence[Role] = ()) -> tuple[Command, dict[str, str]]:
    """Returns the command that a line names, and its options. An empty line asks for help."""
    line = _SPACES.sub(" ", line.translate(_UNSEEN)).strip()
    name, *rest = line.split(maxsplit=1) or ["help"]
    try:
        # Pasted from help, a name may come with its formatting.
        command = find_command(name.strip("*_`:-—"))
    except CouncilError as unknown:
        # With no close name the error already says how to ask.
        if not line.endswith("?") or unknown.reason.params.get("close") in {None, "deliberate"}:
            raise
        raise CouncilError("UNKNOWN_COMMAND.may_be_a_question", unknown=unknown.reason) from None
    return command, _Line(command, "".join(rest), custom).read()


def names_a_role(command: Command) -> bool:
    """Whether the command takes a role, so that the workspace's roles bear on reading it."""
    return any(map(_is_role, command.offered))


def quoting_advice(given: Mapping[str, str], custom: Sequence[Role]) -> str:
    """Returns a hint about quotes if the role is unknown, since it may be part of a longer name."""
    if "role" not in given or find_role(given["role"], custom):
        return ""
    name, role = (clip(given.get(each, ""), 40) for each in ("name", "role"))
    return message("NOTICE.slack_quoting", name=name, role=role)


def in_order(command: Command) -> Sequence[Option]:
    """Returns the options that are typed without their key. The last takes the rest of the line."""
    unkeyed = [option for option in command.offered if option.required or option.bare]
    return unkeyed or command.offered[:1]


class _Line:
    def __init__(self, command: Command, text: str, custom: Sequence[Role]) -> None:
        self._command, self._text, self._custom = command, text, custom
        self._given: dict[str, str] = {}
        self._is_all_optional = not any(each.required or each.bare for each in command.offered)
        keys = "|".join(option.name.replace("_", "[_-]") for option in command.offered)
        self._key = rf"(?<!\S){_DASHES}(?P<key>(?ai:{keys or '(?!)'}))="

    def read(self) -> dict[str, str]:
        self._take_keys_from_the_end()
        unkeyed = [option.name for option in in_order(self._command)]
        while self._text:
            key = re.match(self._key, self._text)
            waiting = [name for name in unkeyed if name not in self._given]
            if key:
                name, self._text = _option_name(key), self._text[key.end() :]
            elif waiting:
                name = waiting[0]
            else:
                raise self._left_over()
            if self._is_all_optional and not (key and waiting):
                self._keep(name, self._up_to_a_key())
                continue
            takes_the_rest = waiting == [name] or (not key and name == unkeyed[-1])
            self._keep(name, self._rest() if takes_the_rest else self._role(name) or self._word())
        return {name: value for name, value in self._given.items() if value}

    def _take_keys_from_the_end(self) -> None:
        # "Should we allow rounds=2?" ends in a sentence, not in an option.
        # A mention has become its person's name, which may be several words.
        value = rf"{_QUOTED}|@[^=\n]+|[^\s{_DOUBLE}]*(?<![.?!])"
        last = re.compile(rf"{self._key}(?P<value>{value})\Z")
        while not _is_quoted(self._text) and (found := last.search(self._text)):
            self._keep(_option_name(found), _unquoted(found["value"]))
            self._text = self._text[: found.start()].rstrip()
        if found := re.search(rf"{self._key}[{_DOUBLE}][^{_DOUBLE}]*\Z", self._text):
            raise _unclosed(found[0])

    def _role(self, name: str) -> str | None:
        """Takes the most words that name a known role, which therefore needs no quotes."""
        option, text = self._command.option(name), self._text
        if not (_is_role(option) and text[:1].isalnum()):
            return None
        # Roles are found with no regard to punctuation, so a word of nothing else is left alone.
        words = re.finditer(r"\S+", text.partition("\n")[0])
        ends = [word.end() for word in words if any(map(str.isalnum, word[0]))]
        if name != "role":  # `role` may be naming a new one, so only a line with no brief is sure
            ends = [len(text)]
        for end in reversed(ends):
            if end <= MAX_NAME and find_role(text[:end], self._custom):
                self._text = text[end:].lstrip()
                return text[:end]
        return None

    def _word(self) -> str:
        found = _FIRST_WORD.match(self._text)
        if found is None:
            raise _unclosed(self._text)
        self._text = self._text[found.end() :].lstrip()
        return _unquoted(found[0])

    def _up_to_a_key(self) -> str:
        """Takes the words before the next key, as in `edit Alice perspective=cost of delay`."""
        quoted = re.match(_QUOTED, self._text)
        key = re.compile(self._key).search(self._text, quoted.end() if quoted else 0)
        end = key.start() if key else len(self._text)
        self._text, later = self._text[:end], self._text[end:]
        value, self._text = self._rest(), later
        return value

    def _rest(self) -> str:
        rest, self._text = self._text.strip(), ""
        if re.fullmatch(rf"[{_DOUBLE}][^{_DOUBLE}]*", rest):
            raise _unclosed(rest)
        return _unquoted(rest)

    def _keep(self, name: str, value: str) -> None:
        if name in self._given:
            raise CouncilError("DUPLICATE_OPTION.slack", option=name)
        self._given[name] = value

    def _left_over(self) -> CouncilError:
        text = clip(self._text, 40)
        return CouncilError("UNKNOWN_OPTION.left_over", command=self._command.name, text=text)


def _is_role(option: Option) -> bool:
    return option.suggest is suggestions.roles


def _option_name(found: re.Match[str]) -> str:
    return found["key"].lower().replace("-", "_")


def _is_quoted(text: str) -> bool:
    return re.fullmatch(_QUOTED, text) is not None


def _unquoted(text: str) -> str:
    return text[1:-1].strip() if _is_quoted(text) else text


def _unclosed(text: str) -> CouncilError:
    return CouncilError("UNCLOSED_QUOTE.slack", text=clip(text, 60))
