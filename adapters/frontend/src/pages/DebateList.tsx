import type { DebateSummary } from "../api/shapes";
import { reviewDay } from "../decisions/review";
import { href } from "../session/route";
import { Dot } from "../ui/Dot";
import { dotted } from "../ui/format";
import { t } from "../words/page";

const STATUSES = {
  running: { word: "UI.running", colour: "var(--color-gold)" },
  complete: { word: "UI.complete", colour: "var(--color-green)" },
  stopped: { word: "UI.stopped", colour: "var(--color-dim)" },
  failed: { word: "UI.failed", colour: "var(--color-accent)" },
} as const;

export function DebateList({ debates }: { debates: DebateSummary[] }) {
  return (
    <ul className="divide-y divide-line rounded-sm border border-line bg-panel">
      {debates.map((debate) => (
        <li key={debate.debateId}>
          <Row {...debate} />
        </li>
      ))}
    </ul>
  );
}

function Row(debate: DebateSummary) {
  const { status, recommendation, outcome, chosen, owner, review } = debate;
  const { word, colour } = STATUSES[status];
  const proved =
    outcome === recommendation ? t("HISTORY.right") : t("HISTORY.wrong", { option: outcome ?? "" });
  const decision = dotted(
    chosen && t("DECISION.decided", { option: chosen }),
    owner && t("DECISION.owner", { name: owner.name }),
    review && t("UI.review_on", { when: reviewDay(t, review) }),
  );
  return (
    <a
      href={href({ page: "debate", debate: debate.debateId })}
      className="block space-y-1 px-4 py-3 -outline-offset-2 hover:bg-white/4"
    >
      <span className="line-clamp-2 font-medium text-white" dir="auto">
        {debate.question}
      </span>
      <span className="flex flex-wrap items-baseline justify-between gap-x-4 gap-y-1 text-[13px]">
        <span className="flex min-w-0 items-baseline gap-2 text-soft">
          <Dot colour={colour} pulsing={status === "running"} />
          {dotted((status === "complete" && recommendation) || t(word), outcome && proved)}
        </span>
        <span className="min-w-0 text-xs text-dim">
          {dotted(debate.council, t.date(debate.createdAt))}
        </span>
      </span>
      {decision && <span className="block text-[13px] text-gold">{decision}</span>}
    </a>
  );
}
