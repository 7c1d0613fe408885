/** What the room knows of a debate. `fold.ts` builds it. */

import type {
  Agent,
  AgentReply,
  Brief,
  CheckDone,
  Evidence,
  Phase,
  RoundReviewed,
  Turn,
  WordedBrief,
} from "../api/shapes";

/** One member's part in one attempt at a round. */
export interface Speech {
  agent: Agent;
  draft: string;
  turn?: Turn;
  /** The turn's one new claim. */
  point?: string;
  absent?: string;
}

export interface Attempt {
  kind: "round";
  key: number;
  round: number;
  /** What was added, corrected or withdrawn since the attempt before. */
  evidenceIds: string[];
  /** What it ran with, of all that was new to this attempt or an earlier one at its round. */
  withIds: string[];
  /** What of that had been argued with, and then withdrawn. */
  withoutIds: string[];
  /** Someone finished a turn in an earlier attempt at its round. */
  heardAgain: boolean;
  status: "speaking" | "held" | "paused" | "closed" | "withdrawn";
  speeches: Speech[];
  sides?: string;
  review?: RoundReviewed;
  rulings: string[];
}

export interface Closing {
  kind: "brief";
  key: number;
  brief: Brief;
  worded: WordedBrief;
  /** What came too late for a round, and was weighed in the ballot. */
  evidenceIds: string[];
}

export type Entry =
  | Attempt
  | Closing
  | { kind: "checks"; key: number; checks: CheckDone[] }
  | { kind: "evidence"; key: number; evidenceId: string }
  | { kind: "questions"; key: number; questions: string[] }
  | { kind: "reply"; key: number; reply: AgentReply };

export interface HeldEvidence extends Evidence {
  /** A round or a ballot has opened with it. */
  weighed: boolean;
  /** A turn or a brief was shown while it stood. */
  arguedWith?: boolean;
}

export interface Debate {
  seq: number;
  phase: Phase;
  /** The phase, or the one in which it stopped or failed. */
  reached: Phase;
  /** Why it stopped or failed. */
  ending?: string;
  queuedBehind?: number;
  /** In the middle of a step. A held round's pause is in its status. */
  paused?: boolean;
  /** The moderator has asked its questions, and nobody argues until they are answered. */
  awaitsAnswers?: boolean;
  agents: Agent[];
  frame?: string;
  /** Those that the moderator began with. Each review may change them. */
  options: string[];
  entries: Entry[];
  evidence: Record<string, HeldEvidence>;
  ballot?: { evidenceIds: string[]; absent: string[] };
  agreement?: { score: number; aligned: number; of: number };
  /** The brief, while it is being written. */
  drafting: string;
}

export const UNOPENED: Debate = {
  seq: 0,
  phase: "RECEIVED",
  reached: "RECEIVED",
  agents: [],
  options: [],
  entries: [],
  evidence: {},
  drafting: "",
};

export const isAttempt = (entry: Entry): entry is Attempt => entry.kind === "round";
export const stands = (entry: Entry): entry is Attempt =>
  isAttempt(entry) && entry.status !== "withdrawn";

export const wasHeard = (attempt: Attempt) => attempt.speeches.some((speech) => speech.turn);
export const wentUnnoticed = (piece?: HeldEvidence) => !!piece?.withdrawn && !piece.arguedWith;

export const latestAttempt = (debate: Debate) => debate.entries.findLast(isAttempt);
export const latestClosing = (debate: Debate) => debate.entries.findLast((e) => e.kind === "brief");

export const isRunning = (debate: Debate) =>
  !["COMPLETE", "STOPPED", "FAILED"].includes(debate.phase);

export const isDemonstration = (agents: Agent[]) =>
  agents.length > 0 && agents.every((agent) => agent.model === null);

export const optionsOf = (debate: Debate) =>
  debate.entries.filter(stands).findLast((each) => each.review)?.review?.options ?? debate.options;
