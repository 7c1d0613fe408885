import { expect, test } from "vitest";
import { after, ENDED } from "../debate/recording";
import { echo } from "../words/echo";
import { layOut, stepsOf } from "./movement";

test("evidence marks the first step that somebody finished after it", () => {
  expect(stepsOf(echo, ENDED).map((step) => [step.name, ...step.evidence])).toEqual([
    ["UI.step_withdrawn 1"],
    ["ROUND_TITLE.first 1", "E1", "E2"],
    ["UI.step_withdrawn 2"],
    ["ROUND_TITLE.first 2", "−E1"],
    ["UI.ballot"],
    ["ROUND_TITLE.first 3", "−E2", "E3"],
    ["UI.ballot"],
  ]);
});

test("answers share a lane when the moderator, or their spelling, says they are the same", () => {
  const debate = after({ type: "round:reviewed" });
  const { lanes, points } = layOut(stepsOf(echo, debate));
  const laneAt = (y: number) => lanes.find(({ top, height }) => y > top && y < top + height);

  expect(lanes.map((lane) => lane.answer)).toEqual(["Ship on Friday", "Wait a week"]);
  expect(
    points.filter((p) => p.agent.id === "alice").map((p) => [p.answer, laneAt(p.y)?.answer]),
  ).toEqual([
    ["wait a week.", "Wait a week"],
    ["Ship on Friday", "Ship on Friday"],
  ]);
  expect(new Set(points.map(({ x, y }) => `${x} ${y}`)).size).toBe(points.length);
});
