/** The forms that record what became of a decision. */

import { CalendarClock, CircleCheck, Flag } from "lucide-react";
import type { Decision } from "../api/shapes";
import { CommandForm } from "../forms/CommandForm";
import { Field } from "../forms/Field";
import { NO_OPTION, ownZone } from "./review";

const choicesOf = (options: string[]) => [
  ...options.map((value) => ({ value, label: value })),
  { value: NO_OPTION, label: "None of them" },
];

interface Props {
  debate: string;
  options: string[];
}

export function WeDecided(props: Props & { decision: Decision; recommended: string | null }) {
  const { debate, options, decision, recommended } = props;
  const likely = decision.chosen ?? recommended ?? options[0];
  return (
    <CommandForm
      command="decide"
      given={{ debate, zone: ownZone() }}
      opener={{
        icon: CircleCheck,
        tone: decision.chosen ? "plain" : "primary",
        children: decision.chosen ? "Change the decision" : "We decided",
      }}
      title="What did you decide?"
      lead="It need not be what the council recommended. No review is set unless you give a date."
      action="Record"
    >
      <Field
        name="option"
        label="What you chose"
        choices={choicesOf(options)}
        defaultValue={options.find((each) => each === likely) ?? NO_OPTION}
      />
      <Field
        name="owner"
        label="Who owns it"
        placeholder={decision.owner?.name ?? "A name, or me"}
      />
      <Field
        name="when"
        label="When to review it"
        placeholder={decision.review?.day ?? "in 6 weeks"}
      />
    </CommandForm>
  );
}

export function SetReview({ debate, isSet }: { debate: string; isSet: boolean }) {
  return (
    <CommandForm
      command="review"
      given={{ debate, zone: ownZone() }}
      opener={{ icon: CalendarClock, children: isSet ? "Change the review" : "Set a review" }}
      title="When should it be reviewed?"
      lead="Type a date such as “in 6 weeks”, “next Friday” or “1 March”. “Never” calls the review off."
      action="Set"
    >
      <Field name="when" label="When to review it" placeholder="in 6 weeks" required />
    </CommandForm>
  );
}

export function RecordOutcome({ debate, options }: Props) {
  return (
    <CommandForm
      command="outcome"
      given={{ debate }}
      opener={{ icon: Flag, children: "Record the outcome" }}
      title="How did it turn out?"
      lead="Outcomes build each member's track record."
      action="Record"
    >
      <Field name="result" label="What proved right" choices={choicesOf(options)} />
    </CommandForm>
  );
}
