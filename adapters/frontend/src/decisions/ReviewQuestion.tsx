import { Clock } from "lucide-react";
import { CommandButton } from "../forms/CommandButton";
import { Markdown } from "../ui/Markdown";
import { NO_OPTION } from "./review";

const MOST_CONDITIONS = 4;

interface Props {
  debate: string;
  options: string[];
  wouldChange: string[];
  onDone?: () => void;
}

/** Asks how a decision turned out, and takes the answer in one click. */
export function ReviewQuestion({ debate, options, wouldChange, onDone }: Props) {
  const outcome = (result: string, label: string) => (
    <CommandButton
      key={result}
      command="outcome"
      options={{ debate, result }}
      onDone={onDone}
      className="max-w-full py-1 text-start"
    >
      {label}
    </CommandButton>
  );
  const conditions = wouldChange.slice(0, MOST_CONDITIONS).map((each) => `- ${each}`);
  return (
    <div className="space-y-3 print:hidden">
      {conditions.length > 0 && (
        <div className="space-y-1 text-[13px] text-soft">
          <p className="caps">What would have changed the answer</p>
          <Markdown text={conditions.join("\n")} />
        </div>
      )}
      <p className="font-medium text-gold">
        How did it turn out? Press the option that proved right.
      </p>
      <div className="flex flex-wrap gap-2">
        {options.map((option) => outcome(option, option))}
        {outcome(NO_OPTION, "None of them")}
        <CommandButton
          command="later"
          options={{ debate }}
          onDone={onDone}
          icon={Clock}
          tone="quiet"
          title="Ask again in a week"
        >
          Later
        </CommandButton>
      </div>
    </div>
  );
}
