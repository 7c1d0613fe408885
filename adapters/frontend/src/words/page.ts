/** The language of the page around a debate: the browser's, or else the server's. */

import { create } from "zustand";
import { type Words, wordsOf } from "./words";

/** Milliseconds between tries. */
const RETRY = 2000;

const loaded = new Map<string, Words>();

/** The page's words. A debate's own are `useDebateWords`. */
export let t: Words;

/** Whoever uses it is drawn again when `t` changes. */
export const usePageLanguage = create(() => "");

/** With no code, the server chooses. A language with no catalogue gets English. */
export async function wordsIn(language = ""): Promise<Words> {
  const known = loaded.get(language);
  if (known) return known;
  const response = await fetch(`messages?${new URLSearchParams({ language })}`);
  const words = wordsOf(await response.json(), navigator.languages);
  loaded.set(language, words).set(words.marks.lang, words);
  return words;
}

export async function speak(language?: string) {
  t = await wordsIn(language);
  Object.assign(document.documentElement, t.marks);
  usePageLanguage.setState(t.marks.lang, true);
}

let first: Promise<void> | undefined;

/** Resolves once `t` can be used. */
export function firstWords() {
  first ??= loadFirstWords();
  return first;
}

/** Nothing can be drawn without words, not even an error, so it tries until it has them. */
async function loadFirstWords() {
  while (!t) await speak().catch(() => new Promise((resolve) => setTimeout(resolve, RETRY)));
}
