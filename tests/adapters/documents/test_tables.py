import io

import pytest
from openpyxl import load_workbook
from openpyxl.styles import Font

from council_core.presentation.messages import explain
from tests import samples
from tests.adapters.documents.reading import read, sections, text


def tables(name, data):
    return {t.name: [tuple(t.columns), *map(tuple, t.rows)] for t in read(name, data).tables}


@pytest.mark.parametrize(
    ("csv", "columns", "rows"),
    [
        ("Item,Cost\nRent,1200\n", "Item,Cost", 1),
        ("Cost\n12\n45\n", "Cost", 2),
        ("Name,City,Status\nAnn,London,approved\nBen,Paris,rejected\n", "Name,City,Status", 2),
        ("Who,Mail\nAnn,a@x.org\nBen,b@x.org\nCy,c@x.org\n", "Who,Mail", 3),
        ("Vendor,Plan,,Help\nAlpha,Basic,EU,mail\nBeta,Pro,US,phone\n", "Vendor,Plan,C,Help", 2),
        ("Vendor,Plan,,Cost\nAl,Pro,EU,free\nBe,Pro,US,5\nCy,Pro,US,6\n", "Vendor,Plan,C,Cost", 3),
        ("March,,\n\nItem,Cost,Cost\nRent,1,2\n\nGas,3,4\n\nSource: Jo\n", "Item,Cost,Cost (C)", 2),
        ("March\nItem,Cost\n\nRent,1\nItem,Cost\nGas,3\n", "Item,Cost", 2),
        ("By,Jo\nYear,2026\n\nItem,Cost,Owner\nRent,1,Ana\n", "Item,Cost,Owner", 1),
        ("Item,Cost\n-,$\nRent,10\n", "Item,Cost ($)", 1),
        ("Item,Cost\nRent,10\nGas,5\nTotal,15\n", "Item,Cost", 2),
        ("Firm,Cost\nShell,10\nEni,5\nTotal,12\n", "Firm,Cost", 3),
        ("Ann,London,waived\nBen,Paris,500\nCy,Rome,300\n", "A,B,C", 3),
        ("Item,Cost\nRent,1\nGas,2\nOil,3\nTeam,Value\nOps,4\n", "Item,Cost", 3),
        pytest.param("Item,$\n" + "A,1\n" * 70 + "Item,kg\nB,4\n", "Item,$", 70, id="stacked"),
        ("Item,Cost\nRent,1\nGas,2\nOil,ask Jo\nDesk,4\n", "Item,Cost", 4),
        (",2025,2026\nRent,10,12\n", "A,2025,2026", 1),
        (",Q1,,Q2,\nTeam,In,Out,In,Out\nOps,1,2,3,4\n", "Team,Q1 In,Out,Q2 In,Out (E)", 1),
        ("Ann,London,approved\nBen,Paris,rejected\nCy,Rome,pending\n", "A,B,C", 3),
        ("Rent,1200\nPower,45\n", "A,B", 2),
        ("Rent,2019\nPower,45\n", "A,B", 2),
        ("Rent,n/a\nPower,45\nGas,3\n", "A,B", 3),
        ("Rent,free,3\nPower,45,4\nGas,3,5\n", "A,B,C", 3),
    ],
)  # fmt: skip
def test_columns_are_named_by_a_certain_header_and_otherwise_by_letter(csv, columns, rows):
    header, *records = tables("a.csv", csv)[""]
    assert (",".join(header), len(records)) == (columns, rows)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,200.50", "45", "n/a", ""], [1200.5, 45, None, None]),
        (["1.200,50", "1.300", "-0,5"], [1200.5, 1300, -0.5]),
        (["1 200,5 €", "3 €"], [1200.5, 3]),
        (["1'200.50", "CHF 3"], [1200.5, 3]),
        (["$1,200", "($40)", "$(5)", "-$6", "7-"], [1200, -40, -5, -6, -7]),
        (["12,34,567", "1,200"], [1234567, 1200]),
        (["12.5%", "−7 %"], [0.125, -0.07]),
        (["0.125", "1.250", "1e3"], [0.125, 1.25, 1000.0]),
        (["5", "6", "pending"], [5, 6, "pending"]),
        (["00501", "10001"], ["00501", "10001"]),
        (["4111111111111111", "5"], ["4111111111111111", "5"]),
        (["13/02/2026", "01/03/2026"], ["2026-02-13", "2026-03-01"]),
        (["01.03.2026"], ["2026-03-01"]),
        (["1 Mar 2026"], ["2026-03-01"]),
        (["１２．５"], [12.5]),
    ],
)
def test_a_column_is_read_as_numbers_in_any_locale(cells, values):
    reading = read("a.csv", "Item;Cost\n" + "".join(f"Rent;{cell}\n" for cell in cells))
    assert [repr(row[1]) for row in reading.tables[0].rows] == list(map(repr, values))
    assert reading.warning is None


