import { X } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef } from "react";
import { createPortal } from "react-dom";
import { t } from "../words/page";
import { Button } from "./Button";

interface Props {
  title: string;
  onClose: () => void;
  children: ReactNode;
}

/** The browser's own dialog traps the focus, closes on Escape, and gives the focus back. */
export function Dialog({ title, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    // Never a button, which a space that was meant for something else would press.
    const field = dialog.current?.querySelector<HTMLElement>("input, select, textarea");
    (field ?? dialog.current?.querySelector("h2"))?.focus();
    // Unmounting is not closing, so then the browser does not give it back.
    return () => (opener as HTMLElement | null)?.focus();
  }, []);

  // Outside its opener's panel, which may be hidden.
  return createPortal(
    <dialog
      ref={dialog}
      onClose={(event) => event.target === event.currentTarget && onClose()}
      aria-labelledby={titleId}
      className="m-auto w-lg max-w-[calc(100vw-1.5rem)] rounded-md border border-white/15 bg-panel p-5 text-start text-text shadow-2xl backdrop:bg-black/70 motion-safe:animate-rise"
    >
      <header className="mb-4 flex items-start justify-between gap-3">
        <h2
          id={titleId}
          tabIndex={-1}
          dir="auto"
          className="min-w-0 font-serif text-2xl text-white outline-hidden"
        >
          {title}
        </h2>
        <Button
          tone="quiet"
          icon={X}
          aria-label={t("UI.close")}
          onClick={() => dialog.current?.close()}
        />
      </header>
      {children}
    </dialog>,
    document.body,
  );
}
