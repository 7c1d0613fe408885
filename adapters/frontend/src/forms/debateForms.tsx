import { type LucideIcon, MessageCircleQuestion, Trash2, Vote as VoteIcon } from "lucide-react";
import type { Options } from "../api/request";
import type { Agent } from "../api/shapes";
import { go } from "../session/route";
import type { ButtonProps } from "../ui/Button";
import { t } from "../words/page";
import { CommandForm } from "./CommandForm";
import { Field } from "./Field";
import { showView } from "./ViewDialog";

/** On a small phone on its side, it shows its icon alone, so that there is space to type. */
const besideTheBox = (icon: LucideIcon, label: string): ButtonProps => ({
  icon,
  tone: "quiet",
  // On a narrow screen, the icon goes and a long label wraps, to keep the buttons in one row.
  className: "max-sm:shrink max-sm:px-1.5 max-sm:leading-tight max-[23rem]:[&>svg]:hidden",
  children: <span className="short:max-md:sr-only">{label}</span>,
});

export function AskMember({ debate, agents }: { debate: string; agents: Agent[] }) {
  return (
    <CommandForm
      command="ask"
      given={{ debate }}
      opener={besideTheBox(MessageCircleQuestion, t("BUTTON.ask_member"))}
      title={t("BUTTON.ask_member")}
      lead={t("UI.ask_member_lead")}
      action={t("UI.ask")}
    >
      <Field
        name="member"
        label={t("UI.member")}
        choices={[
          ...agents.map((a) => ({ value: a.id, label: a.name })),
          { value: "Synthesizer", label: t("ANSWER.writer_choice") },
        ]}
      />
      <Field name="question" label={t("UI.question")} type="paragraph" required />
    </CommandForm>
  );
}

export function Vote({ given }: { given: Options }) {
  return (
    <CommandForm
      command="vote"
      given={given}
      opener={besideTheBox(VoteIcon, t("BUTTON.poll"))}
      title={t("UI.vote_title")}
      lead={t("UI.vote_lead")}
      action={t("UI.call_vote")}
      onDone={showView}
    >
      <Field name="proposal" label={t("UI.proposal")} type="paragraph" required />
    </CommandForm>
  );
}

export function EraseDebate({ debate }: { debate: string }) {
  return (
    <CommandForm
      command="forget"
      given={{ debate }}
      opener={{ icon: Trash2, tone: "quiet", children: t("UI.erase") }}
      title={t("UI.erase_title")}
      lead={t("UI.erase_lead")}
      action={t("UI.erase_for_good")}
      onDone={() => go({ page: "history" })}
    />
  );
}
