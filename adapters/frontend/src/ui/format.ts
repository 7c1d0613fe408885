import type { CSSProperties } from "react";

export const percent = (share: number) => `${Math.round(share * 100)}%`;

export const counted = (number: number, noun: string) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const listed = (items: string[]) => new Intl.ListFormat("en-GB").format(items);

export const dotted = (...items: (string | false | null | undefined)[]) =>
  items.filter(Boolean).join(" · ");

export const day = (timestamp: string) =>
  new Date(timestamp).toLocaleDateString(undefined, { dateStyle: "medium" });

/** Sets `--member`, for classes such as `border-(--member)`. */
export const coloured = (colour: string) => ({ "--member": colour }) as CSSProperties;
