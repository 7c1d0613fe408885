import type { Attempt, Debate } from "../debate/state";
import type { Words } from "../words/words";

/** A round's name and the evidence that was new to it, by the rules of chat's `round_title`. */
export function roundTitle(t: Words, attempt: Attempt, evidence: Debate["evidence"]) {
  const { round: number, heardAgain, withIds, withoutIds } = attempt;
  const read = (id: string) => evidence[id]?.status !== "unreadable";
  const firstRun = number === 1 ? "UI.round_openings" : "ROUND_TITLE.first";
  const changes = [
    ["ROUND_TITLE.with", withIds.filter((id) => !evidence[id]?.withdrawn && read(id))],
    ["ROUND_TITLE.with_withdrawn", withIds.filter((id) => evidence[id]?.withdrawn)],
    ["ROUND_TITLE.without", withoutIds],
  ] as const;
  return changes
    .filter(([, labels]) => labels.length > 0)
    .reduce(
      (first, [key, labels]) => t("PHRASE.series", { first, second: t(key, { labels }) }),
      t(heardAgain ? "ROUND_TITLE.again" : firstRun, { number }),
    );
}
