import { expect, test } from "vitest";
import type { DebateEvent } from "../api/shapes";
import { stepsOf } from "../chart/movement";
import { fold } from "../debate/fold";
import { after, upTo } from "../debate/recording";
import { type Debate, stands } from "../debate/state";
import { echo } from "../words/echo";
import { roundTitle } from "./roundTitle";

const titles = (debate: Debate) =>
  debate.entries
    .filter(stands)
    .map((attempt) => roundTitle(echo, attempt, debate.evidence))
    .map((title) => title.replaceAll(/PHRASE.series |ROUND_TITLE./g, ""));

const recorded = (fields: Partial<DebateEvent>) => upTo(fields).at(-1);
const ADDED = recorded({ type: "evidence:added", evidenceId: "E1" });
const WITHDRAWN = recorded({ type: "evidence:changed", evidenceId: "E1", withdrawn: true });
const RESTART = { ...recorded({ type: "round:restarted" }), evidenceIds: ["E1"] };
const TURN = recorded({ type: "agent:turn" });

/** Returns the debate after its first round opens, and then these events. */
function play(...events: (object | undefined)[]) {
  const opened = after({ type: "round:opened" });
  const numbered = events.map((event, index) => ({ ...event, seq: opened.seq + index + 1 }));
  return fold(opened, numbered as DebateEvent[]);
}

test("a round is heard again only if someone had spoken in it", () => {
  expect(titles(play(ADDED, RESTART))).toEqual(["UI.round_openings 1 with E1"]);
  expect(titles(play(TURN, ADDED, RESTART))).toEqual(["again 1 with E1"]);
});

test("evidence that went before any turn saw it is in no heading, and not on the chart", () => {
  const unseen = play(ADDED, RESTART, WITHDRAWN, RESTART, TURN);
  expect(titles(unseen)).toEqual(["UI.round_openings 1"]);
  expect(stepsOf(echo, unseen).map((step) => step.evidence)).toEqual([[]]);
  expect(titles(play(ADDED, RESTART, TURN, WITHDRAWN, RESTART))).toEqual(["again 1 without E1"]);
});

test("a heading names the evidence of the attempts that it replaces", () => {
  const second = [
    { ...ADDED, evidenceId: "E2" },
    { ...RESTART, evidenceIds: ["E2"] },
  ];
  expect(titles(play(ADDED, RESTART, ...second))).toEqual(["UI.round_openings 1 with E1,E2"]);
});
