import type { CSSProperties } from "react";
import { isolated } from "../words/direction";

/** A share from 0 to 1, as a CSS width. */
export const widthOf = (share: number) => `${Math.round(share * 100)}%`;

export const dotted = (...items: (string | false | null | undefined)[]) =>
  items.flatMap((item) => (item ? isolated(item) : [])).join(" · ");

/** Sets `--member`, for classes such as `border-(--member)`. */
export const coloured = (colour: string) => ({ "--member": colour }) as CSSProperties;
