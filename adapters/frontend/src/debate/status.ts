/** What the debate, and each member, is doing now, in a few words. */

import type { Agent } from "../api/shapes";
import { listed } from "../ui/format";
import { type Debate, isRunning, latestAttempt, latestClosing } from "./state";

export const roundName = (round: number) => (round === 1 ? "Openings" : `Round ${round}`);

const ENDINGS: Partial<Record<Debate["phase"], string>> = {
  COMPLETE: "Complete",
  STOPPED: "Stopped",
  FAILED: "Failed",
};

const DOING = {
  speaking: "members are speaking",
  held: "open for evidence",
  paused: "paused",
  closed: "the moderator is reviewing",
  withdrawn: "starting again",
};

export function debateStatus(debate: Debate): string {
  const ending = ENDINGS[debate.phase];
  if (ending) return ending;
  if (debate.paused) return "Paused";
  if (debate.awaitsAnswers) return "Waiting for answers";
  if (debate.queuedBehind === 1) return "Queued: one debate runs at a time";
  if (debate.queuedBehind) return `Queued: at most ${debate.queuedBehind} debates run at once`;
  if (debate.agents.length === 0) return "Convening a council";
  if (debate.phase === "SYNTHESIZING") return "Writing the brief";
  if (debate.ballot) return "Sealed ballot";
  const attempt = latestAttempt(debate);
  if (!attempt || attempt.key < (latestClosing(debate)?.key ?? 0)) return "Starting";
  return `${roundName(attempt.round)}: ${DOING[attempt.status]}`;
}

/** Why the brief no longer fits the evidence, or nothing if it does. */
export function sinceTheBrief(debate: Debate): string {
  const pieces = Object.values(debate.evidence);
  const relied = latestClosing(debate)?.brief.evidenceWeighed ?? [];
  const late = pieces.filter((piece) => !piece.weighed && !piece.withdrawn);
  const gone = pieces.filter((piece) => piece.withdrawn && relied.includes(piece.evidenceId));
  const line = (lead: string, some: typeof pieces) =>
    some.length > 0 ? `${lead}: ${listed(some.map((piece) => piece.evidenceId))}. ` : "";
  return (line("Not weighed", late) + line("Withdrawn after it was weighed", gone)).trim();
}

export function memberStatus(
  debate: Debate,
  agent: Agent,
  internal = true,
): { text: string; active: boolean } {
  const idle = (text: string) => ({ text, active: false });
  if (debate.phase === "COMPLETE") {
    const ballot = latestClosing(debate)?.brief.ballots.find((b) => b.agentId === agent.id);
    if (!ballot) return idle("Absent");
    return idle(ballot.choice === null ? "Abstained" : `Voted: ${ballot.choice}`);
  }
  if (debate.paused && isRunning(debate)) return idle("Paused");
  if (debate.ballot?.absent.includes(agent.id)) return idle("Absent");
  if (debate.phase === "SYNTHESIZING") return idle("Has voted");
  if (debate.ballot) return { text: "Voting…", active: true };

  const attempt = latestAttempt(debate);
  const speech = attempt?.speeches.find((each) => each.agent.id === agent.id);
  if (attempt?.status === "withdrawn" && isRunning(debate)) return idle("Starting again");
  if (speech?.turn) return idle(internal ? speech.turn.answer : "Has spoken");
  if (speech?.absent) return idle("Absent");
  if (attempt && !speech && !isRunning(debate)) return idle("Was listening");
  if (attempt?.status !== "speaking") return idle(isRunning(debate) ? "Waiting" : "Did not finish");
  if (!speech) return idle("Listening");
  return { text: speech.draft ? "Speaking…" : "Thinking…", active: true };
}
