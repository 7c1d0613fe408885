import { type ReactNode, useState } from "react";
import type { Options } from "../api/request";
import { runCommand } from "../api/routes";
import type { View } from "../api/shapes";
import { Button, type ButtonProps } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Problem } from "../ui/Problem";
import { useTask } from "../ui/useTask";

interface Props {
  command: string;
  /** The options that the person is not asked for. */
  given?: Options;
  opener: ButtonProps;
  title: string;
  lead?: string;
  action: string;
  onDone?: (view: View) => void;
  /** Fields, each named for an option of the command. */
  children?: ReactNode;
}

/** A button that opens a form, which runs a command. The server does the validating. */
export function CommandForm({ opener, title, onDone, ...form }: Props) {
  const [open, setOpen] = useState(false);
  function finish(view: View) {
    setOpen(false);
    onDone?.(view);
  }
  return (
    <>
      <Button {...opener} aria-haspopup="dialog" onClick={() => setOpen(true)} />
      {open && (
        <Dialog title={title} onClose={() => setOpen(false)}>
          <Form {...form} onDone={finish} />
        </Dialog>
      )}
    </>
  );
}

function Form({ command, given, lead, action, onDone, children }: Omit<Props, "opener" | "title">) {
  const { busy, problem, run } = useTask();
  return (
    <form
      className="space-y-4"
      onSubmit={(event) => {
        event.preventDefault();
        const filled = [...new FormData(event.currentTarget)].filter(([, value]) =>
          value instanceof File ? value.name : value.trim(),
        );
        run(() => runCommand(command, { ...given, ...Object.fromEntries(filled) }).then(onDone));
      }}
    >
      {lead && <p className="leading-relaxed text-soft">{lead}</p>}
      {children}
      <Problem message={problem} />
      <div className="flex justify-end">
        <Button type="submit" tone="primary" busy={busy} className="min-h-10 px-4">
          {busy ? "Working…" : action}
        </Button>
      </div>
    </form>
  );
}
