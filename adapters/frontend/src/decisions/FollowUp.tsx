import type { Heading } from "../api/routes";
import type { Brief } from "../api/shapes";
import { useDebateWords } from "../debate/store";
import { CommandButton } from "../forms/CommandButton";
import { RecordOutcome, SetReview, WeDecided } from "./forms";
import { ReviewQuestion } from "./ReviewQuestion";
import { reviewInFull } from "./review";

interface Props {
  heading: Heading;
  brief: Brief;
  options: string[];
  /** Whether this person can record anything now. */
  open: boolean;
}

/** What became of a brief: what was chosen, its owner, its review and its outcome. */
export function FollowUp({ heading, brief, options, open }: Props) {
  const t = useDebateWords();
  const { debateId: debate, decision, outcome, reviewIsDue } = heading;
  const { chosen, owner, review } = decision;
  const recorded = chosen || owner || review || outcome;
  if (!recorded && !open) return null;
  const asking = open && reviewIsDue;
  return (
    <section
      aria-label={t("UI.follow_up")}
      className={`space-y-3 border-t border-line px-4 py-3 sm:px-6 print:mt-4 print:break-inside-avoid print:px-0 ${recorded ? "" : "print:hidden"}`}
    >
      <div aria-live="polite" className="space-y-1 font-medium text-white empty:hidden">
        {chosen && <p>{t("DECISION.decided", { option: chosen })}</p>}
        {owner && (
          <p>
            {t(owner.accepted ? "DECISION.owner" : "DECISION.owner_named", { name: owner.name })}
          </p>
        )}
        {review && (
          <p>
            {t(reviewIsDue ? "UI.review_due" : "UI.review_on", { when: reviewInFull(t, review) })}
          </p>
        )}
        {outcome && <p>{t("DECISION.outcome", { option: outcome })}</p>}
      </div>
      {asking && <ReviewQuestion {...{ t, debate, options }} wouldChange={brief.wouldChange} />}
      {open && (
        <div className="flex flex-wrap gap-2 print:hidden">
          <WeDecided {...{ debate, options, decision }} recommended={brief.tally.winner} />
          <SetReview debate={debate} isSet={review !== null} />
          {!asking && <RecordOutcome {...{ debate, options }} />}
          {owner && !owner.accepted && (
            <CommandButton command="accept" options={{ debate }}>
              {t("BUTTON.accept")}
            </CommandButton>
          )}
        </div>
      )}
    </section>
  );
}
