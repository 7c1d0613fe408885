"""The rules of the core's boundary that import-linter cannot state."""

import ast
import sys

from tests.source import nodes, trees


def test_the_core_imports_only_the_standard_library_pydantic_babel_and_opencc():
    imported = {
        name.partition(".")[0]
        for path, tree in trees().items()
        if path.startswith("council/")
        for node in nodes(tree, ast.Import, ast.ImportFrom)
        for name in ([node.module] if hasattr(node, "module") else [a.name for a in node.names])
    }

    assert imported - sys.stdlib_module_names - {"pydantic_core", "council_core"} == {
        "pydantic",
        "babel",
        "opencc",
    }


def test_nothing_takes_the_engine_out_of_the_object_that_holds_it():
    reached = [
        f"{path}:{node.lineno}"
        for path, tree in trees().items()
        for node in nodes(tree, ast.Attribute)
        if node.attr == "_engine" and ast.unparse(node.value) != "self"
    ]

    assert reached == []
