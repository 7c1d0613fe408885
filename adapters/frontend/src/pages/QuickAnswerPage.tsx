import { useCallback } from "react";
import { debateAnswer, readQuickAnswer } from "../api/routes";
import { CommandButton } from "../forms/CommandButton";
import { showView } from "../forms/ViewDialog";
import { go } from "../session/route";
import { Markdown } from "../ui/Markdown";
import { Problem } from "../ui/Problem";
import { TaskButton } from "../ui/TaskButton";
import { useLoaded } from "../ui/useLoaded";
import { t } from "../words/page";
import { PANEL } from "./Listing";
import { Page } from "./Page";

/** It has an address of its own, so that a reload does not lose what was paid for. */
export function QuickAnswerPage({ id }: { id: string }) {
  const { value, problem } = useLoaded(useCallback(() => readQuickAnswer(id), [id]));

  const debate = async () => go({ page: "debate", debate: (await debateAnswer(id)).debateId });

  return (
    <Page title={t("QUICK.label")} lead={t("UI.quick_lead")}>
      <Problem message={problem} />
      {value && (
        <article aria-label={t("UI.the_answer")} className={`${PANEL} space-y-4 p-4 sm:p-6`}>
          <p className="whitespace-pre-wrap text-soft" dir="auto" lang={value.language}>
            {value.question}
          </p>
          <h2
            className="font-serif text-3xl leading-tight text-white"
            dir="auto"
            lang={value.language}
          >
            {value.title}
          </h2>
          <Markdown text={value.text} lang={value.language} className="text-[15px]" />
          <p className="text-xs text-dim">{value.footer}</p>
          <div className="flex flex-wrap gap-2 empty:hidden">
            {value.buttons.map(({ label, command, options, style }) =>
              command === "debate_this" ? (
                <TaskButton key={label} tone={style} task={debate}>
                  {label}
                </TaskButton>
              ) : (
                <CommandButton key={label} onDone={showView} {...{ command, options }}>
                  {label}
                </CommandButton>
              ),
            )}
          </div>
        </article>
      )}
    </Page>
  );
}
