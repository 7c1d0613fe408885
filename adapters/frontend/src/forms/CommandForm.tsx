import { Children, isValidElement, type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { type Options, Refusal } from "../api/request";
import { runCommand } from "../api/routes";
import type { View } from "../api/shapes";
import {
  attach,
  detach,
  discardDrafts,
  readDraft,
  readFiles,
  useDrafts,
  writeDraft,
} from "../session/drafts";
import { currentVisit } from "../session/visit";
import { Button, type ButtonProps } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Problem } from "../ui/Problem";
import { useTask } from "../ui/useTask";
import { t } from "../words/page";
import { FormDraft } from "./Field";
import { useDraftKey } from "./useDraft";
import { useFileDrop } from "./useFileDrop";
import { withoutInterrupting } from "./ViewDialog";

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

/**
 * A button that opens a form, which runs a command. The server does the validating.
 *
 * What is typed stays until the command has run, though the form is closed or the page reloaded.
 * A form with a field for files takes those that are dropped on its page, and runs once for each.
 */
export function CommandForm(props: Props) {
  const { command, given, opener, title, lead, action, onDone, children } = props;
  const key = useDraftKey(JSON.stringify([command, given, title]));
  const [fields, wasOpen, filesKey] = [`${key} field `, `${key} open`, `${key} field file`];
  const typed = () => Object.entries(useDrafts.getState().texts).filter(isUnder(fields));
  const [open, setOpen] = useState(() => !!readDraft(wasOpen) && typed().length > 0);
  const [restored, setRestored] = useState(open);
  const form = useRef<HTMLFormElement>(null);
  const { busy, problem, error, run, dismiss } = useTask({
    failed: t("UI.form_failed", { title }),
    // The browser closes a dialog a moment before it says so.
    isWatched: () => form.current?.closest("dialog")?.open ?? false,
  });

  function show(wanted: boolean) {
    if (wanted && !open) setRestored(!busy && typed().length > 0);
    if (wanted) writeDraft(wasOpen, "yes");
    else discardDrafts(wasOpen);
    setOpen(wanted);
    dismiss();
  }

  const takesFiles = Children.toArray(children).some(
    (child) => isValidElement<{ type?: string }>(child) && child.props.type === "file",
  );
  useFileDrop((files) => {
    attach(filesKey, files);
    show(true);
  }, takesFiles);

  async function submit(filled: Options) {
    const [visit, sent, options] = [
      currentVisit(),
      JSON.stringify(typed()),
      { ...given, ...filled },
    ];
    // After a reload, an open form would invite sending it twice.
    discardDrafts(wasOpen);
    const views: View[] = [];
    for (const file of readFiles(filesKey)) {
      views.push(await runCommand(command, { ...options, file }));
      detach(filesKey, [file]);
    }
    const view =
      views.reduce<View | undefined>(joined, undefined) ?? (await runCommand(command, options));
    if (visit !== currentVisit()) return;
    const untouched = sent === JSON.stringify(typed());
    const awaited = untouched && form.current !== null;
    if (untouched) discardDrafts(key);
    if (!awaited) return withoutInterrupting(() => onDone?.(view));
    flushSync(() => setOpen(false));
    onDone?.(view);
  }

  function startAgain() {
    discardDrafts(fields);
    flushSync(() => setOpen(false));
    setRestored(false);
    setOpen(true);
  }

  return (
    <>
      <Button {...opener} aria-haspopup="dialog" onClick={() => show(true)} />
      {open && (
        <Dialog title={title} onClose={() => show(false)}>
          <form
            ref={form}
            className="space-y-4"
            onSubmit={(event) => {
              event.preventDefault();
              const filled = [...new FormData(event.currentTarget)].filter(([, value]) =>
                value instanceof File ? value.name : value.trim(),
              );
              run(() => submit(Object.fromEntries(filled)));
            }}
          >
            {lead && <p className="leading-relaxed text-soft">{lead}</p>}
            <FormDraft value={fields}>{children}</FormDraft>
            <Problem about={labelOfFault(form.current, error)} message={problem} />
            <div className="flex flex-wrap items-center justify-end gap-2">
              {restored && (
                <>
                  <p className="min-w-0 flex-1 basis-28 text-xs text-dim">{t("UI.kept")}</p>
                  <Button tone="quiet" onClick={startAgain}>
                    {t("UI.start_again")}
                  </Button>
                </>
              )}
              <Button type="submit" tone="primary" busy={busy} className="min-h-10 px-4">
                {busy ? t("UI.working") : action}
              </Button>
            </div>
          </form>
        </Dialog>
      )}
    </>
  );
}

const isUnder =
  (prefix: string) =>
  ([key]: [string, string]) =>
    key.startsWith(prefix);

const joined = (before: View | undefined, next: View): View =>
  before ? { ...next, text: `${before.text}\n\n${next.text}` } : next;

/** Returns the label of the field that a refusal's code names, as MISSING_TOPIC names `topic`. */
function labelOfFault(form: HTMLFormElement | null, error: unknown) {
  if (!(error instanceof Refusal)) return undefined;
  const name = error.code.replace(/^(MISSING|INVALID)_|_TOO_LONG$/, "").toLowerCase();
  const field = form?.elements.namedItem(name) as HTMLInputElement | null;
  return field?.labels?.[0]?.textContent;
}
