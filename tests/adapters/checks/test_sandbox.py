import asyncio

import pytest

from council_adapters.checks.sandbox import MontySandbox
from council_core.ports.checks import CheckFailed, NamedTable
from council_core.ports.documents import Table
from council_core.presentation.messages import explain
from council_core.services.knowledge.packing import pack

COSTS = Table("", ["item", "cost"], [["Rent", 0.1], ["Café", 0.2], ["Gift"]])


def named(table, reads=None):
    [packed] = pack([table])

    async def blocks():
        if reads is not None:
            reads.append(table)
        return packed.blocks

    return NamedTable(packed.outline, "document", None, blocks)


@pytest.fixture
async def sandbox():
    sandbox = MontySandbox(megabytes=64)
    yield sandbox
    await sandbox.aclose()


@pytest.mark.parametrize(
    ("code", "result"),
    [
        ('sum(r["cost"] or 0 for r in tables["costs.csv"])', "0.3"),
        (
            "tables['costs.csv'][1:]",
            "[{'item': 'Café', 'cost': 0.2}, {'item': 'Gift', 'cost': None}]",
        ),
        ("x = 2; x ** 70;  # exact", "1180591620717411303424"),
        ("total = {\n'a': (0.1 + 0.2, 123456789012.34),\n}\n\n", "{'a': (0.3, 123456789012.34)}"),
        ('r = {"a": 1234.5}\nf"{r["a"]:,.2f}"', "1,234.50"),
        ("```python\n  x = 1\r\n  x + 1\r\n```", "2"),
        ("for n in (1, 2):\n    print(n)", "1\n2"),
        ("next(n for n in range(9) if n * n > 20), next((n for n in []), 0)", "(5, 0)"),
        ("print('sum')\n0", "sum\n0"),
        ("import time\ntime.sleep(60)\nlist(tables)", "['costs.csv']"),
    ],
)
async def test_code_as_models_write_it_gives_its_last_expression(sandbox, code, result):
    assert await sandbox.compute(code, {"costs.csv": named(COSTS)}) == result


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ('tables["cost.csv"]', "no table named cost.csv, only costs.csv"),
        ('tables["costs.csv"][0]["Cost"]', "found no Cost. The columns are item and cost"),
        ("x = 1\nx / 0", "at “x / 0” with ZeroDivisionError"),
        ("x = (", "SyntaxError"),
        ("import pandas", "No module named 'pandas'"),
        ("import socket", "No module named 'socket'"),
        ("import os\nos.getenv('PATH')", "not supported"),
        ("x = 1\nx += 1", "no result"),
        ("", "no result"),
        ("list(range(10**5))", "longer than 2,000 characters"),
        ("while True: print('again')", "longer than 2,000 characters"),
        ("'x' * 10**10", "more than 64 MB"),
    ],
)
async def test_a_failure_is_short_and_names_its_cause(sandbox, code, said):
    with pytest.raises(CheckFailed) as failure:
        await sandbox.compute(code, {"costs.csv": named(COSTS)})
    assert said in explain(failure.value)
    assert len(explain(failure.value)) < 200


async def test_code_reads_no_file_and_nothing_of_an_earlier_run(sandbox, tmp_path):
    (file := tmp_path / "note").write_text("private")
    await sandbox.compute("kept = 1", {})
    for code, error in [(f"open({str(file)!r}).read()", "PermissionError"), ("kept", "NameError")]:
        with pytest.raises(CheckFailed) as failure:
            await sandbox.compute(code, {})
        assert error in explain(failure.value)


async def test_an_endless_loop_is_stopped_or_cancelled_and_holds_up_no_other_run():
    sandbox = MontySandbox(seconds=0.3)
    stopped, cancelled = (
        asyncio.create_task(sandbox.compute("while True: pass", {})) for _ in range(2)
    )
    assert await sandbox.compute("1 + 1", {}) == "2"
    cancelled.cancel()
    with pytest.raises(CheckFailed, match=r"COMPUTE_FAILED\.time"):
        await stopped
    assert await sandbox.compute("2 + 2", {}) == "4"
    await sandbox.aclose()


async def test_only_the_tables_that_the_code_names_are_read(sandbox):
    reads, long = [], Table("", ["n"], [[n] for n in range(25_000)])
    tables = {"costs.csv": named(COSTS, reads), "Ann's.xlsx/Q1": named(long, reads)}
    code = """[r["n"] for r in tables["Ann's.xlsx/Q1"]] == list(range(25_000))"""
    assert await sandbox.compute(code, tables) == "True"
    assert await sandbox.compute("1", tables) == "1"
    assert reads == [long]
