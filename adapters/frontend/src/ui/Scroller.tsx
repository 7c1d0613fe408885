import type { ComponentProps } from "react";

/** A part of the page that scrolls by itself, by keyboard too. */
export function Scroller({
  label,
  className,
  ...rest
}: ComponentProps<"section"> & { label: string }) {
  return (
    <section
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it must take the focus to be scrolled
      tabIndex={0}
      className={`relative min-h-0 flex-1 overflow-y-auto -outline-offset-2 print:overflow-visible ${className ?? ""}`}
      {...rest}
    />
  );
}
