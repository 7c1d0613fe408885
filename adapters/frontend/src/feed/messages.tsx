/** The shapes that things said in the room take. */

import { Gavel } from "lucide-react";
import type { ReactNode } from "react";
import type { Agent } from "../api/shapes";
import { useDebateWords } from "../debate/store";
import { Dot } from "../ui/Dot";
import { Markdown } from "../ui/Markdown";

export function PersonMessage({ label, children }: { label: ReactNode; children: ReactNode }) {
  return (
    <div className="ms-auto w-fit max-w-[88%] space-y-1 rounded-xs rounded-ee-none border border-white/10 bg-white/8 px-4 py-2.5 motion-safe:animate-rise print:ms-0 print:border-0 print:bg-transparent print:p-0">
      <p className="caps">{label}</p>
      {children}
    </div>
  );
}

interface MemberProps {
  agent: Pick<Agent, "name" | "colour">;
  active?: boolean;
  note?: string;
  children: ReactNode;
}

export function MemberMessage({ agent, active, note, children }: MemberProps) {
  return (
    <article
      aria-label={agent.name}
      aria-busy={active}
      className="flex min-w-0 flex-col gap-2 rounded-xs border border-line px-3.5 py-3 text-[13px] motion-safe:animate-rise"
    >
      <p className="flex flex-wrap items-center gap-x-2">
        <Dot colour={agent.colour} pulsing={active} />
        <span className="min-w-0 font-semibold text-white" dir="auto">
          {agent.name}
        </span>
        <span className="ms-auto text-[11px] text-dim">{note}</span>
      </p>
      {children}
    </article>
  );
}

export function ModeratorNote({ text }: { text: string }) {
  const t = useDebateWords();
  return (
    <div className="flex gap-2.5 text-[13px] text-soft">
      <Gavel
        size={15}
        role="img"
        aria-label={t("OFFICE.moderator")}
        className="mt-[3px] shrink-0 text-gold"
      />
      <Markdown text={text} className="flex-1" />
    </div>
  );
}

export function Divider({ children }: { children: ReactNode }) {
  return (
    <h2 className="caps flex items-center gap-3 pt-2 text-soft after:h-px after:flex-1 after:bg-line">
      {children}
    </h2>
  );
}
