import { useCallback, useEffect, useRef, useState } from "react";
import { useReconnection } from "../api/connection";
import { messageOf } from "./useTask";

/**
 * Calls `load`, and again whenever it is a new function. Only the latest call's answer counts.
 * One that failed is made again when the server is back.
 */
export function useLoaded<T>(load: () => Promise<T>) {
  const [loaded, setLoaded] = useState<{ value?: T; problem?: string }>({});
  const calls = useRef(0);
  const lastGood = useRef<{ load: typeof load; value: T }>(undefined);

  const reload = useCallback(async () => {
    const call = ++calls.current;
    try {
      const value = await load();
      if (call !== calls.current) return;
      lastGood.current = { load, value };
      setLoaded({ value });
    } catch (error) {
      // What is on the page stays, with any form that is open in it.
      const value = lastGood.current?.load === load ? lastGood.current.value : undefined;
      if (call === calls.current) setLoaded({ value, problem: messageOf(error) });
    }
  }, [load]);

  useEffect(() => void reload(), [reload]);
  useReconnection(() => loaded.problem && reload());
  return { ...loaded, reload };
}
