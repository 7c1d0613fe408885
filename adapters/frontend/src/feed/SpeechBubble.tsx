import { memo } from "react";
import type { Agent, Turn } from "../api/shapes";
import type { Speech } from "../debate/state";
import { useAgents, useDebateWords, useSpokenLanguage } from "../debate/store";
import { coloured, dotted } from "../ui/format";
import { Markdown } from "../ui/Markdown";
import { MemberMessage } from "./messages";
import { Sources } from "./Sources";

export const SpeechBubble = memo(({ speech, live }: { speech: Speech; live: boolean }) => {
  const t = useDebateWords();
  const { agent, draft, turn, absent } = speech;
  if (turn) return <Finished agent={agent} turn={turn} />;
  const active = live && !absent;
  const waiting = absent
    ? t("PHRASE.labelled", { label: t("UI.member_absent"), text: absent })
    : live
      ? t("UI.member_thinking")
      : t("UI.member_unfinished");
  return (
    <MemberMessage
      agent={agent}
      active={active}
      note={active && draft ? t("UI.speaking") : undefined}
    >
      {active && draft ? (
        <Markdown text={draft} className="text-dim italic" />
      ) : (
        <p className="text-dim italic">{waiting}</p>
      )}
    </MemberMessage>
  );
});

function Finished({ agent, turn }: { agent: Agent; turn: Turn }) {
  const t = useDebateWords();
  const lang = useSpokenLanguage();
  const { nameOf } = useAgents();
  const note = dotted(
    turn.stance === "revise" && t("UI.revises"),
    turn.critique_of.length > 0 &&
      t("UI.critiques_members", { names: turn.critique_of.map(nameOf) }),
    turn.model !== agent.model && t("TURN.fallback", { model: turn.model ?? "" }),
  );
  const text = [
    turn.passed ? t("TURN.passed") : turn.reasoning,
    turn.probe_answer && t("TURN.to_moderator", { text: turn.probe_answer }),
    turn.changed_by && t("TURN.changed_by", { text: turn.changed_by }),
    turn.question && t("UI.cross_examining", { text: turn.question }),
  ];
  return (
    <MemberMessage agent={agent} note={note}>
      <Markdown text={text.filter(Boolean).join("\n\n")} lang={lang} />
      {!turn.passed && <Sources sources={turn.sources} />}
      <p
        style={coloured(agent.colour)}
        className="mt-auto flex items-baseline justify-between gap-3 rounded-xs bg-(--member)/14 px-2.5 py-1.5 text-xs"
      >
        <span className="min-w-0 font-medium text-white" dir="auto">
          {turn.answer}
        </span>
        <span className="shrink-0 text-soft tabular-nums">
          {agent.model ? t("TURN.sure", { confidence: turn.confidence }) : t("TURN.template")}
        </span>
      </p>
    </MemberMessage>
  );
}
