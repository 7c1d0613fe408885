import { ChevronRight, Undo2 } from "lucide-react";
import { memo } from "react";
import type { Attempt, Debate } from "../debate/state";
import { counted, listed } from "../ui/format";
import { Divider, ModeratorNote } from "./messages";
import { SpeechBubble } from "./SpeechBubble";

interface Props {
  attempt: Attempt;
  evidence: Debate["evidence"];
}

export const RoundBlock = memo(({ attempt, evidence }: Props) => {
  if (attempt.status === "withdrawn") return <Withdrawn attempt={attempt} />;
  const title = titleOf(attempt, evidence);
  const crux = attempt.review?.crux && `**The crux:** ${attempt.review.crux}`;
  const review = [attempt.review?.lean, crux, ...attempt.rulings].filter(Boolean).join("\n");
  return (
    <section aria-label={title} className="space-y-3">
      <Divider>{title}</Divider>
      {attempt.sides && <ModeratorNote text={attempt.sides} />}
      <Speeches attempt={attempt} />
      {review && <ModeratorNote text={review} />}
    </section>
  );
});

function Speeches({ attempt }: { attempt: Attempt }) {
  return (
    <div className="grid gap-2.5 @xl:grid-cols-2">
      {attempt.speeches.map((speech) => (
        <SpeechBubble key={speech.agent.id} speech={speech} live={attempt.status === "speaking"} />
      ))}
    </div>
  );
}

function Withdrawn({ attempt }: { attempt: Attempt }) {
  const spoken = attempt.speeches.filter((speech) => speech.turn);
  const line = "flex items-center gap-2 px-3 py-2 text-[13px] text-soft";
  const frame = "rounded-xs border border-dashed border-white/20 motion-safe:animate-rise";
  const words = (
    <>
      <Undo2 size={15} aria-hidden className="shrink-0 text-alarm" />
      Round {attempt.round} withdrawn
      {spoken.length > 0 && `: ${counted(spoken.length, "turn")} set aside`}
    </>
  );
  if (spoken.length === 0) return <p className={`${line} ${frame}`}>{words}</p>;
  return (
    <details className={`group ${frame}`}>
      <summary className={line}>
        {words}
        <ChevronRight
          size={15}
          aria-hidden
          className="ms-auto shrink-0 group-open:rotate-90 rtl:not-group-open:rotate-180"
        />
      </summary>
      <div className="p-3 pt-1 grayscale">
        <Speeches attempt={{ ...attempt, speeches: spoken }} />
      </div>
    </details>
  );
}

function titleOf({ round, rerun, evidenceIds, withoutIds }: Attempt, evidence: Debate["evidence"]) {
  const shown = evidenceIds.filter((id) => !withoutIds.includes(id));
  const added = listed(
    shown.filter((id) => !evidence[id]?.withdrawn && evidence[id]?.status !== "unreadable"),
  );
  const since = listed(shown.filter((id) => evidence[id]?.withdrawn));
  const gone = listed(withoutIds);
  const name = `Round ${round}${rerun ? " again" : round === 1 ? ": blind openings" : ""}`;
  const changes = [
    added && `with ${added}`,
    since && `with ${since} (since withdrawn)`,
    gone && `without ${gone}`,
  ];
  return [name, ...changes].filter(Boolean).join(", ");
}
