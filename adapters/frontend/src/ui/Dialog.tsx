import { X } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef } from "react";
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
    dialog.current?.querySelector<HTMLElement>("input, select, textarea")?.focus();
    // Unmounting is not closing, so then the browser does not give it back.
    return () => (opener as HTMLElement | null)?.focus();
  }, []);

  return (
    <dialog
      ref={dialog}
      onClose={onClose}
      aria-labelledby={titleId}
      className="m-auto w-lg max-w-[calc(100vw-1.5rem)] rounded-md border border-white/15 bg-panel p-5 text-left text-text shadow-2xl backdrop:bg-black/70 motion-safe:animate-rise"
    >
      <header className="mb-4 flex items-start justify-between gap-3">
        <h2 id={titleId} className="min-w-0 font-serif text-2xl text-white">
          {title}
        </h2>
        <Button tone="quiet" icon={X} aria-label="Close" onClick={() => dialog.current?.close()} />
      </header>
      {children}
    </dialog>
  );
}
