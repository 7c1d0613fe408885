/** The debate on the screen, kept up to date for as long as its room is open. */

import { create } from "zustand";
import { Refusal } from "../api/request";
import { commandWatchers, type Heading, readHeading } from "../api/routes";
import type { DebateEvent } from "../api/shapes";
import { listen } from "../api/socket";
import { dropToken, passFor, useTokens } from "../session/tokens";
import { t, wordsIn } from "../words/page";
import type { Words } from "../words/words";
import { fold } from "./fold";
import { type Debate, UNOPENED } from "./state";

interface Room {
  heading?: Heading;
  /** In the debate's language. They come with the heading. */
  words?: Words;
  debate: Debate;
  offline?: boolean;
  /** Why it cannot be shown, when trying again would not help. */
  problem?: string;
}

const FIRST_WAIT = 500;
const LONGEST_WAIT = 8000;
/** No event tells of what these commands do. */
const CHANGE_THE_HEADING = ["vote", "cast", "decide", "review", "accept", "later", "outcome"];

export const useRoom = create<Room>(() => ({ debate: UNOPENED }));

export const useDebate = () => useRoom((room) => room.debate);

/** The words of what is said in the debate and about it, which are in its own language. */
export const useDebateWords = () => useRoom((room) => room.words) ?? t;

/** The code of the language that its members speak, which may have no catalogue. */
export const useSpokenLanguage = () => useRoom((room) => room.heading?.language);

export function useAgents() {
  const agents = useRoom((room) => room.debate.agents);
  const find = (id: string) => agents.find((agent) => agent.id === id);
  return {
    nameOf: (id: string) => find(id)?.name ?? id,
    colourOf: (id: string) => find(id)?.colour ?? "gray",
  };
}

/** A guest came by a link to this debate alone, and may only read it and add evidence. */
export function useIsGuest() {
  const id = useRoom((room) => room.heading?.debateId);
  return useTokens((tokens) => passFor(tokens, id) !== undefined);
}

/** Returns the function that leaves it. */
export function enterRoom(id: string): () => void {
  const leaving = new AbortController();
  follow(id, leaving.signal);
  commandWatchers.add(refreshAfter);
  return () => {
    commandWatchers.delete(refreshAfter);
    leaving.abort();
    useRoom.setState({ debate: UNOPENED }, true);
  };
}

function refreshAfter(command: string) {
  return CHANGE_THE_HEADING.includes(command) ? refreshHeading() : undefined;
}

async function refreshHeading() {
  const id = useRoom.getState().heading?.debateId;
  const read = id && (await readWithWords(id));
  if (read && useRoom.getState().heading?.debateId === id) useRoom.setState(read);
}

async function readWithWords(id: string) {
  const heading = await readHeading(id);
  return { heading, words: await wordsIn(heading.language) };
}

/** The question's language is known once the moderator has read it. */
const tellsTheLanguage = (event: DebateEvent) =>
  event.type === "moderator:asked" || (event.type === "moderator:note" && event.kind === "frame");

async function follow(id: string, signal: AbortSignal) {
  await dropNeedlessPass(id);
  let lastErasure = 0;
  for (let wait = FIRST_WAIT; !signal.aborted; wait = Math.min(2 * wait, LONGEST_WAIT)) {
    const outdated = new AbortController();
    try {
      // A browser is never told why a socket was refused, so this asks first.
      const read = await readWithWords(id);
      if (signal.aborted) return;
      useRoom.setState(read);
      await listen(id, {
        after: useRoom.getState().debate.seq,
        signal: AbortSignal.any([signal, outdated.signal]),
        onOpen() {
          wait = FIRST_WAIT;
          useRoom.setState({ offline: false });
        },
        onEvents(events) {
          const { debate } = useRoom.getState();
          const erasures = events.flatMap((each) => (each.type === "words:erased" ? each.seq : []));
          // What is on the screen may hold the words that were erased.
          if (debate.seq > 0 && erasures.some((seq) => seq > lastErasure)) outdated.abort();
          lastErasure = Math.max(lastErasure, ...erasures);
          if (read.heading.state !== "COMPLETE" && events.some(tellsTheLanguage)) {
            // Connecting again reads the heading too.
            refreshHeading().catch(() => outdated.abort());
          }
          useRoom.setState({ debate: outdated.signal.aborted ? UNOPENED : fold(debate, events) });
        },
      });
    } catch (error) {
      const lasting = error instanceof Refusal && error.status < 429;
      if (lasting && !signal.aborted) return useRoom.setState({ problem: error.message });
    }
    if (signal.aborted) return;
    if (outdated.signal.aborted) continue;
    useRoom.setState({ offline: true });
    await new Promise((resolve) => setTimeout(resolve, wait));
  }
}

/** Whoever can open the debate with their own token should not be its guest. */
async function dropNeedlessPass(id: string) {
  const tokens = useTokens.getState();
  const pass = passFor(tokens, id);
  if (!pass || !tokens.main) return;
  if (await readHeading(id, tokens.main).catch(() => undefined)) dropToken(pass);
}
