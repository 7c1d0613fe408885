import { expect, test } from "vitest";
import type { DebateEvent } from "../api/shapes";
import { echo } from "../words/echo";
import { fold } from "./fold";
import { after, ENDED, EVENTS, upTo } from "./recording";
import { type Debate, isAttempt, latestAttempt, latestClosing, UNOPENED } from "./state";
import { debateStatus, memberStatus, sinceTheBrief } from "./status";

const speeches = (debate: Debate) => latestAttempt(debate)?.speeches ?? [];
const statuses = (debate: Debate) => debate.entries.filter(isAttempt).map((each) => each.status);
const doing = (debate: Debate) =>
  debate.agents.map((agent) => memberStatus(echo, debate, agent).text);

test("each member's pieces add up to its turn, and fromStart replaces them", () => {
  const pieces = upTo({ type: "agent:turn" })
    .filter((event) => event.type === "agent:thinking")
    .filter((piece) => piece.agentId === "alice");
  const debate = after({ type: "agent:turn" });
  const [alice, bob] = speeches(debate);
  expect(pieces.at(-1)?.fromStart).toBe(false);
  expect(alice?.draft).toBe(alice?.turn?.reasoning);
  expect(bob?.draft).toMatch(/^Bob/);

  const again = pieces.slice(0, 1);
  expect(speeches(fold(debate, again))[0]?.draft).toBe(again[0]?.reasoning);
});

test("a round that was stopped before anyone finished gives way to its rerun", () => {
  const stopped = after({ type: "session:state", state: "STOPPED" });
  expect(stopped.ending).toContain("Operator");
  expect(stopped.reached).toBe("DISPATCHED");
  expect(doing(stopped)).toEqual(Array(3).fill("UI.member_unfinished"));

  const reopened = after({ type: "round:opened" }, 2);
  expect(statuses(reopened)).toEqual(["withdrawn", "speaking"]);
  expect(reopened.ending).toBeUndefined();
});

test("evidence sets the round's turns aside, and starts it empty", () => {
  expect(after({ type: "evidence:added" }).evidence.E1?.weighed).toBe(false);

  const debate = after({ type: "round:restarted" });
  expect(statuses(debate)).toEqual(["withdrawn", "withdrawn", "speaking"]);
  expect(speeches(debate)).toEqual(debate.agents.map((agent) => ({ agent, draft: "" })));
  expect(debate.evidence.E1?.weighed).toBe(true);
});

test("an absent member shows as absent, and is not counted", () => {
  const debate = after({ type: "council:confidence" });
  expect(doing(debate)).toEqual(["Ship on Friday, with care", "UI.member_absent", "Wait a week"]);
  expect(debate.agreement).toEqual({ score: 0.5, aligned: 1, of: 2 });
});

test("a question to a member is shown, and interrupts nothing", () => {
  const debate = after({ type: "agent:reply" });
  expect(debate.entries.at(-1)).toMatchObject({
    kind: "reply",
    reply: { agentId: "carol", question: "Why wait?" },
  });
  expect(debateStatus(echo, debate)).toBe("UI.writing");
  expect(debate.drafting).toContain("Ship on Friday");
});

test("a withdrawal during the brief takes back the ballot, its count and the draft", () => {
  const debate = after({ type: "round:withdrawn", round: 2 });
  expect(debate).toMatchObject({ ballot: undefined, agreement: undefined, drafting: "" });
  expect(debateStatus(echo, debate)).toBe(
    "PHRASE.labelled ROUND_TITLE.first 2 UI.round_restarting",
  );
});

test("a brief that no longer fits the evidence says why", () => {
  expect(sinceTheBrief(echo, after({ type: "council:answer" }))).toBe("");
  expect(sinceTheBrief(echo, after({ type: "evidence:added", evidenceId: "E3" }))).toBe(
    "UI.not_weighed E3 UI.withdrawn_since E2",
  );
});

test("a reopened debate keeps its first brief, and ends with another", () => {
  const briefs = ENDED.entries.filter((entry) => entry.kind === "brief");
  expect(briefs.map((each) => each.brief.evidenceWeighed)).toEqual([["E2"], ["E3"]]);
  expect(latestClosing(ENDED)?.worded.sections.map((each) => each.key)).toContain("ballots");
  expect(ENDED.agreement).toMatchObject({ aligned: 2, of: 3 });
  expect(sinceTheBrief(echo, ENDED)).toBe("");
});

test("resuming from any point, even with repeats, gives the same debate", () => {
  const stored = EVENTS.filter((event) => "seq" in event);
  const whole = fold(UNOPENED, stored);
  for (let cut = 1; cut < stored.length; cut++) {
    expect(fold(fold(UNOPENED, stored.slice(0, cut)), stored.slice(cut - 1))).toEqual(whole);
  }
});

test("an event of an unknown kind only moves the cursor", () => {
  const seq = ENDED.seq + 1;
  const unknown = { type: "weather:changed", seq } as unknown as DebateEvent;
  expect(fold(ENDED, [unknown])).toEqual({ ...ENDED, seq });
});
