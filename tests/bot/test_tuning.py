"""Only the long-running commands may tune the garbage collector or the interpreter."""

import ast
import json

import pytest

from tests.serving import Server, start_council
from tests.source import nodes, trees

AT_EXIT = """
import atexit, gc, json, sys

@atexit.register
def report():
    state = {
        "litellm": "litellm" in sys.modules,
        "collecting": gc.isenabled(),
        "frozen": gc.get_freeze_count() > 0,
        "switch_ms": round(sys.getswitchinterval() * 1000),
    }
    with open("interpreter.json", "w") as file:
        json.dump(state, file)
"""


@pytest.fixture
def env(tmp_path, model):
    """Makes a process write its interpreter's state to interpreter.json as it exits."""
    (tmp_path / "sitecustomize.py").write_text(AT_EXIT)
    return model.env() | {"PYTHONPATH": tmp_path}


def state(folder):
    return json.loads((folder / "interpreter.json").read_text())


async def test_a_debate_in_the_terminal_leaves_both_alone(tmp_path, env):
    process = await start_council(tmp_path, "deliberate", "Ship it?", "--rounds", "0", env=env)
    await process.communicate(b"")

    assert process.returncode == 0
    assert state(tmp_path) == {"litellm": True, "collecting": True, "frozen": False, "switch_ms": 5}


async def test_serve_tunes_both(tmp_path, env):
    async with Server(tmp_path, env) as server:
        assert await server.terminate() == 0

    assert state(tmp_path) == {"litellm": True, "collecting": True, "frozen": True, "switch_ms": 1}


def test_one_module_does_all_the_tuning():
    tuners = {
        path
        for path, tree in trees().items()
        for call in nodes(tree, ast.Call)
        if ast.unparse(call.func).startswith(("gc.", "sys.setswitchinterval"))
    }

    assert tuners == {"bot/council_bot/cli/tuning.py"}
