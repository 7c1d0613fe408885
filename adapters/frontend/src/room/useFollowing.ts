import { useEffect } from "react";
import { useStickToBottom } from "use-stick-to-bottom";
import { isRunning } from "../debate/state";
import { useRoom } from "../debate/store";

/** Keeps the newest words in view until the reader scrolls away, and shows a brief from its top. */
export function useFollowing() {
  const running = useRoom((room) => isRunning(room.debate));
  const last = useRoom((room) => room.debate.entries.at(-1));
  const briefKey = last?.kind === "brief" ? last.key : undefined;
  const replyKey = last?.kind === "reply" ? last.key : undefined;
  const { scrollRef, contentRef, isNearBottom, scrollToBottom, stopScroll, state } =
    useStickToBottom({ initial: "instant", resize: "instant" });

  useEffect(() => {
    if (briefKey === undefined || !state.isAtBottom) return;
    stopScroll();
    document.getElementById(`brief-${briefKey}`)?.scrollIntoView();
  }, [briefKey, state, stopScroll]);

  // After the end, only a member's answer adds to the page, and somebody is waiting for it.
  useEffect(() => {
    if (replyKey !== undefined && !running) scrollToBottom("instant");
  }, [replyKey, running, scrollToBottom]);

  const catchUp = () => void scrollToBottom("instant");
  return { scrollRef, contentRef, behind: running && !isNearBottom, catchUp };
}
