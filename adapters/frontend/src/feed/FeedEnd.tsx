import { Download, RotateCcw } from "lucide-react";
import { downloadExport } from "../api/routes";
import { BRIEF_FRAME } from "../brief/BriefBlock";
import { type Debate, isRunning } from "../debate/state";
import { debateStatus, sinceTheBrief } from "../debate/status";
import { useDebateWords, useIsGuest } from "../debate/store";
import { CommandButton } from "../forms/CommandButton";
import { Dot } from "../ui/Dot";
import { Markdown } from "../ui/Markdown";
import { TaskButton } from "../ui/TaskButton";
import { Divider, ModeratorNote } from "./messages";

/** What is under way but not yet on the record, or why the debate ended without an answer. */
export function FeedEnd({ debate, debateId }: { debate: Debate; debateId: string }) {
  const t = useDebateWords();
  const guest = useIsGuest();
  if (debate.phase === "SYNTHESIZING") {
    return (
      <article
        aria-label={t("OFFICE.synthesizer")}
        aria-busy
        className={`${BRIEF_FRAME} space-y-3 p-5`}
      >
        <p className="caps flex items-center gap-2">
          <Dot colour="var(--color-writer)" pulsing />
          {t("UI.synthesizing")}
        </p>
        <Markdown text={debate.drafting} />
      </article>
    );
  }
  if (debate.ballot) {
    return (
      <div className="space-y-3">
        <Divider>{t("UI.sealed_ballot")}</Divider>
        <ModeratorNote text={t("UI.members_voting")} />
      </div>
    );
  }
  if (isRunning(debate)) {
    const convening = debate.agents.length === 0 && !debate.awaitsAnswers;
    return convening && <ModeratorNote text={`${debateStatus(t, debate)}…`} />;
  }

  const why = debate.ending ?? sinceTheBrief(t, debate);
  if (!why) return null;
  const frame = debate.phase === "FAILED" ? "border-accent/40 bg-accent/10" : "border-white/15";
  return (
    <div
      className={`flex flex-wrap items-center justify-end gap-2 rounded-xs border p-3 print:hidden ${frame}`}
    >
      <p className="min-w-0 flex-1 basis-48 whitespace-pre-wrap">{why}</p>
      {debate.ending && (
        <TaskButton icon={Download} task={() => downloadExport(debateId, "markdown")}>
          {t("SECTION.transcript")}
        </TaskButton>
      )}
      {!guest && (
        <CommandButton command="reopen" options={{ debate: debateId }} icon={RotateCcw}>
          {t("BUTTON.reopen")}
        </CommandButton>
      )}
    </div>
  );
}
