/** Where a check stands among the room's entries. */

import type { CheckDone } from "../api/shapes";
import { type Debate, latestAttempt } from "./state";

/** Adds a check to its neighbours. Those of a round stand above it, since its turns cite them. */
export function addCheck(debate: Debate, check: CheckDone) {
  const { entries } = debate;
  const round = latestAttempt(debate);
  const place = round?.status === "speaking" ? entries.lastIndexOf(round) : entries.length;
  const before = entries[place - 1];
  if (before?.kind === "checks") before.checks.push(check);
  else entries.splice(place, 0, { kind: "checks", key: debate.seq, checks: [check] });
}

export function removeCheck(debate: Debate, { checkId }: { checkId: string }) {
  for (const entry of debate.entries) {
    if (entry.kind === "checks") entry.checks = entry.checks.filter((c) => c.checkId !== checkId);
  }
  debate.entries = debate.entries.filter((e) => e.kind !== "checks" || e.checks.length > 0);
}
