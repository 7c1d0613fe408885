import { Hand } from "lucide-react";
import { useState } from "react";
import { CommandForm } from "../forms/CommandForm";
import { Field } from "../forms/Field";
import { Markdown } from "../ui/Markdown";

/** A person's own ballot. The server never says what it was, so a reload forgets the receipt. */
export function BackOption({ debate, options }: { debate: string; options: string[] }) {
  const [receipt, setReceipt] = useState<string>();
  return (
    <div className="flex flex-wrap items-center justify-end gap-x-3 gap-y-1 text-[13px] text-soft print:hidden">
      <div aria-live="polite" className="min-w-0">
        {receipt && <Markdown text={receipt} />}
      </div>
      <CommandForm
        command="back"
        given={{ debate }}
        opener={{ icon: Hand, children: "Back an option" }}
        title="Which option do you back?"
        lead="It stays sealed until the brief, which shows the people's count beside the council's."
        action="Back it"
        onDone={(view) => setReceipt(view.text)}
      >
        <Field
          name="option"
          label="Option"
          choices={options.map((value) => ({ value, label: value }))}
        />
      </CommandForm>
    </div>
  );
}
