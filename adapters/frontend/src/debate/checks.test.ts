import { expect, test } from "vitest";
import type { DebateEvent } from "../api/shapes";
import { fold } from "./fold";
import { UNOPENED } from "./state";

const after = (...events: object[]) =>
  fold(
    UNOPENED,
    events.map((each, place) => ({ ...each, seq: place + 1 })) as DebateEvent[],
  ).entries.map((entry) =>
    entry.kind === "checks" ? entry.checks.map((c) => c.checkId) : entry.kind,
  );

const opened = { type: "round:opened", round: 1, evidenceIds: [] };
const done = (checkId: string) => ({ type: "check:done", checkId });

test("a round's checks stand together above it, and the moderator's after it", () => {
  const closed = { type: "round:closed", round: 1 };
  expect(after(opened, done("C1"), done("C2"), closed, done("C3"))).toEqual([
    ["C1", "C2"],
    "round",
    ["C3"],
  ]);
});

test("a withdrawn check leaves nothing behind", () => {
  expect(after(opened, done("C1"), { type: "check:withdrawn", checkId: "C1" })).toEqual(["round"]);
});
