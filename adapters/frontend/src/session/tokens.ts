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

export function keepToken(token: string, debate?: string) {
  // Anything else could not even be sent in a header.
  if (!/^[\w-]+\.[\w-]+\.[\w-]*$/.test(token)) {
    useTokens.setState({ refusal: "That is not a token. Paste all that `council token` prints." });
    return;
  }
  useTokens.setState(({ passes }) => ({
    refusal: undefined,
    ...(debate ? { passes: { ...passes, [debate]: token } } : { main: token }),
  }));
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
