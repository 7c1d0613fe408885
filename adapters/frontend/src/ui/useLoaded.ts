import { useCallback, useEffect, useRef, useState } from "react";
import { messageOf } from "./useTask";

/** Calls `load`, and again whenever it is a new function. Only the latest call's answer counts. */
export function useLoaded<T>(load: () => Promise<T>) {
  const [loaded, setLoaded] = useState<{ value?: T; problem?: string }>({});
  const calls = useRef(0);

  const reload = useCallback(async () => {
    const call = ++calls.current;
    const result = await load().then(
      (value) => ({ value }),
      (error) => ({ problem: messageOf(error) }),
    );
    if (call === calls.current) setLoaded(result);
  }, [load]);

  useEffect(() => void reload(), [reload]);
  return { ...loaded, reload };
}
