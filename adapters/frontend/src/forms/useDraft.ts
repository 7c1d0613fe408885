import { readDraft, useDrafts, writeDraft } from "../session/drafts";
import { href, useRoute } from "../session/route";

/** Returns the key under which this page keeps the draft with this name. */
export const useDraftKey = (name: string) => `${useRoute(href)} ${name}`;

/** Something typed or chosen on this page. It outlives a reload, and leaving the page. */
export function useDraft(name = "message") {
  const key = useDraftKey(name);
  const draft = useDrafts(({ texts }) => texts[key] ?? "");
  const setDraft = (next: string | ((now: string) => string)) =>
    writeDraft(key, typeof next === "string" ? next : next(readDraft(key) ?? ""));
  return [draft, setDraft] as const;
}