@pytest.mark.parametrize(
    "cells", [["1,200", "45"], ["1.234"], ["1,5", "2.5"], ["$5", "€6"], ["01/02/2026"]]
)
def test_an_ambiguous_column_stays_text_with_a_warning(cells):
    reading = read("a.csv", "Item;Cost\n" + "".join(f"Rent;{cell}\n" for cell in cells))
    assert [row[1] for row in reading.tables[0].rows] == cells
    assert f"“{cells[0]}” in column Cost" in explain(reading.warning)


def test_a_workbook_gives_the_values_behind_what_it_shows():
    rows = [["Zip", "Share", "Cost"], [(501, "00000"), (0.125, "0%"), (1200, "#,##0")]]
    data = samples.xlsx({"Costs": [*rows, [], ["Team", "Size"], ["Ops", 4]]})
    assert "| 00501 | 13% | 1,200 |" in text("a.xlsx", data)
    assert tables("a.xlsx", data) == {
        "Costs": [("Zip", "Share", "Cost"), ("00501", 0.125, 1200)],
        "Costs rows 4–5": [("Team", "Size"), ("Ops", 4)],
    }


@pytest.mark.parametrize(
    ("top", "columns"), [(["Who", "Where"], ["Who", "Where"]), (["Total", 9], ["A", "B"])]
)
def test_a_bold_first_row_is_a_header_unless_it_holds_figures(top, columns):
    book = load_workbook(io.BytesIO(samples.xlsx({"S": [top, ["Ann", "Rome"], ["Ben", "Oslo"]]})))
    for cell in book["S"][1]:
        cell.font = Font(bold=True)
    assert read("a.xlsx", samples.saved(book)).tables[0].columns == columns


def test_a_quote_that_never_closes_swallows_no_rows():
    reading = read("a.csv", 'Item,Note,Cost\nTV,"27 inch,300\nDesk,"oak,\n""old""",500\n')
    assert reading.tables[0].rows == [("TV", '"27 inch', 300), ("Desk", 'oak, "old"', 500)]
    assert "line 2" in explain(reading.warning)


@pytest.mark.parametrize("header", [[["Item", "Cost"]], []])
def test_later_passages_repeat_only_a_certain_header(header):
    rows = [*header, *([f"Part {row}", row] for row in range(len(header) + 1, 301))]
    _, *later = sections("costs.xlsx", samples.xlsx({"Costs": rows}))
    assert later[-1][0].endswith("–300")
    for locator, lines in later:
        first, last = map(int, locator.removeprefix("Costs, rows ").split("–"))
        records = [f"| Part {n} | {n} |" for n in range(first, last + 1)]
        assert lines.split("\n") == ["| Item | Cost |"] * len(header) + records


async def test_a_long_table_comes_back_whole_from_the_parsers_process(reader):
    reading = await reader.read(
        "a.csv", b"n,half\n" + b"".join(b"%d,0.5\n" % n for n in range(9000))
    )
    [table] = reading.tables
    assert (table.columns, table.rows) == (["n", "half"], [(n, 0.5) for n in range(9000)])
    assert reading.sections[-1].text.endswith("| 8999 | 0.5 |")
