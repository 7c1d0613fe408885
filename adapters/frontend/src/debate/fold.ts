/** The room's state is a pure fold of the events, so a reload rebuilds exactly what was shown. */

import { produce } from "immer";
import type { DebateEvent, RoundOpened, WordedBrief } from "../api/shapes";
import { addCheck, removeCheck } from "./checks";
import {
  type Attempt,
  type Debate,
  isAttempt,
  isRunning,
  latestAttempt,
  latestClosing,
  stands,
  wasHeard,
  wentUnnoticed,
} from "./state";

export function fold(before: Debate, events: DebateEvent[]): Debate {
  return produce(before, (debate) => {
    for (const event of events) {
      // Streamed pieces are not stored, so they have no `seq`.
      if ("seq" in event) {
        if (event.seq <= debate.seq) continue;
        debate.seq = event.seq;
      }
      // A newer server may send kinds of event that this page has never heard of.
      (RULES[event.type] as Rule<EventType> | undefined)?.(debate, event);
    }
  });
}

type EventType = DebateEvent["type"];
type Rule<T extends EventType> = (debate: Debate, event: DebateEvent & { type: T }) => void;

const RULES: { [T in EventType]: Rule<T> } = {
  "session:state"(debate, { state, reason }) {
    debate.phase = state;
    if (state !== "STOPPED" && state !== "FAILED") debate.reached = state;
    debate.ending = reason ?? undefined;
    debate.queuedBehind = undefined;
    if (isRunning(debate)) return;
    debate.awaitsAnswers = false;
    cancelBallot(debate);
    amendRound(debate, { status: "closed" });
  },
  "session:queued"(debate, { limit }) {
    debate.queuedBehind = limit;
  },
  "session:resumed"(debate) {
    debate.awaitsAnswers = false;
  },
  "words:erased"() {
    // The store reads the whole debate again.
  },
  "council:seated"(debate, { agents }) {
    debate.agents = agents;
  },
  "council:confidence"(debate, { score, agentsAligned }) {
    const speeches = debate.entries.filter(stands).flatMap((attempt) => attempt.speeches);
    const heard = new Set(speeches.flatMap(({ turn }) => turn?.agent_id ?? []));
    if (debate.ballot) for (const absent of debate.ballot.absent) heard.delete(absent);
    debate.agreement = { score, aligned: agentsAligned, of: Math.max(heard.size, agentsAligned) };
  },
  "council:drafting"(debate, { text, fromStart }) {
    debate.drafting = fromStart ? text : debate.drafting + text;
  },
  "council:answer"(debate, { brief, worded }) {
    const { support, aligned, voters } = brief.tally;
    const evidenceIds = debate.ballot?.evidenceIds ?? [];
    debate.entries.push({ kind: "brief", key: debate.seq, brief, worded, evidenceIds });
    debate.agreement = { score: support, aligned, of: voters };
    // When the money runs out, a ballot may open with evidence that no member gets to read.
    markWeighed(debate, brief.notWeighed, false);
    markArguedWith(debate);
    cancelBallot(debate);
  },

  "agent:thinking"(debate, { agentId, reasoning, fromStart }) {
    const speech = speechOf(debate, agentId);
    if (speech) speech.draft = fromStart ? reasoning : speech.draft + reasoning;
  },
  "agent:turn"(debate, turn) {
    const speech = speechOf(debate, turn.agent_id);
    if (speech) speech.turn = turn;
    markArguedWith(debate);
  },
  "agent:debate"(debate, { agentId, critique }) {
    const speech = speechOf(debate, agentId);
    if (speech) speech.point = critique;
  },
  "agent:absent"(debate, { agentId, ballot, reason }) {
    const speech = speechOf(debate, agentId);
    if (ballot) debate.ballot?.absent.push(agentId);
    else if (speech) speech.absent = reason;
  },
  "agent:reply"(debate, reply) {
    debate.entries.push({ kind: "reply", key: debate.seq, reply });
  },
  "moderator:asked"(debate, { questions }) {
    // Nothing was shown of the openings that had begun.
    debate.entries = debate.entries.filter((entry) => !isAttempt(entry));
    debate.entries.push({ kind: "questions", key: debate.seq, questions });
    debate.awaitsAnswers = true;
  },
  "moderator:note"(debate, { kind, text, options }) {
    if (kind === "frame") Object.assign(debate, { frame: text, options });
    else if (kind === "assignment") amendRound(debate, { sides: text });
    // The sides already say who cross-examines whom.
    else if (kind !== "cross_examine") latestAttempt(debate)?.rulings.push(text);
  },

  "round:opened": openRound,
  "round:restarted": openRound,
  "round:withdrawn"(debate) {
    const attempt = latestAttempt(debate);
    if (attempt?.review) debate.agreement = undefined;
    amendRound(debate, { status: "withdrawn" });
    cancelBallot(debate);
  },
  "session:paused"(debate, { paused }) {
    debate.paused = paused;
  },
  "round:held"(debate, { paused }) {
    amendRound(debate, { status: paused ? "paused" : "held" });
  },
  "round:closed"(debate) {
    amendRound(debate, { status: "closed" });
  },
  "round:reviewed"(debate, review) {
    amendRound(debate, { review });
  },

  "evidence:added"(debate, { worded, ...piece }) {
    rewordBrief(debate, worded);
    // E0 is the question's own file, which every round has.
    debate.evidence[piece.evidenceId] = { ...piece, weighed: piece.evidenceId === "E0" };
    debate.entries.push({ kind: "evidence", key: debate.seq, evidenceId: piece.evidenceId });
  },
  "evidence:changed"(debate, { worded, ...piece }) {
    rewordBrief(debate, worded);
    const held = debate.evidence[piece.evidenceId];
    const weighed = !!held?.weighed && held.text === piece.text;
    debate.evidence[piece.evidenceId] = { ...piece, weighed, arguedWith: held?.arguedWith };
  },
  "check:done": addCheck,
  "check:withdrawn": removeCheck,
  "ballot:opened"(debate, { evidenceIds }) {
    debate.ballot = { evidenceIds, absent: [] };
    markWeighed(debate, evidenceIds, true);
  },
};

