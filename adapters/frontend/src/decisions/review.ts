import type { Review } from "../api/shapes";

/** What `decide` and `outcome` take for "None of them". */
export const NO_OPTION = "none";

export const ownZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** In the time zone that it was set in, so that everyone reads the same day. */
export const reviewDay = ({ at, zone }: Review) =>
  new Date(at).toLocaleDateString(undefined, { dateStyle: "medium", timeZone: zone });

export const reviewInFull = ({ at, zone }: Review) =>
  `${new Date(at).toLocaleString(undefined, { dateStyle: "full", timeStyle: "short", timeZone: zone })} (${zone})`;
