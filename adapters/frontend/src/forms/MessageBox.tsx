import { Paperclip, X } from "lucide-react";
import { type KeyboardEvent, useRef, useState } from "react";
import { Button } from "../ui/Button";
import { Problem } from "../ui/Problem";
import { useTask } from "../ui/useTask";
import { useDraft } from "./useDraft";

interface Props {
  label: string;
  placeholder: string;
  action: string;
  large?: boolean;
  onSend: (text: string, file?: File) => Promise<unknown>;
}

/** Words and perhaps a file, picked, pasted or dropped. Both stay until the server has them. */
export function MessageBox({ label, placeholder, action, large, onSend }: Props) {
  const [text, setText] = useDraft();
  const [file, setFile] = useState<File>();
  const picker = useRef<HTMLInputElement>(null);
  const { busy, problem, run } = useTask();

  async function send() {
    await onSend(text, file);
    // Whatever was typed while it was on its way is the start of the next message.
    setText((now) => (now.startsWith(text) ? now.slice(text.length) : now));
    setFile((now) => (now === file ? undefined : now));
  }

  function sendOnEnter(event: KeyboardEvent<HTMLTextAreaElement>) {
    const typing = event.shiftKey || event.nativeEvent.isComposing;
    if (event.key !== "Enter" || typing || matchMedia("(pointer: coarse)").matches) return;
    event.preventDefault();
    event.currentTarget.form?.requestSubmit();
  }

  function take(event: { preventDefault(): void }, { files }: DataTransfer) {
    if (!files[0]) return;
    event.preventDefault();
    setFile(files[0]);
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
      <div className="flex flex-wrap items-end justify-end gap-1.5 rounded-sm border border-white/20 bg-raised p-1.5 has-[textarea:focus]:border-gold">
        {file && (
          <p className="flex basis-full items-center gap-1.5 overflow-hidden pl-2 text-[13px] text-soft">
            <Paperclip size={13} aria-hidden className="shrink-0" />
            <span className="truncate">{file.name}</span>
            <Button
              tone="quiet"
              icon={X}
              aria-label="Remove file"
              onClick={() => setFile(undefined)}
            />
          </p>
        )}
        <textarea
          aria-label={label}
          placeholder={placeholder}
          value={text}
          required={large || !file}
          rows={large ? 3 : 1}
          dir="auto"
          onChange={({ target }) => setText(target.value)}
          onKeyDown={sendOnEnter}
          // Cells copied from a spreadsheet come with a picture of themselves: the text is meant.
          onPaste={(e) => e.clipboardData.getData("text/plain") || take(e, e.clipboardData)}
          onDrop={(event) => take(event, event.dataTransfer)}
          className={`field-sizing-content max-h-48 min-w-0 resize-none px-2 py-1.5 text-white outline-hidden ${large ? "min-h-24 basis-full text-lg" : "flex-1 self-center text-base sm:text-sm"}`}
        />
        <input
          ref={picker}
          type="file"
          hidden
          onChange={({ target }) => {
            setFile(target.files?.[0]);
            target.value = "";
          }}
        />
        <Button
          tone="quiet"
          icon={Paperclip}
          aria-label="Attach a file"
          title="Attach a file"
          onClick={() => picker.current?.click()}
        />
        <Button type="submit" tone="primary" busy={busy} className="px-4">
          {action}
        </Button>
      </div>
    </form>
  );
}
