/** What has been typed, chosen or attached, and not yet sent. */

import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import { currentVisit, emptyAfterVisit } from "./visit";

interface Drafts {
  /** The visit in which they were typed. */
  visit?: number;
  texts: Record<string, string>;
}

/** They outlive a reload, but not the tab. */
export const useDrafts = create(
  persist((): Drafts => ({ texts: {} }), {
    name: "council.drafts",
    storage: createJSONStorage(() => sessionStorage),
    merge: (stored, empty) =>
      (stored as Drafts | undefined)?.visit === currentVisit() ? (stored as Drafts) : empty,
  }),
);
// A tab that was elsewhere during a sign-out still holds the drafts that `merge` passed over.
useDrafts.setState({});

/** A browser cannot store these, so they last until a reload. */
export const useAttachments = create<Record<string, File[]>>(() => ({}));

emptyAfterVisit(useDrafts);
emptyAfterVisit(useAttachments);

export const readDraft = (key: string): string | undefined => useDrafts.getState().texts[key];

export function writeDraft(key: string, text: string) {
  useDrafts.setState(({ texts }) => ({ visit: currentVisit(), texts: { ...texts, [key]: text } }));
}

export function discardDrafts(prefix: string) {
  const without = <T>(all: Record<string, T>) =>
    Object.fromEntries(Object.entries(all).filter(([key]) => !key.startsWith(prefix)));
  useDrafts.setState(({ texts }) => ({ texts: without(texts) }));
  useAttachments.setState(without, true);
}

const NONE: File[] = [];

const isSame = (one: File, other: File) =>
  one.name === other.name && one.size === other.size && one.lastModified === other.lastModified;

export const readFiles = (key: string) => useAttachments.getState()[key] ?? NONE;

export const useFiles = (key: string) => useAttachments((all) => all[key] ?? NONE);

export function attach(key: string, files: Iterable<File>) {
  const held = readFiles(key);
  const added = [...files].filter((file) => !held.some((each) => isSame(each, file)));
  useAttachments.setState({ [key]: [...held, ...added] });
}

export function detach(key: string, files: File[]) {
  useAttachments.setState({ [key]: readFiles(key).filter((each) => !files.includes(each)) });
}
