import { ChevronRight, Vote as VoteIcon } from "lucide-react";
import type { Vote } from "../api/shapes";
import { useIsGuest } from "../debate/store";
import { CommandButton } from "../forms/CommandButton";
import { dotted } from "../ui/format";

const OUTCOMES: Record<NonNullable<Vote["outcome"]>, string> = {
  approved: "Approved",
  rejected: "Rejected",
  tied: "Tied",
  no_decision: "No decision",
};
const CHOICES = { approve: "Approve", reject: "Reject", abstain: "Abstain" };
const CAST: Record<string, string> = {
  approve: "approves",
  reject: "rejects",
  abstain: "abstains",
};

const counts = (heads: (choice: string) => number) =>
  `${heads("approve")} approve · ${heads("reject")} reject · ${heads("abstain")} abstain`;

/** A vote that drew on the debate. It opens on each member's reason. */
export function VoteRecord({ vote }: { vote: Vote }) {
  const { voteId, proposal, outcome, votes, peoplesVotes } = vote;
  const guest = useIsGuest();
  const present = votes.filter((each) => !each.absent);
  return (
    <details className="group rounded-xs border border-line text-[13px] text-soft">
      <summary className="flex items-start gap-2.5 px-3 py-2">
        <VoteIcon size={15} aria-hidden className="mt-[3px] shrink-0 text-gold" />
        <span className="min-w-0 flex-1" dir="auto">
          <span className="line-clamp-2 text-white group-open:line-clamp-none">
            <strong className="font-semibold">{OUTCOMES[outcome ?? "no_decision"]}:</strong>{" "}
            {proposal}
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
                  absent ? "absent" : CAST[vote],
                  weight !== 1 && `weight ${weight}`,
                )}
              </span>
              <p dir="auto">{reason}</p>
            </li>
          ))}
        </ul>
        {Object.keys(peoplesVotes).length > 0 && (
          <p>People's votes, counted apart: {counts((choice) => peoplesVotes[choice] ?? 0)}</p>
        )}
        {!guest && (
          <div className="flex flex-wrap items-center gap-2">
            <span className="caps me-auto">Your vote</span>
            {Object.entries(CHOICES).map(([choice, label]) => (
              <CommandButton key={choice} command="cast" options={{ proposal: voteId, choice }}>
                {label}
              </CommandButton>
            ))}
          </div>
        )}
      </div>
    </details>
  );
}
