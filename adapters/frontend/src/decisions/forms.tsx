/** The forms that record what became of a decision. Their buttons are part of the brief. */

import { CalendarClock, CircleCheck, Flag } from "lucide-react";
import type { Decision } from "../api/shapes";
import { useDebateWords } from "../debate/store";
import { CommandForm } from "../forms/CommandForm";
import { Field } from "../forms/Field";
import { t } from "../words/page";
import { NO_OPTION, ownZone } from "./review";

const choicesOf = (options: string[]) => [
  ...options.map((value) => ({ value, label: value })),
  { value: NO_OPTION, label: t("OUTCOME.none") },
];

interface Props {
  debate: string;
  options: string[];
}

export function WeDecided(props: Props & { decision: Decision; recommended: string | null }) {
  const { debate, options, decision, recommended } = props;
  const likely = decision.chosen ?? recommended ?? options[0];
  const inDebate = useDebateWords();
  return (
    <CommandForm
      command="decide"
      given={{ debate, zone: ownZone() }}
      opener={{
        icon: CircleCheck,
        tone: decision.chosen ? "plain" : "primary",
        children: inDebate(decision.chosen ? "UI.change_decision" : "BUTTON.we_decided"),
      }}
      title={t("UI.decide_title")}
      lead={t("UI.decide_lead")}
      action={t("UI.record")}
    >
      <Field
        name="option"
        label={t("UI.chosen")}
        choices={choicesOf(options)}
        defaultValue={options.find((each) => each === likely) ?? NO_OPTION}
      />
      <Field
        name="owner"
        label={t("UI.owner")}
        placeholder={decision.owner?.name ?? t("UI.owner_hint", { me: t("TYPED.me") })}
      />
      <Field
        name="when"
        label={t("UI.when")}
        placeholder={decision.review?.day ?? t("UI.when_example")}
      />
    </CommandForm>
  );
}

export function SetReview({ debate, isSet }: { debate: string; isSet: boolean }) {
  const inDebate = useDebateWords();
  return (
    <CommandForm
      command="review"
      given={{ debate, zone: ownZone() }}
      opener={{
        icon: CalendarClock,
        children: inDebate(isSet ? "UI.change_review" : "UI.set_review"),
      }}
      title={t("UI.review_title")}
      lead={t("UI.review_lead", { never: t("TYPED.never") })}
      action={t("UI.set")}
    >
      <Field name="when" label={t("UI.when")} placeholder={t("UI.when_example")} required />
    </CommandForm>
  );
}

export function RecordOutcome({ debate, options }: Props) {
  const inDebate = useDebateWords();
  return (
    <CommandForm
      command="outcome"
      given={{ debate }}
      opener={{ icon: Flag, children: inDebate("UI.record_outcome") }}
      title={t("UI.outcome_title")}
      lead={t("UI.outcome_lead")}
      action={t("UI.record")}
    >
      <Field name="result" label={t("UI.outcome")} choices={choicesOf(options)} />
    </CommandForm>
  );
}
