import { memo } from "react";
import type { Agent, Turn } from "../api/shapes";
import type { Speech } from "../debate/state";
import { useAgents } from "../debate/store";
import { coloured, dotted, listed, percent } from "../ui/format";
import { Markdown } from "../ui/Markdown";
import { MemberMessage } from "./messages";
import { Sources } from "./Sources";

export const SpeechBubble = memo(({ speech, live }: { speech: Speech; live: boolean }) => {
  const { agent, draft, turn, absent } = speech;
  if (turn) return <Finished agent={agent} turn={turn} />;
  const active = live && !absent;
  const waiting = absent ? `Absent: ${absent}` : live ? "Thinking…" : "Did not finish.";
  return (
    <MemberMessage agent={agent} active={active} note={active && draft ? "speaking" : undefined}>
      {active && draft ? (
        <Markdown text={draft} className="text-dim italic" />
      ) : (
        <p className="text-dim italic">{waiting}</p>
      )}
    </MemberMessage>
  );
});

function Finished({ agent, turn }: { agent: Agent; turn: Turn }) {
  const { nameOf } = useAgents();
  const note = dotted(
    turn.stance === "revise" && "revises",
    turn.critique_of.length > 0 && `critiques ${listed(turn.critique_of.map(nameOf))}`,
    turn.model !== agent.model && `answered by the fallback, ${turn.model}`,
  );
  const text = [
    turn.passed ? "*I pass: I have nothing new to add.*" : turn.reasoning,
    turn.probe_answer && `*To the moderator:* ${turn.probe_answer}`,
    turn.changed_by && `*What changed my mind:* ${turn.changed_by}`,
    turn.question && `*Cross-examining:* ${turn.question}`,
  ];
  return (
    <MemberMessage agent={agent} note={note}>
      <Markdown text={text.filter(Boolean).join("\n\n")} />
      {!turn.passed && <Sources sources={turn.sources} />}
      <p
        style={coloured(agent.colour)}
        className="mt-auto flex items-baseline justify-between gap-3 rounded-xs bg-(--member)/14 px-2.5 py-1.5 text-xs"
      >
        <span className="min-w-0 font-medium text-white" dir="auto">
          {turn.answer}
        </span>
        <span className="shrink-0 text-soft tabular-nums">
          {agent.model ? `${percent(turn.confidence)} sure` : "template"}
        </span>
      </p>
    </MemberMessage>
  );
}
