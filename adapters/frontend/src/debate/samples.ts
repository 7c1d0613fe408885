/** Events for the unit tests. */

import type { Agent, Turn } from "../api/shapes";
import type { DebateEvent } from "./events";
import { fold } from "./fold";
import { UNOPENED } from "./state";

export const agent = (id: string): Agent => ({
  id,
  name: id,
  perspective: "",
  model: "local",
  colour: "#e84c3d",
  styleAfter: null,
});

export const SEATED: DebateEvent[] = [
  { type: "council:seated", agents: [agent("ann"), agent("bob")] },
  { type: "round:opened", round: 1, evidenceIds: [] },
];

export function turn(agentId: string, answer: string, confidence = 0.5): DebateEvent {
  const unsaid = { changed_by: "", probe_answer: "", question: "", passed: false, stance: null };
  const rest: Omit<Turn, "agent_id" | "answer" | "confidence"> = {
    ...unsaid,
    reasoning: "Because.",
    critique_of: [],
    sources: [],
    latency_ms: 0,
    model: "local",
  };
  return { type: "agent:turn", agent_id: agentId, answer, confidence, ...rest };
}

export function piece(agentId: string, reasoning: string, fromStart = false): DebateEvent {
  return { type: "agent:thinking", agentId, round: 1, reasoning, fromStart };
}

export function evidence(evidenceId: string, withdrawn = false): DebateEvent {
  const type = withdrawn ? "evidence:changed" : "evidence:added";
  return { type, evidenceId, author: "Cy", text: "A fact.", attachments: [], withdrawn };
}

export const restart = (round: number, ...evidenceIds: string[]): DebateEvent[] => [
  { type: "round:withdrawn", round },
  { type: "round:restarted", round, evidenceIds },
];

/** Gives each stored event its `seq`, as the server does. */
export function numbered(events: DebateEvent[]): DebateEvent[] {
  let seq = 0;
  const streamed = ["agent:thinking", "council:drafting"];
  return events.map((event) => (streamed.includes(event.type) ? event : { ...event, seq: ++seq }));
}

export const after = (...events: DebateEvent[]) => fold(UNOPENED, numbered([...SEATED, ...events]));
