"""The figures in the shipped checklists, worked out again from their files."""

import csv
from collections import Counter
from datetime import datetime
from decimal import Decimal

from council_adapters.evaluation.decisions.case_files import SHIPPED, read_cases

CASES = {case.id: case for case in read_cases(SHIPPED)}


def rows(name, delimiter=","):
    lines = SHIPPED.with_name(name).read_text("utf-8").splitlines()
    return list(csv.DictReader(lines, delimiter=delimiter))


def missing(case, *figures):
    return [each for each in figures if each not in " ".join(CASES[case].checklist)]


def test_there_are_twenty_all_marked_as_a_model_s_and_every_file_is_used():
    assert [case.written_by for case in CASES.values()] == ["model"] * 20
    used = {name for case in CASES.values() for name in case.every_file}
    assert used | {SHIPPED.name} == {file.name for file in SHIPPED.parent.iterdir()}


def test_saas_cuts():
    spent = Counter()
    for row in rows("expenses.csv"):
        if row["category"] == "SaaS" and row["date"].startswith("2026"):
            spent[row["vendor"]] += Decimal(row["amount_usd"])
    total, plan = spent.total(), spent["Draftboard"] + spent["Meetloop"]
    amounts = total, total * 15 / 100, plan, spent["Metricly"], max(spent.values())
    assert not missing("saas-cuts", *(f"${each:,.2f}" for each in amounts))


def test_checkout_test():
    visitors, orders = Counter(), Counter()
    for row in rows("checkout-test.csv"):
        visitors[row["device"], row["checkout"]] += int(row["visitors"])
        orders[row["device"], row["checkout"]] += int(row["orders"])
    rate = {group: f"{orders[group] / visitors[group]:.2%}" for group in visitors}
    rates = (f"{d}: {rate[d, 'new']} against {rate[d, 'old']}" for d in ("desktop", "mobile"))
    everyone = {c: visitors["desktop", c] + visitors["mobile", c] for c in ("old", "new")}
    mix = (f"{visitors['desktop', c] / count:.0%} of the {c}" for c, count in everyone.items())
    assert not missing("checkout-test", *rates, *mix)


def test_support_shift():
    tickets = rows("tickets.csv")
    missed = [
        datetime.fromisoformat(t["opened"]) for t in tickets if float(t["hours_to_first_reply"]) > 8
    ]
    evenings = sum(at.weekday() < 5 and 17 <= at.hour < 22 for at in missed)
    weekends = sum(at.weekday() >= 5 for at in missed)
    said = f"{len(missed)} of the {len(tickets)}", f"{evenings} of the", f"{weekends} at weekends"
    assert not missing("support-shift", *said)


def test_lieferwagen():
    too_far, saving = Counter(), Counter()
    for row in rows("touren.csv", ";"):
        km, litres = (float(row[c].replace(",", ".")) for c in ("Kilometer", "Diesel in Litern"))
        too_far[row["Fahrzeug"]] += km > 200
        saving[row["Fahrzeug"]] += litres * 1.70 - km * 0.25 * 0.30
    assert too_far["Wagen 1"] == too_far["Wagen 2"] == 0
    days = (f"{van} passes 200 km on {too_far[van]} " for van in ("Wagen 3", "Wagen 4"))
    assert not missing("lieferwagen", *days, f"€{saving['Wagen 1'] + saving['Wagen 2']:,.0f}")


def test_server_commitment():
    running = [int(row["servers_running"]) for row in rows("servers.csv")]
    costs = [sum(6.2 * n + 10 * max(used - n, 0) for used in running) for n in range(100)]
    best = costs.index(min(costs))
    amounts = (f"${costs[n]:,.0f}" for n in (0, best, 60))
    assert not missing("server-commitment", f"to {best} servers", *amounts)


def test_legacy_prices():
    legacy = (r for r in rows("accounts.csv") if (r["plan"], r["status"]) == ("Legacy", "active"))
    seats = {row["account"]: int(row["seats"]) for row in legacy}
    total, locked = sum(seats.values()), seats["A1018"] + seats["A1089"] + seats["A1151"]
    counts = (f"{count:,} seats" for count in (total, locked, total - locked))
    assert not missing("legacy-prices", f"{len(seats)} of", *counts, f"${4 * (total - locked):,}")


def test_bottle_supplier():
    goods = {"Eastport": 20_000 * 4.10, "Millbrook": 20_000 * 5.20}
    landed = dict(goods)
    for row in rows("freight.csv"):
        times = 4 if row["basis"] == "per shipment" else goods[row["supplier"]] / 100
        landed[row["supplier"]] += times * float(row["amount_usd"])
    said = (f"${cost:,.0f} a year, or ${cost / 20_000:.2f}" for cost in landed.values())
    assert not missing("bottle-supplier", *said)
