import { useEffect, useRef, useState } from "react";
import { useReconnection } from "../api/connection";
import { Unreachable } from "../api/request";
import { notify } from "../session/notices";
import { currentVisit } from "../session/visit";
import { t } from "../words/page";

export const messageOf = (error: unknown) =>
  error instanceof Error ? error.message : String(error);

interface Reporting {
  /** The title of the notice that tells of a failure whose own place cannot be seen. */
  failed?: string;
  /** Whether a failure would be seen in its own place now. */
  isWatched?: () => boolean;
}

/** Runs one piece of work at a time, and sees that its failure is shown. */
export function useTask({ failed = t("UI.not_done"), isWatched }: Reporting = {}) {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<unknown>();
  const running = useRef(false);
  const mounted = useRef(false);
  useEffect(() => {
    mounted.current = true;
    return () => {
      mounted.current = false;
    };
  }, []);
  useReconnection(() => error instanceof Unreachable && setError(undefined));

  async function run(work: () => Promise<unknown>) {
    if (running.current) return;
    const visit = currentVisit();
    running.current = true;
    setBusy(true);
    setError(undefined);
    try {
      await work();
    } catch (error) {
      if (mounted.current && (isWatched?.() ?? true)) setError(error);
      else if (visit === currentVisit()) notify({ title: failed, problem: messageOf(error) });
    } finally {
      running.current = false;
      setBusy(false);
    }
  }
  const problem = error === undefined ? undefined : messageOf(error);
  return { busy, problem, error, run, dismiss: () => setError(undefined) };
}
