/** Where each member stood at each step of a debate, laid out in one lane an answer. */

import type { Agent } from "../api/shapes";
import { type Attempt, type Closing, type Debate, isAttempt, wentUnnoticed } from "../debate/state";
import type { Words } from "../words/words";

export interface Stand {
  agent: Agent;
  answer: string;
  confidence: number;
}

export interface Step {
  key: number;
  label: string;
  name: string;
  withdrawn: boolean;
  /** The evidence that arrived just before it, and with "−" what was taken back. */
  evidence: string[];
  stands: Stand[];
}

export interface Lane {
  answer: string;
  top: number;
  height: number;
}

export interface Point extends Stand {
  step: Step;
  /** Per cent of the width. */
  x: number;
  /** Pixels from the top. */
  y: number;
}

const CAPTION = 22;
const ROW = 21;
const MARGIN = 5;

export function stepsOf(t: Words, debate: Debate): Step[] {
  const steps: Step[] = [];
  const seen = new Set<string>();
  let waiting: string[] = [];
  for (const entry of debate.entries) {
    if (entry.kind !== "round" && entry.kind !== "brief") continue;
    for (const id of entry.evidenceIds) {
      if (wentUnnoticed(debate.evidence[id])) continue;
      waiting.push(seen.has(id) && debate.evidence[id]?.withdrawn ? `−${id}` : id);
      seen.add(id);
    }
    const step = isAttempt(entry) ? ofRound(t, entry) : ofBallot(t, entry, debate.agents);
    // An attempt in which nobody finished has no column, so its evidence marks the next.
    if (step.stands.length === 0) continue;
    steps.push({ ...step, key: entry.key, evidence: waiting });
    waiting = [];
  }
  return steps;
}

export function layOut(steps: Step[]): { lanes: Lane[]; points: Point[]; height: number } {
  const answers = new Map<string, string>();
  // From the end, so that the ballot's spelling of an option is the one shown.
  for (const { answer } of steps.toReversed().flatMap((step) => step.stands)) {
    if (!answers.has(gist(answer))) answers.set(gist(answer), answer);
  }
  const lanes: Lane[] = [];
  const points: Point[] = [];
  let top = 0;
  for (const [key, answer] of answers) {
    const holders = steps.map((step) => step.stands.filter((each) => gist(each.answer) === key));
    steps.forEach((step, column) => {
      const x = ((column + 0.5) / steps.length) * 100;
      holders[column]?.forEach((stand, row) => {
        points.push({ ...stand, step, x, y: top + CAPTION + (row + 0.5) * ROW });
      });
    });
    const height = CAPTION + Math.max(...holders.map((each) => each.length)) * ROW + MARGIN;
    lanes.push({ answer, top, height });
    top += height;
  }
  return { lanes, points: points.toSorted((a, b) => a.x - b.x), height: top };
}

function ofRound(t: Words, { round, status, speeches, review }: Attempt) {
  const positions = new Map(Object.entries(review?.positions ?? {}));
  const stands = speeches.flatMap(({ agent, turn }) => {
    if (!turn) return [];
    // The moderator's reading groups answers that are worded differently.
    return { agent, answer: positions.get(agent.id) ?? turn.answer, confidence: turn.confidence };
  });
  const withdrawn = status === "withdrawn";
  const name = t(withdrawn ? "UI.step_withdrawn" : "ROUND_TITLE.first", { number: round });
  return { label: t("UI.tick_round", { number: round }), name, withdrawn, stands };
}

function ofBallot(t: Words, { brief }: Closing, agents: Agent[]) {
  const stands = agents.flatMap((agent) => {
    const ballot = brief.ballots.find((each) => each.agentId === agent.id);
    if (!ballot) return [];
    return { agent, answer: ballot.choice ?? t("UI.abstains"), confidence: ballot.confidence };
  });
  return { label: t("UI.tick_ballot"), name: t("UI.ballot"), withdrawn: false, stands };
}

const gist = (answer: string) =>
  answer
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(/[ .!]+$/, "");
