/** What must be told when its own place on the page has gone, or the person is busy elsewhere. */

import { create } from "zustand";
import { emptyAfterVisit } from "./visit";

export interface Notice {
  title: string;
  problem?: string;
  /** Opens the whole of it. */
  show?: () => void;
}

export const useNotices = create<{ notices: Notice[] }>(() => ({ notices: [] }));
emptyAfterVisit(useNotices);

/** Adds a notice, which stays until it is dismissed or one with the same title comes. */
export function notify(notice: Notice) {
  dismissNotice(notice.title);
  useNotices.setState(({ notices }) => ({ notices: [...notices, notice] }));
}

export function dismissNotice(title: string) {
  useNotices.setState(({ notices }) => ({ notices: notices.filter((n) => n.title !== title) }));
}
