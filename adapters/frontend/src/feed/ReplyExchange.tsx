import type { Agent, AgentReply } from "../api/shapes";
import { Markdown } from "../ui/Markdown";
import { MemberMessage, PersonMessage } from "./messages";

const SYNTHESIZER = { name: "Synthesizer", colour: "#9b59b6" };

export function ReplyExchange({ reply, agents }: { reply: AgentReply; agents: Agent[] }) {
  const agent = agents.find((each) => each.id === reply.agentId) ?? SYNTHESIZER;
  return (
    <div className="space-y-2.5">
      <PersonMessage label={`${reply.author} asks ${agent.name}`}>
        <p className="whitespace-pre-wrap" dir="auto">
          {reply.question}
        </p>
      </PersonMessage>
      <div className="max-w-[88%]">
        <MemberMessage agent={agent} note={`answers ${reply.author}`}>
          <Markdown text={reply.text} />
        </MemberMessage>
      </div>
    </div>
  );
}
