/** The tokens that this browser holds. */

import { create } from "zustand";
import { persist } from "zustand/middleware";

interface Tokens {
  /** It opens the whole workspace. */
  main: string | null;
  /** By debate: each opens that debate alone. */
  passes: Record<string, string>;
  /** Why the server last turned a token down. */
  refusal?: string;
}

const STORAGE_KEY = "council.tokens";

export const useTokens = create(
  persist((): Tokens => ({ main: null, passes: {} }), {
    name: STORAGE_KEY,
    partialize: ({ main, passes }) => ({ main, passes }),
  }),
);

export const passFor = ({ passes }: Tokens, debate?: string) =>
  debate && Object.hasOwn(passes, debate) ? passes[debate] : undefined;

/** A debate's own pass comes first: the debate may be another workspace's. */
export const tokenFor = (tokens: Tokens, debate?: string) => passFor(tokens, debate) ?? tokens.main;

/** Returns the debate that it is for, if it opens one alone. */
export function keepToken(token: string): string | undefined {
  const claims = claimsOf(token);
  const debate = claims?.debate;
  useTokens.setState(({ passes }) => {
    if (!claims) return { refusal: "That is not a token. Paste all that `council token` prints." };
    const kept = debate ? { passes: { ...passes, [debate]: token } } : { main: token };
    return { ...kept, refusal: undefined };
  });
  return debate;
}

/** Unverified: they only say where to keep it. The server decides what it opens. */
function claimsOf(token: string): { debate?: string } | undefined {
  const payload = token.match(/^[\w-]+\.([\w-]+)\.[\w-]*$/)?.[1] ?? "";
  try {
    return JSON.parse(atob(payload.replaceAll("-", "+").replaceAll("_", "/")));
  } catch {
    return undefined;
  }
}

export function dropToken(token: string, refusal?: string) {
  useTokens.setState(({ main, passes }) => ({
    main: main === token ? null : main,
    passes: Object.fromEntries(Object.entries(passes).filter(([, pass]) => pass !== token)),
    refusal,
  }));
}

export function signOut() {
  useTokens.setState({ main: null, passes: {} }, true);
}

/** Otherwise one tab would write its older tokens over another's. */
export function shareBetweenTabs() {
  addEventListener("storage", ({ key }) => {
    if (key === STORAGE_KEY) useTokens.persist.rehydrate();
  });
}
