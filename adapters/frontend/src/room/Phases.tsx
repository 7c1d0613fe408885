import { type Debate, isRunning } from "../debate/state";
import { debateStatus } from "../debate/status";
import { Dot } from "../ui/Dot";
import { t } from "../words/page";

const PHASES = [
  ["RECEIVED", "UI.phase_received"],
  ["DISPATCHED", "CARD.openings"],
  ["DELIBERATING", "UI.phase_deliberating"],
  ["SYNTHESIZING", "UI.phase_synthesizing"],
  ["COMPLETE", "UI.complete"],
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
        {running ? t(PHASES[reached]?.[1] ?? PHASES[0][1]) : debateStatus(t, debate)}
      </p>
    </div>
  );
}
