import type { ReactNode } from "react";
import type { Heading } from "../api/routes";
import type { Brief } from "../api/shapes";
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
  const { debateId: debate, decision, outcome, reviewIsDue } = heading;
  const { chosen, owner, review } = decision;
  const recorded = chosen || owner || review || outcome;
  if (!recorded && !open) return null;
  const asking = open && reviewIsDue;
  return (
    <section
      aria-label="What became of it"
      className={`space-y-3 border-t border-line px-4 py-3 sm:px-6 print:mt-4 print:break-inside-avoid print:px-0 ${recorded ? "" : "print:hidden"}`}
    >
      <div aria-live="polite" className="space-y-1 empty:hidden">
        {chosen && <Fact name="We decided">{chosen}</Fact>}
        {owner && (
          <Fact name="Owner">
            {owner.accepted ? owner.name : `${owner.name}, who has yet to accept`}
          </Fact>
        )}
        {review && (
          <Fact name={reviewIsDue ? "Review due since" : "Review"}>{reviewInFull(review)}</Fact>
        )}
        {outcome && <Fact name="What proved right">{outcome}</Fact>}
      </div>
      {asking && <ReviewQuestion {...{ debate, options }} wouldChange={brief.wouldChange} />}
      {open && (
        <div className="flex flex-wrap gap-2 print:hidden">
          <WeDecided {...{ debate, options, decision }} recommended={brief.tally.winner} />
          <SetReview debate={debate} isSet={review !== null} />
          {!asking && <RecordOutcome {...{ debate, options }} />}
          {owner && !owner.accepted && (
            <CommandButton command="accept" options={{ debate }}>
              Accept as owner
            </CommandButton>
          )}
        </div>
      )}
    </section>
  );
}

function Fact({ name, children }: { name: string; children: ReactNode }) {
  return (
    <p className="text-soft">
      {name}: <strong className="font-medium text-white">{children}</strong>
    </p>
  );
}
