import { create } from "zustand";
import type { View } from "../api/shapes";
import { notify } from "../session/notices";
import { useRoute } from "../session/route";
import { emptyAfterVisit } from "../session/visit";
import { Dialog } from "../ui/Dialog";
import { Markdown } from "../ui/Markdown";
import { isTyping } from "../ui/slips";
import { t } from "../words/page";
import { CommandButton } from "./CommandButton";

const useShown = create<{ view?: View }>(() => ({}));

emptyAfterVisit(useShown);

const open = (view?: View) => useShown.setState({ view });
let holdingBack = false;

/** Opens a command's answer. If that would take the focus from other work, it offers to instead. */
export function showView(view?: View) {
  if (!view || !(holdingBack || isTyping())) return open(view);
  offer(view);
}

const offer = (view: View) => notify({ title: view.title || t("UI.done"), show: () => open(view) });

const isVote = (view: View) => view.buttons[0]?.command === "cast";

function close(view: View) {
  open(undefined);
  // A debate's page keeps its votes. No other page could show this one again.
  if (isVote(view) && useRoute.getState().page !== "debate") offer(view);
}

/** Runs `work`, in which `showView` only offers. */
export function withoutInterrupting(work: () => void) {
  holdingBack = true;
  try {
    work();
  } finally {
    holdingBack = false;
  }
}

/** A command's answer, where nothing else on the page shows it. */
export function ViewDialog() {
  const view = useShown((shown) => shown.view);
  if (!view) return null;
  return (
    <Dialog title={view.title || t("UI.done")} onClose={() => close(view)}>
      <div className="space-y-4" aria-live="polite">
        <Markdown text={view.text} />
        {view.fields.map(({ title, text }) => (
          <section key={title}>
            <h3 className="caps mb-1">{title}</h3>
            <Markdown text={text} />
          </section>
        ))}
        {view.footer && <p className="text-xs text-dim">{view.footer}</p>}
        {view.buttons.length > 0 && (
          <div className="flex flex-wrap items-center gap-2 border-t border-line pt-4">
            {isVote(view) && <span className="caps me-auto">{t("UI.your_vote")}</span>}
            {view.buttons.map(({ label, command, options, style }) => (
              <CommandButton key={label} tone={style} onDone={showView} {...{ command, options }}>
                {label}
              </CommandButton>
            ))}
          </div>
        )}
      </div>
    </Dialog>
  );
}
