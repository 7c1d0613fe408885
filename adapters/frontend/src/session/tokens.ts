/** The tokens that this browser holds. */

import { create } from "zustand";
import { persist } from "zustand/middleware";
import { t } from "../words/page";

interface Tokens {
  /** It opens the whole workspace. */
  main: string | null;
  /** By debate: each opens that debate alone. */
  passes: Record<string, string>;
  /** Why the server last turned a token down. */
  refusal?: string;
  /** It goes up at each sign-out, and when another workspace's token comes. */
  visit: number;
  /** That of the latest main token. It outlasts the token, so that a new one finds the drafts. */
  workspace?: string;
}

const STORAGE_KEY = "council.tokens";

export const useTokens = create(
  persist((): Tokens => ({ main: null, passes: {}, visit: 0 }), {
    name: STORAGE_KEY,
    partialize: ({ refusal: _, ...kept }) => kept,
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
  useTokens.setState(({ passes, visit, workspace }) => {
    if (!claims) return { refusal: t("UI.not_a_token") };
    if (debate) return { passes: { ...passes, [debate]: token }, refusal: undefined };
    const isAnother = workspace !== undefined && workspace !== claims.workspace;
    const next = isAnother ? visit + 1 : visit;
    return { main: token, workspace: claims.workspace, visit: next, refusal: undefined };
  });
  return debate;
}

/** Unverified: they only say where to keep it. The server decides what it opens. */
export function claimsOf(token: string): { debate?: string; workspace?: string } | undefined {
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
  useTokens.setState(({ visit }) => ({ main: null, passes: {}, visit: visit + 1 }), true);
}

/** Otherwise one tab would write its older tokens over another's. */
export function shareBetweenTabs() {
  addEventListener("storage", ({ key }) => {
    if (key === STORAGE_KEY) useTokens.persist.rehydrate();
  });
  // A page that Back brings out of the browser's cache has heard nothing meanwhile.
  addEventListener("pageshow", ({ persisted }) => persisted && useTokens.persist.rehydrate());
}
