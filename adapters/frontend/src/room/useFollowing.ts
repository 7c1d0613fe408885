import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { isRunning } from "../debate/state";
import { useRoom } from "../debate/store";

/** Pixels from the end that still count as the end. */
const SLACK = 8;

/** Keeps the newest words in view until the reader scrolls up, and shows a brief from its top. */
export function useFollowing() {
  const running = useRoom((room) => isRunning(room.debate));
  const last = useRoom((room) => room.debate.entries.at(-1));
  const scrollRef = useRef<HTMLElement>(null);
  const contentRef = useRef<HTMLDivElement>(null);
  const [following, setFollowing] = useState(true);
  const top = useRef(0);
  const end = useRef(0);

  function onScroll() {
    const pane = scrollRef.current;
    if (!pane?.clientHeight) return;
    const reach = pane.scrollHeight - pane.clientHeight;
    if (reach - pane.scrollTop < SLACK) setFollowing(true);
    // A withdrawn round shortens the page, which moves it up without any reader's doing.
    else if (pane.scrollTop < top.current && reach === end.current) setFollowing(false);
    [top.current, end.current] = [pane.scrollTop, reach];
  }

  useLayoutEffect(() => {
    const [pane, content] = [scrollRef.current, contentRef.current];
    if (!following || !pane || !content) return;
    // The pane is watched too: it shrinks for a phone's keyboard, and for Pause and Continue.
    const observer = new ResizeObserver(() => {
      pane.scrollTop = pane.scrollHeight;
      [top.current, end.current] = [pane.scrollTop, pane.scrollHeight - pane.clientHeight];
    });
    observer.observe(pane);
    observer.observe(content);
    return () => observer.disconnect();
  }, [following]);

  const briefKey = last?.kind === "brief" ? last.key : undefined;
  const shownBrief = useRef<number>(undefined);
  useLayoutEffect(() => {
    if (briefKey === undefined || briefKey === shownBrief.current) return;
    shownBrief.current = briefKey;
    if (!following) return;
    setFollowing(false);
    document.getElementById(`brief-${briefKey}`)?.scrollIntoView();
  }, [briefKey, following]);

  // After the end, only a member's answer adds to the page, and somebody is waiting for it.
  const replyKey = last?.kind === "reply" ? last.key : undefined;
  useEffect(() => {
    if (replyKey !== undefined && !running) setFollowing(true);
  }, [replyKey, running]);

  const catchUp = () => setFollowing(true);
  return { scrollRef, contentRef, onScroll, behind: running && !following, catchUp };
}
