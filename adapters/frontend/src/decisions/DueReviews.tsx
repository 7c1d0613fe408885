import type { DueReview } from "../api/shapes";
import { href } from "../session/route";
import { dotted } from "../ui/format";
import { t } from "../words/page";
import { ReviewQuestion } from "./ReviewQuestion";
import { reviewDay } from "./review";

export function DueReviews({ due, onAnswer }: { due: DueReview[]; onAnswer: () => void }) {
  return due.map(({ debate, options, wouldChange }) => {
    const { debateId, question, chosen, recommendation, owner, review } = debate;
    return (
      <article
        key={debateId}
        aria-label={question}
        className="space-y-3 rounded-sm border border-gold/40 bg-panel p-4"
      >
        <div className="space-y-1">
          <a
            href={href({ page: "debate", debate: debateId })}
            className="line-clamp-3 font-serif text-xl text-white hover:underline"
            dir="auto"
          >
            {question}
          </a>
          <p className="text-[13px] text-soft">
            {dotted(
              chosen
                ? t("DECISION.decided", { option: chosen })
                : t("UI.council_said", { verdict: recommendation ?? "" }),
              owner && t("DECISION.owner", { name: owner.name }),
              review && t("UI.review_due", { when: reviewDay(t, review) }),
            )}
          </p>
        </div>
        <ReviewQuestion debate={debateId} {...{ t, options, wouldChange }} onDone={onAnswer} />
      </article>
    );
  });
}
