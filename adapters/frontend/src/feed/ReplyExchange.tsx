import type { Agent, AgentReply } from "../api/shapes";
import { useDebateWords } from "../debate/store";
import { Markdown } from "../ui/Markdown";
import { MemberMessage, PersonMessage } from "./messages";

export function ReplyExchange({ reply, agents }: { reply: AgentReply; agents: Agent[] }) {
  const t = useDebateWords();
  const synthesizer = { name: t("OFFICE.synthesizer"), colour: "var(--color-writer)" };
  const agent = agents.find((each) => each.id === reply.agentId) ?? synthesizer;
  return (
    <div className="space-y-2.5">
      <PersonMessage label={t("UI.asks", { person: reply.author, member: agent.name })}>
        <p className="whitespace-pre-wrap" dir="auto">
          {reply.question}
        </p>
      </PersonMessage>
      <div className="max-w-[88%]">
        <MemberMessage agent={agent} note={t("UI.answers", { person: reply.author })}>
          <Markdown text={reply.text} />
        </MemberMessage>
      </div>
    </div>
  );
}
