import { type Debate, isRunning } from "../debate/state";
import { debateStatus } from "../debate/status";
import { Dot } from "../ui/Dot";

const PHASES = [
  ["RECEIVED", "Received"],
  ["DISPATCHED", "Openings"],
  ["DELIBERATING", "Deliberating"],
  ["SYNTHESIZING", "Synthesizing"],
  ["COMPLETE", "Complete"],
] as const;

export function Phases({ debate }: { debate: Debate }) {
  const running = isRunning(debate);
  const reached = PHASES.findIndex(([phase]) => phase === debate.reached);
  const done = debate.phase === "COMPLETE" ? PHASES.length : reached;

  function colour(place: number) {
    if (place < done) return "var(--color-green)";
    if (place > reached) return "rgb(255 255 255 / 0.18)";
    return running ? "var(--color-gold)" : "var(--color-accent)";
  }
  return (
    <div className="flex items-center justify-between border-t border-line p-4">
      <div className="flex gap-2">
        {PHASES.map(([phase], place) => (
          <Dot key={phase} colour={colour(place)} pulsing={running && place === reached} />
        ))}
      </div>
      <p className={`caps ${running ? "text-gold" : ""}`}>
        {running ? PHASES[reached]?.[1] : debateStatus(debate)}
      </p>
    </div>
  );
}
