/** Lays out the sections of a brief. The server words them, so that they read as in chat. */

import { memo } from "react";
import type { BriefPoint, BriefSection } from "../api/shapes";
import { useAgents } from "../debate/store";
import { Dot } from "../ui/Dot";
import { coloured, widthOf } from "../ui/format";
import { Markdown } from "../ui/Markdown";

const HALF_WIDTH = ["risks", "would_change", "tally", "absent"];
/** A printed brief is read by people who saw none of the debate, and need no bookkeeping. */
const NOT_PRINTED = ["tally", "ballots", "changes", "figures", "working"];

const MARKERS = {
  lines: "space-y-2.5",
  bullets: "list-disc space-y-1 ps-4.5",
  numbers: "list-decimal space-y-1 ps-4.5",
};

interface Props {
  sections: BriefSection[];
  /** Whether an option won. */
  decided: boolean;
}

export const Sections = memo(({ sections, decided }: Props) => (
  <div className="grid gap-x-8 gap-y-6 text-[13px] leading-relaxed @xl:grid-cols-2 print:gap-y-4">
    {sections.map((section) => (
      <div
        key={section.key}
        className={`min-w-0 break-inside-avoid space-y-2 ${HALF_WIDTH.includes(section.key) ? "" : "col-span-full"} ${NOT_PRINTED.includes(section.key) ? "print:hidden" : ""}`}
      >
        <h3 className="caps">
          <bdi>{section.title}</bdi>
        </h3>
        <Points section={section} decided={decided} />
        {section.note && <Markdown text={section.note} className="text-xs text-soft" />}
      </div>
    ))}
  </div>
));

function Points({ section, decided }: { section: BriefSection; decided: boolean }) {
  const { key, layout, points } = section;
  if (key === "tally") return <Bars options={points} decided={decided} />;
  if (key === "disagreements") return points.map((each) => <Issue key={each.text} {...each} />);
  if (key === "draft") return points.map((each) => <Draft key={each.text} {...each} />);
  const List = layout === "numbers" ? "ol" : "ul";
  const quiet = key === "sources" ? "text-xs text-soft" : "";
  return (
    <List className={`marker:text-dim ${MARKERS[layout]} ${quiet}`}>
      {points.map((point) => (
        <li key={line(point)}>
          {key === "ballots" ? <Ballot {...point} /> : <Markdown text={line(point)} />}
        </li>
      ))}
    </List>
  );
}

const line = ({ lead, text }: Pick<BriefPoint, "lead" | "text">) =>
  lead ? `${lead}: ${text}` : text;

function Bars({ options, decided }: { options: BriefPoint[]; decided: boolean }) {
  const ranked = options.toSorted((a, b) => (b.share ?? 0) - (a.share ?? 0));
  return ranked.map(({ lead, text, share }, rank) => (
    <div key={lead}>
      <div className="flex justify-between gap-3">
        <Markdown text={lead} />
        <bdi className="shrink-0 text-xs leading-5 text-soft tabular-nums">{text}</bdi>
      </div>
      <div className="mt-1 h-1 rounded-full bg-white/10">
        <div
          style={{ width: widthOf(share ?? 0) }}
          className={`h-full rounded-full ${decided && rank === 0 ? "bg-green" : "bg-dim"}`}
        />
      </div>
    </div>
  ));
}

function Draft({ text }: BriefPoint) {
  return <Markdown text={text} className="border-s-2 border-line ps-3 select-all" />;
}

function Issue({ text, points: sides }: BriefPoint) {
  const { colourOf } = useAgents();
  return (
    <div className="space-y-2">
      <Markdown text={text} className="font-medium text-white" />
      <div className="grid gap-2 @xl:auto-cols-fr @xl:grid-flow-col">
        {sides.map((side) => (
          <div key={line(side)} className="min-w-0 space-y-1 rounded-xs bg-ink/50 px-3 py-2">
            <div className="flex flex-wrap items-center gap-x-1.5">
              {side.agentIds.map((id) => (
                <Dot key={id} colour={colourOf(id)} />
              ))}
              <Markdown text={side.lead} />
            </div>
            <Markdown text={side.text} />
          </div>
        ))}
      </div>
    </div>
  );
}

function Ballot({ lead, text, detail, note, agentIds: [voter = ""] }: BriefPoint) {
  const { colourOf } = useAgents();
  return (
    <div style={coloured(colourOf(voter))} className="border-s-2 border-(--member) ps-3">
      <div className="flex flex-wrap items-baseline gap-x-2">
        <Markdown text={line({ lead, text })} />
        {note && <span className="text-xs text-gold">{note}</span>}
      </div>
      <Markdown text={detail} className="text-soft" />
    </div>
  );
}
