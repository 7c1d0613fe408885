import type { Words } from "./words";

/** For the unit tests: words that give back the key and its parameters. */
export const echo = ((key: string, params?: object) =>
  [key, ...Object.values(params ?? {})].join(" ")) as Words;