function openRound(debate: Debate, { round, evidenceIds, agentIds }: RoundOpened) {
  // A round that was stopped before anyone spoke runs again, with no withdrawal announced.
  const earlier = debate.entries.filter(isAttempt).filter((each) => each.round === round);
  for (const attempt of earlier) attempt.status = "withdrawn";
  // A withdrawn attempt has no heading, so its evidence is named in this one's.
  const brought = new Set([...earlier.flatMap((each) => each.evidenceIds), ...evidenceIds]);
  const named = Object.values(debate.evidence).filter(
    (piece) => brought.has(piece.evidenceId) && !wentUnnoticed(piece),
  );
  debate.entries.push({
    kind: "round",
    key: debate.seq,
    round,
    evidenceIds,
    withIds: named.filter((piece) => !piece.withdrawn).map((piece) => piece.evidenceId),
    withoutIds: named.filter((piece) => piece.withdrawn).map((piece) => piece.evidenceId),
    heardAgain: earlier.some(wasHeard),
    status: "speaking",
    speeches: debate.agents
      .filter(({ id }) => agentIds.includes(id))
      .map((agent) => ({ agent, draft: "" })),
    rulings: [],
  });
  markWeighed(debate, evidenceIds, true);
}

function standingRound(debate: Debate) {
  const attempt = latestAttempt(debate);
  return attempt && stands(attempt) ? attempt : undefined;
}

function amendRound(debate: Debate, changes: Partial<Attempt>) {
  Object.assign(standingRound(debate) ?? {}, changes);
}

function speechOf(debate: Debate, agentId: string) {
  return standingRound(debate)?.speeches.find((speech) => speech.agent.id === agentId);
}

/** Evidence that comes or goes after a brief changes what the brief says of it. */
function rewordBrief(debate: Debate, worded?: WordedBrief | null) {
  const closing = latestClosing(debate);
  if (closing && worded) closing.worded = worded;
}

function markWeighed(debate: Debate, evidenceIds: string[], weighed: boolean) {
  for (const id of evidenceIds) {
    const piece = debate.evidence[id];
    if (piece) piece.weighed = weighed;
  }
}

function markArguedWith(debate: Debate) {
  for (const piece of Object.values(debate.evidence)) {
    if (!piece.withdrawn) piece.arguedWith = true;
  }
}

function cancelBallot(debate: Debate) {
  debate.ballot = undefined;
  debate.drafting = "";
}
