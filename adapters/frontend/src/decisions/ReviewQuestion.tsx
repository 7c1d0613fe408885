import { Clock } from "lucide-react";
import { CommandButton } from "../forms/CommandButton";
import { Markdown } from "../ui/Markdown";
import type { Words } from "../words/words";
import { NO_OPTION } from "./review";

const MOST_CONDITIONS = 4;

interface Props {
  /** The debate's under its brief, and the page's in a list. */
  t: Words;
  debate: string;
  options: string[];
  wouldChange: string[];
  onDone?: () => void;
}

/** Asks how a decision turned out, and takes the answer in one click. */
export function ReviewQuestion({ t, debate, options, wouldChange, onDone }: Props) {
  const outcome = (result: string, label: string) => (
    <CommandButton
      key={result}
      command="outcome"
      options={{ debate, result }}
      onDone={onDone}
      className="py-1 text-start"
    >
      <bdi>{label}</bdi>
    </CommandButton>
  );
  const conditions = wouldChange.slice(0, MOST_CONDITIONS).map((each) => `- ${each}`);
  return (
    <div className="space-y-3 print:hidden">
      {conditions.length > 0 && (
        <div className="space-y-1 text-[13px] text-soft">
          <p className="caps">{t("REVIEW.would_change")}</p>
          <Markdown text={conditions.join("\n")} />
        </div>
      )}
      <p className="font-medium text-gold">{t("UI.review_question")}</p>
      <div className="flex flex-wrap gap-2">
        {options.map((option) => outcome(option, option))}
        {outcome(NO_OPTION, t("OUTCOME.none"))}
        <CommandButton
          command="later"
          options={{ debate }}
          onDone={onDone}
          icon={Clock}
          tone="quiet"
          title={t("UI.later_hint")}
        >
          {t("BUTTON.later")}
        </CommandButton>
      </div>
    </div>
  );
}
