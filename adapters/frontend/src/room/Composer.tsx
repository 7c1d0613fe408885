import { CircleStop, Pause, Play, X } from "lucide-react";
import { useState } from "react";
import { addEvidence, sendReply } from "../api/routes";
import { isRunning, latestAttempt } from "../debate/state";
import { useIsGuest, useRoom } from "../debate/store";
import { CommandButton } from "../forms/CommandButton";
import { AskMember, EraseDebate, Vote } from "../forms/debateForms";
import { MessageBox } from "../forms/MessageBox";
import { useDraft } from "../forms/useDraft";
import { Button } from "../ui/Button";
import { TaskButton } from "../ui/TaskButton";
import { t } from "../words/page";

const BANNER =
  "mb-2 flex flex-wrap items-center justify-end gap-x-2 gap-y-1 rounded-sm border border-gold/30 bg-gold/8 py-1.5 pe-1.5 ps-3 short:mb-1 short:flex-nowrap short:gap-1 short:py-0 short:pe-0 motion-safe:animate-rise";
const PROMPT =
  "flex-1 basis-32 text-[13px] short:line-clamp-2 short:text-[11px] short:leading-tight";

const PLACEHOLDERS = {
  guest: { running: "UI.box_guest", ended: "UI.box_guest_ended" },
  signedIn: { running: "UI.box", ended: "UI.box_ended" },
} as const;

export function Composer({ debateId, onActed }: { debateId: string; onActed: () => void }) {
  const agents = useRoom((room) => room.debate.agents);
  const running = useRoom((room) => isRunning(room.debate));
  const guest = useIsGuest();
  const given = { debate: debateId };
  const [passedOver, setPassedOver] = useDraft("passed over");
  const answers = useRoom(({ debate }) => debate.entries.filter((e) => e.kind === "reply").length);
  const [answersDue, setAnswersDue] = useState(0);

  async function giveEvidence(text: string, files: File[] = []) {
    await addEvidence(debateId, text, files);
    setPassedOver("");
    onActed();
  }

  async function send(text: string, files: File[]) {
    if (files.length > 0 || guest) return giveEvidence(text, files);
    const { kind } = await sendReply(debateId, text);
    setAnswersDue(kind === "question" || kind === "request" ? answers + 1 : 0);
    setPassedOver(kind === "evidence" || kind === "pause" ? "" : text);
    onActed();
  }

  return (
    <div className="flex min-h-0 justify-center border-t border-line print:hidden">
      {/* Where height runs out, the box scrolls and the buttons stay. */}
      <div className="flex w-full max-w-4xl flex-col gap-1.5 p-3 sm:px-6 short:flex-row short:px-3 short:py-1.5">
        <div className="min-h-0 min-w-0 space-y-1.5 overflow-y-auto short:flex-1">
          {!guest && <Hold debate={debateId} />}
          {!guest && <Wait debate={debateId} />}
          {passedOver && (
            <div role="status" className="flex items-center ps-3 text-[13px] text-soft">
              <p className="min-w-0 flex-1 truncate">
                {answers < answersDue
                  ? t("UI.member_thinking")
                  : t("UI.passed_over", { text: passedOver })}
              </p>
              <TaskButton tone="quiet" task={() => giveEvidence(passedOver)}>
                {t("MENU.use_as_evidence")}
              </TaskButton>
              <Button
                tone="quiet"
                icon={X}
                aria-label={t("UI.dismiss")}
                onClick={() => setPassedOver("")}
              />
            </div>
          )}
          <MessageBox
            label={t("SECTION.evidence")}
            placeholder={t(
              PLACEHOLDERS[guest ? "guest" : "signedIn"][running ? "running" : "ended"],
            )}
            action={t("UI.send")}
            onSend={send}
          />
        </div>
        <div
          hidden={guest}
          className="-mb-1.5 flex shrink-0 items-center sm:gap-x-1 short:mb-1.5 short:flex-wrap short:max-w-1/2 short:self-end"
        >
          {agents.length > 0 && <AskMember debate={debateId} agents={agents} />}
          {agents.length > 0 && <Vote given={given} />}
          <span className="flex-1" />
          {running && (
            <CommandButton
              command="stop"
              onDone={onActed}
              options={given}
              icon={CircleStop}
              tone="quiet"
            >
              {t("BUTTON.stop")}
            </CommandButton>
          )}
          {!running && <EraseDebate debate={debateId} />}
        </div>
      </div>
    </div>
  );
}

function Wait({ debate }: { debate: string }) {
  const waiting = useRoom((room) => room.debate.awaitsAnswers);
  if (!waiting) return null;
  return (
    <div className={BANNER}>
      <p className={PROMPT}>{t("UI.answer_below")}</p>
      <CommandButton command="continue" options={{ debate }} icon={Play}>
        {t("BUTTON.go_on_without")}
      </CommandButton>
    </div>
  );
}

function Hold({ debate }: { debate: string }) {
  const status = useRoom(({ debate }) =>
    debate.paused && isRunning(debate) ? "paused" : latestAttempt(debate)?.status,
  );
  if (status !== "held" && status !== "paused") return null;
  return (
    <div className={BANNER}>
      <p className={PROMPT}>{status === "paused" ? t("UI.paused_for") : t("UI.hold")}</p>
      <div className="flex gap-1.5">
        {status === "held" && (
          <CommandButton command="pause" options={{ debate }} icon={Pause}>
            {t("BUTTON.pause")}
          </CommandButton>
        )}
        <CommandButton command="continue" options={{ debate }} icon={Play}>
          {t("BUTTON.continue")}
        </CommandButton>
      </div>
    </div>
  );
}
