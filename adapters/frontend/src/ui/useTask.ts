import { useState } from "react";

export const messageOf = (error: unknown) =>
  error instanceof Error ? error.message : String(error);

/** Runs one piece of work at a time, and keeps its failure to show. */
export function useTask() {
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState<string>();

  async function run(work: () => Promise<unknown>) {
    if (busy) return;
    setBusy(true);
    setProblem(undefined);
    try {
      await work();
    } catch (error) {
      setProblem(messageOf(error));
    } finally {
      setBusy(false);
    }
  }
  return { busy, problem, run, dismiss: () => setProblem(undefined) };
}
