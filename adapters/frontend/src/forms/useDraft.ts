import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import { href, useRoute } from "../session/route";

const useDrafts = create(
  persist((): Record<string, string> => ({}), {
    name: "council.drafts",
    storage: createJSONStorage(() => sessionStorage),
  }),
);

/** What is being typed on this page. It outlives a reload, but not the tab. */
export function useDraft() {
  const page = useRoute(href);
  const draft = useDrafts((drafts) => drafts[page] ?? "");
  const setDraft = (next: string | ((now: string) => string)) =>
    useDrafts.setState((drafts) => ({
      [page]: typeof next === "string" ? next : next(drafts[page] ?? ""),
    }));
  return [draft, setDraft] as const;
}
