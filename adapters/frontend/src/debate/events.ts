/** A debate's public events, as council_core/public projects them. */

import type { Agent, Brief, Evidence, Phase, Turn } from "../api/shapes";

export interface Review {
  options: string[];
  /** The option that each member holds. The undecided are left out. */
  positions: Record<string, string>;
  crux: string;
}

export interface Reply {
  agentId: string;
  author: string;
  question: string;
  text: string;
}

type NoteKind = "frame" | "assignment" | "cross_examine" | "repetition" | "probe" | "off_topic";

interface Fields {
  "session:state": { state: Phase; reason?: string };
  "session:queued": { limit: number };
  "council:seated": { agents: Agent[] };
  "council:confidence": { score: number; agentsAligned: number };
  "council:drafting": { text: string; fromStart: boolean };
  "council:answer": { brief: Brief };
  "agent:thinking": { agentId: string; round: number; reasoning: string; fromStart: boolean };
  "agent:turn": Turn;
  "agent:debate": { agentId: string; critique: string };
  "agent:absent": { agentId: string; ballot: boolean; reason: string };
  "agent:reply": Reply;
  "moderator:note": { kind: NoteKind; text: string };
  "round:opened": { round: number; evidenceIds: string[] };
  "round:restarted": { round: number; evidenceIds: string[] };
  "round:withdrawn": { round: number };
  "round:held": { paused: boolean };
  "round:closed": { round: number };
  "round:reviewed": Review;
  "evidence:added": Evidence;
  "evidence:changed": Evidence;
  "ballot:opened": { evidenceIds: string[] };
}

export type EventType = keyof Fields;
/** Streamed pieces are not stored, so they have no `seq`. */
export type EventOf<T extends EventType> = { type: T; seq?: number } & Fields[T];
export type DebateEvent = { [T in EventType]: EventOf<T> }[EventType];
