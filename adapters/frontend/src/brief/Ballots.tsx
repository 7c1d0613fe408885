import type { Brief } from "../api/shapes";
import { useAgents } from "../debate/store";
import { counted, dotted, percent } from "../ui/format";
import { Markdown } from "../ui/Markdown";
import { Name } from "./Name";

export function TallyBars({ brief: { tally, openingAnswer } }: { brief: Brief }) {
  const total = Object.values(tally.scores).reduce((sum, score) => sum + score, 0) || 1;
  const options = Object.entries(tally.scores).toSorted(([, a], [, b]) => b - a);
  return (
    <>
      {options.length === 0 && <p>Every member abstained.</p>}
      {options.map(([option, score]) => (
        <div key={option}>
          <p className="flex justify-between gap-3">
            <span className="min-w-0">{option}</span>
            <span className="shrink-0 text-xs leading-5 text-soft tabular-nums">
              {dotted(counted(tally.votes[option] ?? 0, "ballot"), `score ${score.toFixed(2)}`)}
            </span>
          </p>
          <div className="mt-1 h-1 rounded-full bg-white/10">
            <div
              style={{ width: percent(score / total) }}
              className={`h-full rounded-full ${option === tally.winner ? "bg-green" : "bg-dim"}`}
            />
          </div>
        </div>
      ))}
      {openingAnswer && (
        <p className="text-xs text-soft">Before the debate, most said: {openingAnswer}</p>
      )}
    </>
  );
}

export function Ballots({ brief }: { brief: Brief }) {
  const { nameOf } = useAgents();
  return (
    <ul className="space-y-2.5">
      {brief.ballots.map(({ agentId, choice, confidence, weight, reason, error }) => (
        <li key={agentId}>
          <p>
            <Name id={agentId} />: {choice ?? "abstains"}{" "}
            <span className="ml-1 text-xs text-soft">
              {dotted(
                choice && !brief.demonstration && `${percent(confidence)} sure`,
                weight !== 1 && `weight ${weight}`,
                choice && brief.tally.winner && choice !== brief.tally.winner && "dissents",
              )}
            </span>
          </p>
          <div className="pl-3 text-soft">
            <Markdown text={reason} />
            {error && (
              <div className="mt-1 border-l-2 border-gold/50 pl-2">
                <p className="text-gold">Names an error by {nameOf(error.agentId)}</p>
                <Markdown text={error.text} />
              </div>
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}
