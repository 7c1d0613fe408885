import { BookmarkPlus } from "lucide-react";
import type { Heading } from "../api/routes";
import type { Agent } from "../api/shapes";
import { isRunning } from "../debate/state";
import { debateStatus, memberStatus } from "../debate/status";
import { useDebate, useDebateWords, useIsGuest } from "../debate/store";
import { CommandButton } from "../forms/CommandButton";
import { showView } from "../forms/ViewDialog";
import { Dot } from "../ui/Dot";
import { coloured, dotted } from "../ui/format";
import { Scroller } from "../ui/Scroller";
import { t } from "../words/page";
import { Phases } from "./Phases";
import { useInternalDebate } from "./useInternalDebate";

export function Roster({ heading, className }: { heading: Heading; className: string }) {
  const debate = useDebate();
  const inDebate = useDebateWords();
  const running = isRunning(debate);
  const [internal] = useInternalDebate();
  const keepable = !useIsGuest() && !heading.council && debate.agents.length > 0;

  return (
    <section
      aria-label={t("UI.members")}
      className={`shrink-0 border-line bg-panel lg:w-70 lg:border-e print:hidden! ${className}`}
    >
      <h2 className="caps flex h-11 shrink-0 items-center gap-2 border-b border-line px-4">
        <Dot colour={running ? "var(--color-green)" : "var(--color-dim)"} pulsing={running} />
        {dotted(t("UI.council"), running ? t("UI.active") : debateStatus(t, debate))}
      </h2>
      <Scroller label={t("UI.roster")} className="space-y-3 p-3">
        <p
          className="line-clamp-5 px-1 pt-1 font-serif text-[19px] leading-snug text-white"
          dir="auto"
          lang={heading.language}
        >
          {heading.question}
        </p>
        <p className="caps px-1 pt-2">
          <bdi>{heading.council ?? t("UI.convened")}</bdi>
        </p>
        <ul className="space-y-1.5" {...inDebate.marks}>
          {debate.agents.map((agent) => (
            <Member
              key={agent.id}
              agent={agent}
              {...memberStatus(inDebate, debate, agent, internal)}
            />
          ))}
        </ul>
        {keepable && (
          <CommandButton
            command="keep"
            options={{ debate: heading.debateId }}
            icon={BookmarkPlus}
            onDone={showView}
            className="w-full"
          >
            {t("BUTTON.keep_council")}
          </CommandButton>
        )}
      </Scroller>
      <Phases debate={debate} />
    </section>
  );
}

function Member({ agent, text, active }: { agent: Agent; text: string; active: boolean }) {
  const inDebate = useDebateWords();
  const look = active ? "border-(--member) bg-white/5" : "border-(--member)/55";
  return (
    <li
      style={coloured(agent.colour)}
      className={`space-y-0.5 rounded-e-xs border-s-3 px-3 py-2 motion-safe:transition-colors ${look}`}
    >
      <p className="font-medium text-white" dir="auto">
        {agent.name}
      </p>
      <p className="caps truncate text-[10px]">{agent.model ?? inDebate("TURN.template")}</p>
      <p className="line-clamp-3 text-xs text-soft" dir="auto">
        {agent.perspective}
      </p>
      {agent.styleAfter && (
        <p className="text-xs text-dim">{inDebate("ROLE.style", { thinker: agent.styleAfter })}</p>
      )}
      <p className="line-clamp-2 text-xs text-dim italic" dir="auto">
        {text}
      </p>
    </li>
  );
}
