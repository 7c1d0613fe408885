/** What the debate, and each member, is doing now, in a few words. */

import type { Agent } from "../api/shapes";
import type { PlainKey, Words } from "../words/words";
import { type Debate, isRunning, latestAttempt, latestClosing } from "./state";

const ENDINGS: Partial<Record<Debate["phase"], PlainKey>> = {
  COMPLETE: "UI.complete",
  STOPPED: "UI.stopped",
  FAILED: "UI.failed",
};

const DOING = {
  speaking: "UI.round_speaking",
  held: "CARD.round_open",
  paused: "CARD.round_paused",
  closed: "CARD.round_reviewed",
  withdrawn: "UI.round_restarting",
} as const;

export function debateStatus(t: Words, debate: Debate): string {
  const ending = ENDINGS[debate.phase];
  if (ending) return t(ending);
  if (debate.paused) return t("UI.paused");
  if (debate.awaitsAnswers) return t("UI.awaits_answers");
  if (debate.queuedBehind) return t("UI.queued", { limit: debate.queuedBehind });
  if (debate.agents.length === 0) return t("UI.convening");
  if (debate.phase === "SYNTHESIZING") return t("UI.writing");
  if (debate.ballot) return t("UI.sealed_ballot");
  const attempt = latestAttempt(debate);
  if (!attempt || attempt.key < (latestClosing(debate)?.key ?? 0)) return t("UI.starting");
  const number = attempt.round;
  const label = number === 1 ? t("CARD.openings") : t("ROUND_TITLE.first", { number });
  return t("PHRASE.labelled", { label, text: t(DOING[attempt.status]) });
}

/** Why the brief no longer fits the evidence, or nothing if it does. */
export function sinceTheBrief(t: Words, debate: Debate): string {
  const pieces = Object.values(debate.evidence);
  const relied = latestClosing(debate)?.brief.evidenceWeighed ?? [];
  const labelsOf = (some: typeof pieces) => some.map((piece) => piece.evidenceId);
  const late = labelsOf(pieces.filter((piece) => !piece.weighed && !piece.withdrawn));
  const gone = labelsOf(
    pieces.filter((piece) => piece.withdrawn && relied.includes(piece.evidenceId)),
  );
  const lines = [
    late.length > 0 && t("UI.not_weighed", { labels: late }),
    gone.length > 0 && t("UI.withdrawn_since", { labels: gone }),
  ];
  return lines.filter(Boolean).join(" ");
}

export function memberStatus(
  t: Words,
  debate: Debate,
  agent: Agent,
  internal = true,
): { text: string; active: boolean } {
  const idle = (key: PlainKey) => ({ text: t(key), active: false });
  const busy = (key: PlainKey) => ({ text: t(key), active: true });
  if (debate.phase === "COMPLETE") {
    const ballot = latestClosing(debate)?.brief.ballots.find((b) => b.agentId === agent.id);
    if (!ballot) return idle("UI.member_absent");
    if (ballot.choice === null) return idle("UI.member_abstained");
    return { text: t("UI.voted", { option: ballot.choice }), active: false };
  }
  if (debate.paused && isRunning(debate)) return idle("UI.paused");
  if (debate.ballot?.absent.includes(agent.id)) return idle("UI.member_absent");
  if (debate.phase === "SYNTHESIZING") return idle("UI.member_has_voted");
  if (debate.ballot) return busy("UI.member_voting");

  const attempt = latestAttempt(debate);
  const speech = attempt?.speeches.find((each) => each.agent.id === agent.id);
  if (attempt?.status === "withdrawn" && isRunning(debate)) return idle("UI.member_restarting");
  if (speech?.turn && internal) return { text: speech.turn.answer, active: false };
  if (speech?.turn) return idle("UI.member_has_spoken");
  if (speech?.absent) return idle("UI.member_absent");
  if (attempt && !speech && !isRunning(debate)) return idle("UI.member_was_listening");
  if (attempt?.status !== "speaking")
    return idle(isRunning(debate) ? "UI.member_waiting" : "UI.member_unfinished");
  if (!speech) return idle("UI.member_listening");
  return busy(speech.draft ? "UI.member_speaking" : "UI.member_thinking");
}
