import { Hand } from "lucide-react";
import { useState } from "react";
import { useDebateWords } from "../debate/store";
import { CommandForm } from "../forms/CommandForm";
import { Field } from "../forms/Field";
import { Markdown } from "../ui/Markdown";
import { t } from "../words/page";

/** A person's own ballot. The server never says what it was, so a reload forgets the receipt. */
export function BackOption({ debate, options }: { debate: string; options: string[] }) {
  const inDebate = useDebateWords();
  const [receipt, setReceipt] = useState<string>();
  return (
    <div className="flex flex-wrap items-center justify-end gap-x-3 gap-y-1 text-[13px] text-soft print:hidden">
      <div aria-live="polite" className="min-w-0" {...t.marks}>
        {receipt && <Markdown text={receipt} />}
      </div>
      <CommandForm
        command="back"
        given={{ debate }}
        opener={{ icon: Hand, children: inDebate("BUTTON.back") }}
        title={t("UI.back_title")}
        lead={t("UI.back_lead")}
        action={t("UI.back_it")}
        onDone={(view) => setReceipt(view.text)}
      >
        <Field
          name="option"
          label={t("BRIEF.option")}
          choices={options.map((value) => ({ value, label: value }))}
        />
      </CommandForm>
    </div>
  );
}
