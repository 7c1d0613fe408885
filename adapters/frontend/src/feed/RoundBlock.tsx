import { ChevronRight, Undo2 } from "lucide-react";
import { memo } from "react";
import type { Attempt, Debate } from "../debate/state";
import { useDebateWords } from "../debate/store";
import { Divider, ModeratorNote } from "./messages";
import { roundTitle } from "./roundTitle";
import { SpeechBubble } from "./SpeechBubble";

interface Props {
  attempt: Attempt;
  evidence: Debate["evidence"];
}

export const RoundBlock = memo(({ attempt, evidence }: Props) => {
  const t = useDebateWords();
  if (attempt.status === "withdrawn") return <Withdrawn attempt={attempt} />;
  const title = roundTitle(t, attempt, evidence);
  const crux = attempt.review?.crux && t("MODERATOR.crux", { text: attempt.review.crux });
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
  const t = useDebateWords();
  const spoken = attempt.speeches.filter((speech) => speech.turn);
  if (spoken.length === 0) return null;
  return (
    <details className="group rounded-xs border border-dashed border-white/20 motion-safe:animate-rise">
      <summary className="flex items-center gap-2 px-3 py-2 text-[13px] text-soft">
        <Undo2 size={15} aria-hidden className="shrink-0 text-alarm" />
        {t("UI.turns_withdrawn", { number: attempt.round, turns: spoken.length })}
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
