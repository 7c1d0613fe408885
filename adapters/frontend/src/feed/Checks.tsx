import { ChevronRight } from "lucide-react";
import type { CheckDone, Evidence } from "../api/shapes";
import { useDebateWords } from "../debate/store";
import { Markdown } from "../ui/Markdown";

const MOST_NAMED = 3;

/** A line for each check, which opens on its code or its sources. */
export function Checks({ checks, evidence }: { checks: CheckDone[]; evidence: Evidence[] }) {
  const t = useDebateWords();
  return (
    <section
      aria-label={t("SECTION.checks")}
      className="divide-y divide-line rounded-xs border border-line text-[13px] text-soft motion-safe:animate-rise"
    >
      {checks.map(({ checkId, line, workings }) => (
        <details key={checkId} className="group">
          <summary className="flex items-baseline gap-2 px-3 py-2">
            <span className="rounded-xs bg-green px-1 text-[11px] font-bold text-ink">
              {checkId}
            </span>
            <Before evidence={evidence.filter((piece) => piece.mayOutdate?.includes(checkId))} />
            <Markdown text={line} className="min-w-0" />
            <ChevronRight
              size={15}
              aria-hidden
              className="ms-auto shrink-0 self-center group-open:rotate-90 rtl:not-group-open:rotate-180"
            />
          </summary>
          <Markdown text={workings} className="px-3 pb-3" />
        </details>
      ))}
    </section>
  );
}

/** Names the later evidence that may change a check's inputs, if there is any. */
function Before({ evidence }: { evidence: Evidence[] }) {
  const t = useDebateWords();
  const labels = evidence.slice(0, MOST_NAMED).map((piece) => piece.evidenceId);
  if (labels.length === 0) return null;
  return <span className="max-w-24 shrink-0 italic">{t("CHECK.before", { labels })}</span>;
}
