import { type ReactNode, useCallback, useState } from "react";
import { readUsage } from "../api/routes";
import type { Cost, DailyTotal, Share } from "../api/shapes";
import { href } from "../session/route";
import { counted, day, percent } from "../ui/format";
import { Problem } from "../ui/Problem";
import { useLoaded } from "../ui/useLoaded";
import { Empty, PANEL, Pager, Part, ROWS } from "./Listing";
import { Page } from "./Page";

const SPENDERS: Partial<Record<DailyTotal["scope"], string>> = {
  person: "You",
  workspace: "Everyone here",
  installation: "The whole installation",
};

export function UsagePage() {
  const [offset, setOffset] = useState(0);
  const { value, problem } = useLoaded(useCallback(() => readUsage(offset), [offset]));

  return (
    <Page title="Usage" lead="What the models have cost, and where it went.">
      <Problem message={problem} />
      {value && (
        <>
          <Part title="Today">
            <ul className="grid gap-3 sm:auto-cols-fr sm:grid-flow-col">
              {value.today.map((total) => (
                <Total key={total.scope} {...total} />
              ))}
            </ul>
            <p className="text-xs text-dim">
              Daily caps reset at midnight UTC. One debate may cost up to{" "}
              {money(value.debateCap.dollars)}.{" "}
              <a href={href({ page: "settings" })} className="text-gold underline">
                Change the caps
              </a>
            </p>
          </Part>
          <Part title="Each debate">
            {value.debates.length === 0 && <Empty>No debates yet.</Empty>}
            <ul className={`${ROWS} empty:hidden`}>
              {value.debates.map(({ debateId, question, createdAt, cost }) => (
                <Row key={debateId} cost={cost}>
                  <a
                    href={href({ page: "debate", debate: debateId })}
                    className="line-clamp-2 font-medium text-white hover:underline"
                  >
                    {question}
                  </a>
                  <p className="text-xs text-dim">{day(createdAt)}</p>
                </Row>
              ))}
            </ul>
            <Pager offset={offset} nextOffset={value.nextOffset} onTurn={setOffset} />
          </Part>
          <Shares title={`Last ${value.days} days, by model`} shares={value.byModel} />
          <Shares title={`Last ${value.days} days, by step`} shares={value.byStep} />
          <Shares title={`Last ${value.days} days, by person`} shares={value.byPerson} />
        </>
      )}
    </Page>
  );
}

function Total({ scope, cost, cap }: DailyTotal) {
  // A cap is reached by either amount, and one of nothing is reached at once.
  const part = (spent: number, most: number) => (most > 0 ? Math.min(spent / most, 1) : 1);
  const used = Math.max(
    part(cost.dollars, cap.dollars),
    part(cost.unpricedTokens, cap.unpricedTokens),
  );
  return (
    <li className={`${PANEL} space-y-2 p-4`}>
      <p className="text-soft">{SPENDERS[scope]}</p>
      <p className="font-serif text-3xl text-white">{money(cost.dollars)}</p>
      <div className="h-1 rounded-full bg-white/10">
        <div
          style={{ width: percent(used) }}
          className={`h-full rounded-full ${used < 1 ? "bg-green" : "bg-accent"}`}
        />
      </div>
      <p className="text-xs text-dim">
        {used < 1
          ? `The cap is ${money(cap.dollars)} a day.`
          : `The cap of ${money(cap.dollars)} has been reached.`}
      </p>
      {cost.unpricedTokens > 0 && (
        <p className="text-xs text-dim">
          Tokens of unknown price count apart: {cost.unpricedTokens.toLocaleString("en")} of{" "}
          {cap.unpricedTokens.toLocaleString("en")}.
        </p>
      )}
    </li>
  );
}

function Shares({ title, shares }: { title: string; shares: Share[] }) {
  if (shares.length === 0) return null;
  return (
    <Part title={title}>
      <ul className={ROWS}>
        {shares.map(({ name, cost }, place) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: two people may have the same name
          <Row key={place} cost={cost}>
            {name}
          </Row>
        ))}
      </ul>
    </Part>
  );
}

function Row({ cost, children }: { cost: Cost; children: ReactNode }) {
  return (
    <li className="flex items-center justify-between gap-4 px-4 py-2.5">
      <div className="min-w-0 space-y-0.5">{children}</div>
      <div className="max-w-[45%] shrink-0 space-y-0.5 text-end tabular-nums">
        <p className="text-white">{price(cost)}</p>
        {cost.tokens > 0 && <p className="text-xs text-dim">{counted(cost.tokens, "token")}</p>}
      </div>
    </li>
  );
}

function price({ dollars, tokens, unpricedTokens }: Cost) {
  if (!tokens && !dollars) return "No model calls";
  if (!unpricedTokens) return money(dollars);
  return dollars ? `At least ${money(dollars)}` : "Price unknown";
}

/** Small sums keep their digits, so that none reads as nothing. */
const money = (dollars: number) =>
  dollars.toLocaleString("en", {
    style: "currency",
    currency: "USD",
    ...(dollars > 0 && dollars < 0.01 && { maximumSignificantDigits: 2 }),
  });
