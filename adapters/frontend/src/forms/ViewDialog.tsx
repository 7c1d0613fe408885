import { create } from "zustand";
import type { View } from "../api/shapes";
import { Dialog } from "../ui/Dialog";
import { Markdown } from "../ui/Markdown";
import { CommandButton } from "./CommandButton";

const useShown = create<{ view?: View }>(() => ({}));

export const showView = (view?: View) => useShown.setState({ view });

/** A command's answer, where nothing else on the page shows it. */
export function ViewDialog() {
  const view = useShown((shown) => shown.view);
  if (!view) return null;
  return (
    <Dialog title={view.title || "Done"} onClose={() => showView(undefined)}>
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
            {view.buttons[0]?.command === "cast" && <span className="caps mr-auto">Your vote</span>}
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
