import { memo, type ReactNode } from "react";
import type { Brief } from "../api/shapes";
import { useAgents } from "../debate/store";
import { listed } from "../ui/format";
import { Markdown } from "../ui/Markdown";
import { Sources } from "../ui/Sources";
import { Ballots, TallyBars } from "./Ballots";
import { Name } from "./Name";

/** Every part of a brief below its summary. A part with nothing in it is left out. */
export const Findings = memo(({ brief }: { brief: Brief }) => {
  const { disagreements, evidenceWeighed, notWeighed, departsFrom, sources, absent } = brief;
  const { nameOf } = useAgents();
  const weighed = evidenceWeighed.filter((id) => id !== "E0");
  return (
    <div className="grid gap-x-8 gap-y-6 text-[13px] leading-relaxed @xl:grid-cols-2">
      <Part title="Tally">
        <TallyBars brief={brief} />
      </Part>
      <Part title="Next steps">{points(brief.nextSteps, "list-decimal")}</Part>
      <Part title="Risks">{points(brief.risks, "list-disc")}</Part>
      <Part title="What would change the answer">{points(brief.wouldChange, "list-disc")}</Part>
      <Part title="Core disagreements" wide>
        {disagreements.length > 0 &&
          disagreements.map((d) => <Disagreement key={d.issue} {...d} />)}
      </Part>
      <Part title="What the evidence changed" wide>
        {brief.changes.length > 0
          ? brief.changes.map(({ evidenceIds, agentId, before, after }) => (
              <p key={`${evidenceIds} ${agentId}`}>
                After {listed(evidenceIds)}, <Name id={agentId} />: “{before}” → “{after}”
              </p>
            ))
          : weighed.length > 0 && `${listed(weighed)}: weighed, and no member's answer changed.`}
      </Part>
      <Part title="Departs from an earlier decision" wide>
        {departsFrom && <Markdown text={departsFrom} />}
      </Part>
      <Part title="Ballots" wide>
        <Ballots brief={brief} />
      </Part>
      <Part title="Sources" wide>
        {sources.length > 0 && <Sources sources={sources} />}
      </Part>
      <Part title="Absent">
        {absent.length > 0 &&
          absent.map(({ agentId, reason }) => (
            <p key={agentId}>
              {nameOf(agentId)}: {reason}
            </p>
          ))}
      </Part>
      <Part title="Not weighed">{listed(notWeighed)}</Part>
    </div>
  );
});

function Part({ title, wide, children }: { title: string; wide?: boolean; children: ReactNode }) {
  if (!children) return null;
  return (
    <div className={`min-w-0 break-inside-avoid space-y-2 ${wide ? "col-span-full" : ""}`}>
      <h3 className="caps">{title}</h3>
      {children}
    </div>
  );
}

function points(items: string[], marker: "list-disc" | "list-decimal") {
  if (items.length === 0) return null;
  const List = marker === "list-decimal" ? "ol" : "ul";
  return (
    <List className={`space-y-1 pl-4.5 marker:text-dim ${marker}`}>
      {items.map((item) => (
        <li key={item}>
          <Markdown text={item} />
        </li>
      ))}
    </List>
  );
}

function Disagreement({ issue, sides }: Brief["disagreements"][number]) {
  return (
    <div className="space-y-2">
      <Markdown text={issue} className="font-medium text-white" />
      <div className="grid gap-2 @xl:auto-cols-fr @xl:grid-flow-col">
        {sides.map(({ position, agentIds }) => (
          <div key={position} className="min-w-0 space-y-1 rounded-xs bg-ink/50 px-3 py-2">
            <p className="flex flex-wrap gap-x-3">
              {agentIds.map((id) => (
                <Name key={id} id={id} />
              ))}
            </p>
            <Markdown text={position} />
          </div>
        ))}
      </div>
    </div>
  );
}
