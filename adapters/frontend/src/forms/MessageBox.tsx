import { Paperclip } from "lucide-react";
import { type ClipboardEvent, type KeyboardEvent, useRef } from "react";
import { attach, detach, useFiles } from "../session/drafts";
import { Button } from "../ui/Button";
import { Problem } from "../ui/Problem";
import { useTask } from "../ui/useTask";
import { t } from "../words/page";
import { Attachments } from "./Attachments";
import { useDraft, useDraftKey } from "./useDraft";
import { useFileDrop } from "./useFileDrop";

interface Props {
  label: string;
  placeholder: string;
  action: string;
  large?: boolean;
  onSend: (text: string, files: File[]) => Promise<unknown>;
}

/** Words, and files that are picked, pasted or dropped. They stay until the server has them. */
export function MessageBox({ label, placeholder, action, large, onSend }: Props) {
  const [text, setText] = useDraft();
  const filesKey = useDraftKey("files");
  const files = useFiles(filesKey);
  const box = useRef<HTMLTextAreaElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const { busy, problem, run } = useTask({
    failed: t("UI.not_sent"),
    isWatched: () => box.current?.checkVisibility?.({ visibilityProperty: true }) ?? true,
  });
  useFileDrop((dropped) => {
    attach(filesKey, dropped);
    box.current?.focus();
  });

  async function send() {
    if (!text.trim() && (large || files.length === 0)) throw new Error(t("UI.type_first"));
    await onSend(text, files);
    // Whatever was typed while it was on its way is the start of the next message.
    setText((now) => (now.startsWith(text) ? now.slice(text.length) : now));
    detach(filesKey, files);
  }

  function sendOnEnter(event: KeyboardEvent<HTMLTextAreaElement>) {
    const typing = event.shiftKey || event.nativeEvent.isComposing;
    if (event.key !== "Enter" || typing || matchMedia("(pointer: coarse)").matches) return;
    event.preventDefault();
    event.currentTarget.form?.requestSubmit();
  }

  function paste(event: ClipboardEvent) {
    const pasted = event.clipboardData;
    // Cells copied from a spreadsheet come with a picture of themselves: the text is meant.
    if (pasted.getData("text/plain") || pasted.files.length === 0) return;
    event.preventDefault();
    attach(filesKey, pasted.files);
  }

  return (
    <form
      className="space-y-2"
      onSubmit={(event) => {
        event.preventDefault();
        run(send);
      }}
    >
      <Problem message={problem} />
      <div className="flex flex-wrap items-end justify-end gap-1.5 rounded-sm border border-white/20 bg-raised p-1.5 has-[textarea:focus]:border-gold short:p-0.5">
        <Attachments draftKey={filesKey} />
        <textarea
          ref={box}
          aria-label={label}
          placeholder={placeholder}
          value={text}
          required={large || files.length === 0}
          rows={large ? 3 : 1}
          dir="auto"
          onChange={({ target }) => setText(target.value)}
          onKeyDown={sendOnEnter}
          onPaste={paste}
          className={`field-sizing-content max-h-[min(12rem,25dvh)] min-w-0 resize-none px-2 py-1.5 text-white outline-hidden ${large ? "min-h-24 basis-full text-lg" : "flex-1 self-center text-base placeholder:text-sm sm:text-sm short:placeholder-shown:truncate"}`}
        />
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={({ target }) => {
            attach(filesKey, target.files ?? []);
            target.value = "";
          }}
        />
        <Button
          tone="quiet"
          icon={Paperclip}
          aria-label={t("UI.attach")}
          title={t("UI.attach")}
          onClick={() => picker.current?.click()}
        />
        <Button type="submit" tone="primary" busy={busy} className="px-4">
          {action}
        </Button>
      </div>
    </form>
  );
}
