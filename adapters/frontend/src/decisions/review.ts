import type { Review } from "../api/shapes";
import type { Words } from "../words/words";

/** What `decide` and `outcome` take for "None of them". */
export const NO_OPTION = "none";

export const ownZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** In the time zone that it was set in, so that everyone reads the same day. */
export const reviewDay = (t: Words, { at, zone }: Review) => t.date(at, { timeZone: zone });

export const reviewInFull = (t: Words, { at, zone }: Review) =>
  `${t.date(at, { dateStyle: "full", timeStyle: "short", timeZone: zone })} (${zone})`;
