import { type Debate, isDemonstration } from "../debate/state";
import { useDebateWords } from "../debate/store";
import { Dot } from "../ui/Dot";
import { coloured, dotted } from "../ui/format";
import { MovementTable } from "./MovementTable";
import { layOut, type Point, type Step, stepsOf } from "./movement";

/** A lane for each answer, and a line through them for each member. */
export function MovementChart({ debate }: { debate: Debate }) {
  const t = useDebateWords();
  const steps = stepsOf(t, debate);
  if (steps.length === 0) return null;
  const { lanes, points, height } = layOut(steps);
  const measured = !isDemonstration(debate.agents);

  return (
    <figure
      {...t.marks}
      aria-label={t("UI.chart")}
      className="relative border-b border-line px-4 py-3"
    >
      <figcaption className="flex flex-wrap items-baseline justify-between gap-x-2">
        <span className="caps">{t("UI.chart")}</span>
        {measured && <span className="text-[11px] text-dim">{t("UI.chart_key")}</span>}
      </figcaption>
      <MovementTable steps={steps} agents={debate.agents} measured={measured} />
      <div aria-hidden dir="ltr" className="mt-2 overflow-x-auto">
        <div style={{ minWidth: steps.length * 36 }}>
          <div className="relative" style={{ height }}>
            {lanes.map(({ answer, top, height }) => (
              <div
                key={answer}
                style={{ top, height: height - 2 }}
                className="absolute inset-x-0 rounded-xs bg-white/4"
              />
            ))}
            <svg
              aria-hidden="true"
              viewBox={`0 0 100 ${height}`}
              preserveAspectRatio="none"
              className="absolute inset-0 size-full fill-none *:[vector-effect:non-scaling-stroke]"
            >
              {debate.agents.map((agent) => (
                <path
                  key={agent.id}
                  d={curve(points.filter((point) => point.agent.id === agent.id))}
                  stroke={agent.colour}
                  strokeWidth={1.5}
                  strokeOpacity={0.8}
                />
              ))}
            </svg>
            {steps.map((step, column) => (
              <EvidenceLine key={step.key} step={step} left={(column / steps.length) * 100} />
            ))}
            {lanes.map(({ answer, top }) => (
              <p
                key={answer}
                title={answer}
                dir="auto"
                style={{ top: top + 3 }}
                className="absolute inset-x-2 truncate text-[11px] font-medium text-text [text-shadow:0_0_4px_var(--color-ink),0_0_2px_var(--color-ink)]"
              >
                {answer}
              </p>
            ))}
            {points.map((point) => (
              <Marker key={`${point.step.key} ${point.agent.id}`} {...{ point, measured }} />
            ))}
          </div>
          <div className="grid auto-cols-fr grid-flow-col text-center text-[11px] text-dim">
            {steps.map((step) => (
              <Tick key={step.key} step={step} />
            ))}
          </div>
        </div>
      </div>
      <p aria-hidden className="mt-2 flex flex-wrap gap-x-2.5 text-[10px] text-soft">
        {debate.agents.map(({ id, name, colour }) => (
          <span key={id} className="min-w-0">
            <Dot colour={colour} /> {name}
          </span>
        ))}
      </p>
    </figure>
  );
}

function Marker({ point, measured }: { point: Point; measured: boolean }) {
  const t = useDebateWords();
  const { agent, step, answer, confidence, x, y } = point;
  const look = step.withdrawn
    ? "border-dashed bg-panel text-dim"
    : "bg-[color-mix(in_srgb,var(--member)_38%,var(--color-ink))] text-white";
  return (
    <span
      title={dotted(agent.name, step.name, answer, measured && t.percent(confidence))}
      style={{ ...coloured(agent.colour), left: `${x}%`, top: y }}
      className={`absolute w-7 -translate-1/2 rounded-full border border-(--member) text-center text-[10px] leading-[15px] font-semibold tabular-nums ${look}`}
    >
      {measured ? Math.round(confidence * 100) : [...agent.name][0]}
    </span>
  );
}

function EvidenceLine({ step, left }: { step: Step; left: number }) {
  if (step.evidence.length === 0) return null;
  return (
    <span
      style={{ left: `${left}%` }}
      className="absolute top-0 -bottom-5 border-l border-dashed border-gold/70"
    />
  );
}

function Tick({ step }: { step: Step }) {
  const evidence = step.evidence.join(" ");
  return (
    <div className="min-w-0 pt-0.5">
      <p className={step.withdrawn ? "line-through" : ""}>{step.label}</p>
      {evidence && (
        <p
          title={evidence}
          className="w-fit max-w-full truncate rounded-xs rounded-tl-none bg-gold px-1 text-[10px] font-bold text-ink"
        >
          {evidence}
        </p>
      )}
    </div>
  );
}

function curve(points: Point[]): string {
  return points
    .map(({ x, y }, n) => {
      const from = points[n - 1];
      if (!from) return `M${x},${y}`;
      const middle = (from.x + x) / 2;
      return `C${middle},${from.y} ${middle},${y} ${x},${y}`;
    })
    .join(" ");
}
