import { type ReactNode, useCallback, useState } from "react";
import { readUsage } from "../api/routes";
import type { Cost, DailyTotal, Share } from "../api/shapes";
import { href } from "../session/route";
import { widthOf } from "../ui/format";
import { Problem } from "../ui/Problem";
import { useLoaded } from "../ui/useLoaded";
import { t } from "../words/page";
import type { PlainKey } from "../words/words";
import { Empty, PANEL, Pager, Part, ROWS } from "./Listing";
import { Page } from "./Page";

const SPENDERS: Partial<Record<DailyTotal["scope"], PlainKey>> = {
  person: "UI.spender_person",
  workspace: "UI.spender_workspace",
  installation: "UI.spender_installation",
};

export function UsagePage() {
  const [offset, setOffset] = useState(0);
  const { value, problem } = useLoaded(useCallback(() => readUsage(offset), [offset]));

  return (
    <Page title={t("SPENDING.title")} lead={t("UI.usage_lead")}>
      <Problem message={problem} />
      {value && (
        <>
          <Part title={t("UI.today")}>
            <ul className="grid gap-3 sm:auto-cols-fr sm:grid-flow-col">
              {value.today.map((total) => (
                <Total key={total.scope} {...total} />
              ))}
            </ul>
            <p className="text-xs text-dim">
              {t("SPENDING.footer")} {t("UI.debate_cap", { amount: value.debateCap.dollars })}{" "}
              <a href={href({ page: "settings" })} className="text-gold underline">
                {t("UI.change_caps")}
              </a>
            </p>
          </Part>
          <Part title={t("UI.each_debate")}>
            {value.debates.length === 0 && <Empty>{t("UI.no_debates")}</Empty>}
            <ul className={`${ROWS} empty:hidden`}>
              {value.debates.map(({ debateId, question, createdAt, cost }) => (
                <Row key={debateId} cost={cost}>
                  <a
                    href={href({ page: "debate", debate: debateId })}
                    className="line-clamp-2 font-medium text-white hover:underline"
                    dir="auto"
                  >
                    {question}
                  </a>
                  <p className="text-xs text-dim">{t.date(createdAt)}</p>
                </Row>
              ))}
            </ul>
            <Pager offset={offset} nextOffset={value.nextOffset} onTurn={setOffset} />
          </Part>
          <Shares title={t("SPENDING.all_by_model", { days: value.days })} shares={value.byModel} />
          <Shares
            title={t("SPENDING.all_by_purpose", { days: value.days })}
            shares={value.byStep.map(namedStep)}
          />
          <Shares
            title={t("SPENDING.all_by_person", { days: value.days })}
            shares={value.byPerson}
          />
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
      <p className="text-soft">{t(SPENDERS[scope] ?? "UI.each_debate")}</p>
      <p className="font-serif text-3xl text-white">{t.money(cost.dollars)}</p>
      <div className="h-1 rounded-full bg-white/10">
        <div
          style={{ width: widthOf(used) }}
          className={`h-full rounded-full ${used < 1 ? "bg-green" : "bg-accent"}`}
        />
      </div>
      <p className="text-xs text-dim">
        {used < 1
          ? t("UI.daily_cap", { amount: cap.dollars })
          : t("UI.cap_reached", { amount: cap.dollars })}
      </p>
      {cost.unpricedTokens > 0 && (
        <p className="text-xs text-dim">
          {t("UI.unpriced", { used: cost.unpricedTokens, most: cap.unpricedTokens })}
        </p>
      )}
    </li>
  );
}

function namedStep(share: Share): Share {
  const key = `STEP.${share.name}`;
  return t.has(key) ? { ...share, name: t(key) } : share;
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
        {cost.tokens > 0 && (
          <p className="text-xs text-dim">{t("UI.tokens", { count: cost.tokens })}</p>
        )}
      </div>
    </li>
  );
}

function price({ dollars, tokens, unpricedTokens }: Cost) {
  if (!tokens && !dollars) return t("UI.no_calls");
  if (!unpricedTokens) return t.money(dollars);
  return dollars ? t("UI.at_least", { amount: dollars }) : t("UI.price_unknown");
}
