import { expect, test } from "vitest";
import type { Brief } from "../api/shapes";
import type { DebateEvent } from "./events";
import { fold } from "./fold";
import { after, agent, evidence, numbered, piece, restart, SEATED, turn } from "./samples";
import { type Debate, isAttempt, latestAttempt, UNOPENED } from "./state";
import { debateStatus, memberStatus, sinceTheBrief } from "./status";

const drafts = (debate: Debate) => latestAttempt(debate)?.speeches.map((each) => each.draft);
const statuses = (debate: Debate) => debate.entries.filter(isAttempt).map((each) => each.status);

test("members' pieces add up apart, and fromStart replaces", () => {
  const pieces = [piece("ann", "We ", true), piece("bob", "No", true), piece("ann", "should")];
  expect(drafts(after(...pieces))).toEqual(["We should", "No"]);
  expect(drafts(after(...pieces, piece("ann", "Wait", true)))).toEqual(["Wait", "No"]);
});

test("a restart sets the round's turns aside, and starts it empty", () => {
  const debate = after(turn("ann", "Ship"), piece("bob", "I"), evidence("E1"), ...restart(1, "E1"));
  expect(statuses(debate)).toEqual(["withdrawn", "speaking"]);
  expect(latestAttempt(debate)?.speeches.map((each) => each.turn)).toEqual([undefined, undefined]);
  expect(drafts(debate)).toEqual(["", ""]);
  expect(debate.evidence.E1?.weighed).toBe(true);
});

test("a withdrawal during the brief takes back the ballot, its count and the draft", () => {
  const debate = after(
    turn("ann", "Ship"),
    { type: "round:reviewed", options: ["Ship"], positions: { ann: "Ship" }, crux: "" },
    { type: "ballot:opened", evidenceIds: [] },
    { type: "council:confidence", score: 1, agentsAligned: 2 },
    { type: "council:drafting", text: "Ship it", fromStart: true },
    { type: "round:withdrawn", round: 1 },
  );
  expect(debate).toMatchObject({ ballot: undefined, agreement: undefined, drafting: "" });
  expect(debateStatus(debate)).toBe("Openings: starting again");
});

test("a round that was stopped before anyone spoke gives way to its rerun", () => {
  const stop: DebateEvent = { type: "session:state", state: "STOPPED", reason: "Stopped by Cy." };
  expect(memberStatus(after(stop), agent("ann"))).toEqual({
    text: "Did not finish",
    active: false,
  });
  const reopened = after(
    stop,
    { type: "session:state", state: "DISPATCHED" },
    { type: "round:opened", round: 1, evidenceIds: [] },
  );
  expect(statuses(reopened)).toEqual(["withdrawn", "speaking"]);
  expect(reopened.ending).toBeUndefined();
});

test("a brief that no longer fits the evidence says why", () => {
  const brief = { tally: {}, evidenceWeighed: ["E1"], notWeighed: ["E2"] } as Brief;
  const story: DebateEvent[] = [
    evidence("E1"),
    evidence("E2"),
    ...restart(1, "E1", "E2"),
    { type: "council:answer", brief },
  ];
  expect(sinceTheBrief(after(...story, evidence("E2", true)))).toBe("");
  expect(sinceTheBrief(after(...story, evidence("E1", true), evidence("E3")))).toBe(
    "Not weighed: E2 and E3. Withdrawn after it was weighed: E1.",
  );
});

test("resuming from any point, even with repeats, gives the same debate", () => {
  const story = [turn("ann", "Ship"), evidence("E1"), ...restart(1, "E1"), turn("bob", "Wait")];
  const events = numbered([...SEATED, ...story]);
  for (let cut = 1; cut < events.length; cut++) {
    const resumed = fold(fold(UNOPENED, events.slice(0, cut)), events.slice(cut - 1));
    expect(resumed).toEqual(after(...story));
  }
});

test("an event of an unknown kind only moves the cursor", () => {
  const unknown = { type: "weather:changed" } as unknown as DebateEvent;
  expect(after(unknown)).toEqual({ ...after(), seq: 3 });
});
