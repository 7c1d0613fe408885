/** Telling what a person means from a slip of the hand. */

import type { MouseEvent } from "react";

const DOUBLE_TAP_MS = 600;
const DOUBLE_TAP_PIXELS = 30;

let lastTap: { at: number; x: number; y: number } | undefined;

/** Whether this is the second half of a double click or tap. It lands on whatever has moved there. */
export function isSecondPress({ nativeEvent: press }: MouseEvent): boolean {
  if ((press as PointerEvent).pointerType !== "touch") return press.detail > 1;
  // Not every phone counts taps in `detail`.
  const before = lastTap;
  lastTap = { at: press.timeStamp, x: press.clientX, y: press.clientY };
  return (
    before !== undefined &&
    lastTap.at - before.at < DOUBLE_TAP_MS &&
    Math.hypot(lastTap.x - before.x, lastTap.y - before.y) < DOUBLE_TAP_PIXELS
  );
}

/** Whether the person is in a field, where a dialog would take their next keys. */
export const isTyping = () => document.activeElement?.matches("input, textarea, select") ?? false;
