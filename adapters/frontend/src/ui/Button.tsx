import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { isSecondPress } from "./slips";

const TONES = {
  primary: "border-accent bg-accent font-semibold text-ink hover:brightness-110",
  plain: "border-white/15 text-text hover:bg-white/8",
  danger: "border-accent/40 text-alarm hover:bg-accent/10",
  quiet: "border-transparent text-soft hover:bg-white/8 hover:text-white",
};

export interface ButtonProps extends ComponentProps<"button"> {
  tone?: keyof typeof TONES;
  icon?: LucideIcon;
  /** It ignores presses but, unlike a disabled button, keeps the keyboard's focus. */
  busy?: boolean;
}

export function Button(props: ButtonProps) {
  const { tone = "plain", icon: Icon, busy, className = "", children, onClick, ...rest } = props;
  return (
    <button
      type="button"
      aria-disabled={busy || undefined}
      onClick={(event) =>
        isSecondPress(event) || busy ? event.preventDefault() : onClick?.(event)
      }
      // A key that is held would go on to press whatever takes the focus next.
      onKeyDown={(event) => event.repeat && event.key === "Enter" && event.preventDefault()}
      className={`inline-flex min-h-8 max-w-full shrink-0 items-center justify-center gap-1.5 rounded-sm border px-2.5 text-[13px] motion-safe:transition-colors aria-disabled:relative aria-disabled:opacity-60 aria-disabled:[-webkit-text-fill-color:transparent] pointer-coarse:min-h-10 print:hidden ${TONES[tone]} ${className}`}
      {...rest}
    >
      {Icon && <Icon size={15} aria-hidden className={`shrink-0 ${busy ? "invisible" : ""}`} />}
      {children}
      {busy && <LoaderCircle size={15} aria-hidden className="absolute motion-safe:animate-spin" />}
    </button>
  );
}
