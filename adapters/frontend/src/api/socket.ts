import type { DebateEvent } from "../api/shapes";
import { tokenFor, useTokens } from "../session/tokens";
import { debatePath } from "./routes";

interface Listener {
  after: number;
  signal: AbortSignal;
  onOpen: () => void;
  onEvents: (events: DebateEvent[]) => void;
}

/** Milliseconds for which events are gathered, so that a replay or a burst is drawn once. */
const BATCH = 30;

/**
 * Follows a debate, and resolves when the connection ends. It is a WebSocket because browsers allow
 * only six open event streams to a host, across all their tabs.
 */
export function listen(debate: string, { after, signal, onOpen, onEvents }: Listener) {
  // A socket can send no header, so it says here that it is the room's.
  const query = `follow=true&after=${after}&client=room`;
  const url = new URL(`api/${debatePath(debate)}/events?${query}`, location.href);
  url.protocol = url.protocol.replace("http", "ws");
  const socket = new WebSocket(url, ["bearer", tokenFor(useTokens.getState(), debate) ?? ""]);
  const batch: DebateEvent[] = [];
  const flush = () => batch.length > 0 && !signal.aborted && onEvents(batch.splice(0));

  socket.onopen = onOpen;
  socket.onmessage = ({ data }) => {
    if (batch.push(JSON.parse(data)) === 1) setTimeout(flush, BATCH);
  };
  return new Promise<void>((resolve) => {
    const end = () => {
      signal.removeEventListener("abort", end);
      removeEventListener("online", end);
      socket.onclose = null;
      socket.close();
      flush();
      resolve();
    };
    socket.onclose = end;
    signal.addEventListener("abort", end);
    // A connection made on the last network may be dead without knowing it.
    addEventListener("online", end);
  });
}
