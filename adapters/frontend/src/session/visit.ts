/** A visit is one person's use of this browser. Nothing that they typed or saw outlasts it. */

import type { StoreApi } from "zustand";
import { useTokens } from "./tokens";

export const currentVisit = () => useTokens.getState().visit;

/** Empties a store when its person signs out, in this tab or another, or someone else signs in. */
export function emptyAfterVisit<T>(store: StoreApi<T>) {
  useTokens.subscribe((now, before) => {
    if (now.visit !== before.visit) store.setState(store.getInitialState(), true);
  });
}
