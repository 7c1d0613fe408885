import { useEffect } from "react";
import { commandWatchers, whoAmI } from "../api/routes";
import { speak, usePageLanguage } from "./page";

/** Keeps the page in the language of the API's answers, which may be the workspace's setting. */
export function useWorkspaceLanguage(token: string | null | undefined) {
  usePageLanguage();
  useEffect(() => {
    if (!token) return;
    const follow = async () => speak((await whoAmI(token)).language);
    const afterSettings = (command: string) => (command === "config" ? follow() : undefined);
    // The page's own requests say what is wrong.
    follow().catch(() => undefined);
    commandWatchers.add(afterSettings);
    return () => void commandWatchers.delete(afterSettings);
  }, [token]);
}
