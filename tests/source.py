"""The project's source as syntax trees, and the message keys that it uses."""

import ast
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

PROJECT = Path(__file__).parents[1]
_TAKE_A_KEY = {"Reason.of", "message", "wording.message"}
PACKAGES = (
    "adapters/council_adapters",
    "bot/council_bot",
    "council/council_core",
    "storage/council_storage",
)


@cache
def trees():
    """Returns each module's tree, by its path in the project."""
    paths = sorted(path for each in PACKAGES for path in (PROJECT / each).rglob("*.py"))
    return {path.relative_to(PROJECT).as_posix(): ast.parse(path.read_bytes()) for path in paths}


def nodes(tree, *kinds):
    return [node for node in ast.walk(tree) if isinstance(node, kinds)]


@dataclass(frozen=True)
class Use:
    """One call that makes an error, a reason or a message from a key."""

    where: str
    patterns: tuple[str, ...]
    """What the key may be, as regular expressions. An f-string's holes match anything."""
    params: frozenset[str] | None
    """None if they are unpacked from a mapping."""
    is_error: bool
    worded: bool
    """Whether it brings its own sentence, as released migrations do, and needs no message."""


def uses(modules):
    """Yields each use whose key is written out in the call, or assigned in the same function."""
    errors = _error_classes(modules)
    takes_a_key = {name for name, found in errors.items() if _takes_a_key(found)}
    for path, tree in modules.items():
        for call, function, owner in _calls(tree):
            callee = ast.unparse(call.func)
            is_error = callee in takes_a_key or (callee == "super().__init__" and owner in errors)
            if not (call.args and (is_error or callee in _TAKE_A_KEY)):
                continue
            names = [each.arg for each in call.keywords]
            if "/documents/" in path and (callee == "Unreadable" or path.endswith("/worker.py")):
                names.append("name")  # DocumentReader adds the file's to each refusal.
            if patterns := tuple(_patterns(call.args[0], function)):
                params = None if None in names else frozenset(names)
                yield Use(f"{path}:{call.lineno}", patterns, params, is_error, len(call.args) > 1)


def _calls(node, function=None, owner=None):
    """Yields each call, with the function and the name of the class that it stands in."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Call):
            yield child, function, owner
        inside = child if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef) else function
        yield from _calls(child, inside, child.name if isinstance(child, ast.ClassDef) else owner)


def _error_classes(modules):
    classes = [each for tree in modules.values() for each in nodes(tree, ast.ClassDef)]
    errors = {"CouncilError": None}
    while more := {
        each.name: each
        for each in classes
        if each.name not in errors and any(ast.unparse(base) in errors for base in each.bases)
    }:
        errors |= more
    return errors


def _takes_a_key(error_class):
    methods = nodes(error_class, ast.FunctionDef) if error_class else ()
    return all(each.name != "__init__" for each in methods)


def _patterns(key, function):
    match key:
        case ast.Constant(str(text)):
            yield re.escape(text)
        case ast.IfExp(body=first, orelse=second):
            yield from (*_patterns(first, function), *_patterns(second, function))
        case ast.JoinedStr(parts):
            written = (each.value if isinstance(each, ast.Constant) else None for each in parts)
            yield "".join(r"\w+" if each is None else re.escape(each) for each in written)
        case ast.Name(name) if function:
            for each in nodes(function, ast.Assign):
                if ast.unparse(each.targets[0]) == name:
                    yield from _patterns(each.value, None)
