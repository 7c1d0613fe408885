/** Whether the server is answering. While it is not, it is asked again until it does. */

import { useEffect, useEffectEvent } from "react";
import { create } from "zustand";

/** Milliseconds between tries. */
const RETRY = 2000;

const useConnection = create(() => ({ lost: false }));
let retry: ReturnType<typeof setInterval> | undefined;

export function noteAnswer() {
  clearInterval(retry);
  retry = undefined;
  useConnection.setState({ lost: false });
}

export function noteSilence() {
  useConnection.setState({ lost: true });
  retry ??= setInterval(async () => {
    const health = await fetch("healthz").catch(() => undefined);
    if (health?.ok) noteAnswer();
  }, RETRY);
}

export function useReconnection(onReconnect: () => void) {
  const reconnected = useEffectEvent(onReconnect);
  useEffect(
    () => useConnection.subscribe((now, before) => before.lost && !now.lost && reconnected()),
    [],
  );
}
