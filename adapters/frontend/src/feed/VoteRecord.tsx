import { ChevronRight, Vote as VoteIcon } from "lucide-react";
import type { Vote } from "../api/shapes";
import { useDebateWords, useIsGuest } from "../debate/store";
import { CommandButton } from "../forms/CommandButton";
import { dotted } from "../ui/format";

const CHOICES = ["approve", "reject", "abstain"] as const;

/** A vote that drew on the debate. It opens on each member's reason. */
export function VoteRecord({ vote }: { vote: Vote }) {
  const { voteId, proposal, outcome, votes, peoplesVotes } = vote;
  const t = useDebateWords();
  const counts = (headsOf: (choice: string) => number) =>
    dotted(...CHOICES.map((choice) => t(`VOTE_COUNT.${choice}`, { heads: headsOf(choice) })));
  const guest = useIsGuest();
  const present = votes.filter((each) => !each.absent);
  return (
    <details className="group rounded-xs border border-line text-[13px] text-soft">
      <summary className="flex items-start gap-2.5 px-3 py-2">
        <VoteIcon size={15} aria-hidden className="mt-[3px] shrink-0 text-gold" />
        <span className="min-w-0 flex-1" dir="auto">
          <span className="line-clamp-2 font-medium text-white group-open:line-clamp-none">
            {t(`VOTE.${outcome ?? "no_decision"}`, { proposal })}
          </span>
          {counts((choice) => present.filter((each) => each.vote === choice).length)}
        </span>
        <ChevronRight size={15} aria-hidden className="mt-[3px] shrink-0 group-open:rotate-90" />
      </summary>
      <div className="space-y-3 px-3 pb-3">
        <ul className="space-y-1.5">
          {votes.map(({ memberName, vote, weight, reason, absent }) => (
            <li key={memberName} dir="auto">
              <span className="font-medium text-white">
                {dotted(
                  memberName,
                  absent
                    ? t("UI.member_absent")
                    : t(`VOTE_CAST.${vote as (typeof CHOICES)[number]}`),
                  weight !== 1 && t("BALLOT.weight", { weight }),
                )}
              </span>
              <p dir="auto">{reason}</p>
            </li>
          ))}
        </ul>
        {Object.keys(peoplesVotes).length > 0 && (
          <p>
            {t("PHRASE.labelled", {
              label: t("VOTE.people"),
              text: counts((choice) => peoplesVotes[choice] ?? 0),
            })}
          </p>
        )}
        {!guest && (
          <div className="flex flex-wrap items-center gap-2">
            <span className="caps me-auto">{t("UI.your_vote")}</span>
            {CHOICES.map((choice) => (
              <CommandButton key={choice} command="cast" options={{ proposal: voteId, choice }}>
                {t(`BUTTON.cast_${choice}`)}
              </CommandButton>
            ))}
          </div>
        )}
      </div>
    </details>
  );
}
