"""Rewriting a model's code so that its result stays in the sandbox, in a variable.

It reads tokens and not a syntax tree, because the sandbox takes newer Python than ours may be.
"""

import io
import keyword
import re
import tokenize
from collections.abc import Iterator

_LAYOUT = {tokenize.COMMENT, tokenize.NL, tokenize.INDENT, tokenize.DEDENT, tokenize.ENDMARKER}
_STATEMENTS = set(keyword.kwlist) - {"True", "False", "None", "not", "lambda"}
_UPDATE = re.compile(r"([-+*/%&|^@]|//|\*\*|<<|>>)=")


def assigning_result(code: str, variable: str) -> str:
    """Returns the code with its last statement's value, if it has one, assigned to `variable`."""
    try:
        *_, line = _logical_lines(code)
    except (ValueError, SyntaxError, tokenize.TokenError):
        return code  # The sandbox will say what is wrong with it.
    if line[0].start[1] > 0:
        return code
    starts = [at + 1 for at, token in enumerate(line[:-1]) if token.string == ";"]
    last = line[max(starts, default=0) :]
    annotated = len(last) > 1 and last[1].string == ":"
    if last[0].string in _STATEMENTS or annotated or any(_UPDATE.fullmatch(t.string) for t in last):
        return code
    lines, (row, column) = code.split("\n"), last[0].start
    lines[row - 1] = f"{lines[row - 1][:column]}{variable} = {lines[row - 1][column:]}"
    return "\n".join(lines)


def _logical_lines(code: str) -> Iterator[list[tokenize.TokenInfo]]:
    line: list[tokenize.TokenInfo] = []
    for token in tokenize.generate_tokens(io.StringIO(code).readline):
        if token.type == tokenize.NEWLINE and line:
            yield line
            line = []
        elif token.type not in {*_LAYOUT, tokenize.NEWLINE}:
            line.append(token)
