import { Paperclip, X } from "lucide-react";
import { type Debate, type HeldEvidence, isRunning, latestAttempt } from "../debate/state";
import { useDebateWords, useIsGuest } from "../debate/store";
import { CommandButton } from "../forms/CommandButton";
import type { Words } from "../words/words";
import { PersonMessage } from "./messages";

const SHOWN_AT_ONCE = 600;

interface Props {
  id: string;
  debate: Debate;
  debateId: string;
}

export function EvidenceMessage({ id, debate, debateId }: Props) {
  const piece = debate.evidence[id];
  const t = useDebateWords();
  const guest = useIsGuest();
  if (!piece) return null;
  const label = (
    <>
      <span className="me-1 rounded-xs bg-gold px-1 font-bold tracking-normal text-ink">{id}</span>{" "}
      <bdi>{piece.author}</bdi>
    </>
  );
  if (piece.withdrawn) {
    return (
      <PersonMessage label={label}>
        <p className="text-dim italic">{t("EVIDENCE_STATUS.withdrawn")}</p>
      </PersonMessage>
    );
  }
  const number = id.slice(1);
  return (
    <PersonMessage label={label}>
      <Text text={piece.text} />
      {piece.attachments.map(({ name, read, problem }) => (
        <p key={name} className="flex gap-1.5 text-[13px] text-soft">
          <Paperclip size={13} aria-hidden className="mt-[3px] shrink-0" />
          <span className="min-w-0">
            {read ? <bdi>{name}</bdi> : t("RECEIPT.reading", { name })}
            {problem && <span className="block text-alarm">{problem}</span>}
          </span>
        </p>
      ))}
      {number !== "0" && (
        <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-1 pt-1">
          <p className="text-xs text-dim">{fate(t, piece, debate)}</p>
          {!guest && (
            <CommandButton
              command="withdraw"
              options={{ debate: debateId, number }}
              icon={X}
              tone="quiet"
              className="-my-1.5 ms-auto -me-2.5"
            >
              {t("BUTTON.not_evidence")}
            </CommandButton>
          )}
        </div>
      )}
    </PersonMessage>
  );
}

function Text({ text }: { text: string }) {
  const t = useDebateWords();
  const whole = (
    <p className="leading-relaxed whitespace-pre-wrap text-white" dir="auto">
      {text}
    </p>
  );
  if (text.length <= SHOWN_AT_ONCE) return whole;
  return (
    <details className="group">
      <summary className="block">
        <span className="group-open:hidden" dir="auto">
          {text.slice(0, SHOWN_AT_ONCE / 2)}…{" "}
        </span>
        <span className="text-gold underline">{t("UI.unfold")}</span>
      </summary>
      {whole}
    </details>
  );
}

function fate(t: Words, piece: HeldEvidence, debate: Debate) {
  if (piece.status === "unreadable") return t("EVIDENCE.passed_over");
  if (piece.weighed) return t("RECEIPT.taken");
  if (!isRunning(debate)) return t("RECEIPT.ended");
  if (latestAttempt(debate)?.status === "withdrawn") return t("UI.taken_reruns");
  return debate.ballot ? t("UI.too_late") : t("UI.taken_waits");
}
