import { expect, test } from "vitest";
import { after, evidence, restart, turn } from "../debate/samples";
import { layOut, stepsOf } from "./movement";

test("evidence marks the first step that somebody finished after it", () => {
  const debate = after(
    turn("ann", "Ship"),
    evidence("E1"),
    ...restart(1, "E1"),
    evidence("E2"),
    ...restart(1, "E2"),
    turn("ann", "Wait"),
    evidence("E1", true),
    ...restart(1, "E1"),
    turn("ann", "Ship"),
  );
  expect(stepsOf(debate).map((step) => [step.withdrawn, step.evidence])).toEqual([
    [true, []],
    [true, ["E1", "E2"]],
    [false, ["−E1"]],
  ]);
});

test("answers share a lane when the moderator, or their spelling, says they are the same", () => {
  const debate = after(
    turn("ann", "Go ahead", 0.9),
    turn("bob", "wait."),
    { type: "round:reviewed", options: ["Ship", "Wait"], positions: { ann: "Ship" }, crux: "" },
    { type: "round:opened", round: 2, evidenceIds: [] },
    turn("ann", "Wait"),
    turn("bob", "Wait"),
  );
  const { lanes, points } = layOut(stepsOf(debate));
  const laneAt = (y: number) => lanes.find(({ top, height }) => y > top && y < top + height);

  expect(lanes.map((lane) => lane.answer)).toEqual(["Wait", "Ship"]);
  expect(
    points.filter((p) => p.agent.id === "ann").map((p) => [laneAt(p.y)?.answer, p.confidence]),
  ).toEqual([
    ["Ship", 0.9],
    ["Wait", 0.5],
  ]);
  expect(new Set(points.map(({ x, y }) => `${x} ${y}`)).size).toBe(4);
});
