import { MovementChart } from "../chart/MovementChart";
import { type Debate, type Speech, stands } from "../debate/state";
import { useDebate, useDebateWords } from "../debate/store";
import { coloured, dotted, widthOf } from "../ui/format";
import { Markdown } from "../ui/Markdown";
import { Scroller } from "../ui/Scroller";
import { t } from "../words/page";

const STANCES = { affirm: "UI.affirms", critique: "UI.critiques", revise: "UI.revises" } as const;

export function Deliberation({ className }: { className: string }) {
  const debate = useDebate();
  const { marks } = useDebateWords();
  // Newest first, so that what has just been said is beside the chart.
  const cards = debate.entries
    .filter(stands)
    .toReversed()
    .flatMap(({ key, round, speeches }) =>
      speeches
        .filter((speech) => speech.turn)
        .map((speech) => <Card key={`${key} ${speech.agent.id}`} round={round} speech={speech} />),
    );

  return (
    <section
      aria-label={t("UI.live")}
      className={`shrink-0 border-line bg-panel lg:w-75 lg:border-s print:hidden! ${className}`}
    >
      <h2 className="caps flex h-11 shrink-0 items-center border-b border-line px-4">
        {t("UI.live")}
      </h2>
      <Scroller label={t("UI.positions")}>
        <MovementChart debate={debate} />
        {cards.length > 0 ? (
          <ul className="space-y-2 p-4" {...marks}>
            {cards}
          </ul>
        ) : (
          <p className="p-4 text-[13px] text-dim">{t("UI.no_points")}</p>
        )}
      </Scroller>
      <Consensus agreement={debate.agreement} />
    </section>
  );
}

function Card({ round, speech: { agent, turn, point } }: { round: number; speech: Speech }) {
  const inDebate = useDebateWords();
  if (!turn) return null;
  const facts = dotted(
    inDebate("ROUND_TITLE.first", { number: round }),
    inDebate("CONFIG.seconds", { seconds: Math.round(turn.latency_ms / 100) / 10 }),
    turn.stance && inDebate(STANCES[turn.stance]),
  );
  return (
    <li
      style={coloured(agent.colour)}
      className="space-y-1 border-s-2 border-(--member) bg-white/3 px-3 py-2 text-[13px] motion-safe:animate-rise"
    >
      <p className="caps text-[10px]" dir="auto">
        {agent.name}
      </p>
      {point ? (
        <Markdown text={point} className="line-clamp-4 leading-snug" />
      ) : (
        <p dir="auto">{turn.answer}</p>
      )}
      <p className="text-[11px] text-dim">{facts}</p>
    </li>
  );
}

function Consensus({ agreement }: Pick<Debate, "agreement">) {
  const share = agreement?.score ?? 0;
  return (
    <div className="space-y-2 border-t border-line p-4">
      <div className="flex items-baseline justify-between">
        <h3 className="caps">{t("UI.consensus")}</h3>
        {agreement && <p className="font-semibold text-white tabular-nums">{t.percent(share)}</p>}
      </div>
      <div className="h-1.5 overflow-hidden rounded-full bg-white/12">
        <div
          style={{ width: widthOf(share) }}
          className="h-full bg-green motion-safe:transition-[width] motion-safe:duration-700"
        />
      </div>
      <p className="text-xs text-dim">
        {agreement
          ? t("UI.aligned", { heads: agreement.aligned, voters: agreement.of })
          : t("UI.not_counted")}
      </p>
    </div>
  );
}
