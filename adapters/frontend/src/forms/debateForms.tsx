import { type LucideIcon, MessageCircleQuestion, Trash2, Vote as VoteIcon } from "lucide-react";
import type { Options } from "../api/request";
import type { Agent } from "../api/shapes";
import { go } from "../session/route";
import type { ButtonProps } from "../ui/Button";
import { CommandForm } from "./CommandForm";
import { Field } from "./Field";
import { showView } from "./ViewDialog";

/** On a small phone on its side, it shows its icon alone, so that there is space to type. */
const besideTheBox = (icon: LucideIcon, label: string): ButtonProps => ({
  icon,
  tone: "quiet",
  children: <span className="short:max-md:sr-only">{label}</span>,
});

export function AskMember({ debate, agents }: { debate: string; agents: Agent[] }) {
  return (
    <CommandForm
      command="ask"
      given={{ debate }}
      opener={besideTheBox(MessageCircleQuestion, "Ask a member")}
      title="Ask a member"
      lead="A question is not evidence, so the round goes on."
      action="Ask"
    >
      <Field
        name="member"
        label="Member"
        choices={[
          ...agents.map((a) => ({ value: a.id, label: a.name })),
          { value: "Synthesizer", label: "Synthesizer: writes a table or a draft" },
        ]}
      />
      <Field name="question" label="Question" type="paragraph" required />
    </CommandForm>
  );
}

export function Vote({ given }: { given: Options }) {
  return (
    <CommandForm
      command="vote"
      given={given}
      opener={besideTheBox(VoteIcon, "Vote")}
      title="Put a proposal to the vote"
      lead="Every member votes, with a reason. Your own vote is shown beside theirs."
      action="Call the vote"
      onDone={showView}
    >
      <Field name="proposal" label="Proposal" type="paragraph" required />
    </CommandForm>
  );
}

export function EraseDebate({ debate }: { debate: string }) {
  return (
    <CommandForm
      command="forget"
      given={{ debate }}
      opener={{ icon: Trash2, tone: "quiet", children: "Erase" }}
      title="Erase this debate?"
      lead="Its turns, evidence and brief go for good. Messages in chat stay."
      action="Erase for good"
      onDone={() => go({ page: "history" })}
    />
  );
}
