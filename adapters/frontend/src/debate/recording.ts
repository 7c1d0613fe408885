/**
 * One debate as the real server sent it, for the unit tests. tests/adapters/web/recording.py tells
 * its story, and `make room` records it again.
 */

import type { DebateEvent } from "../api/shapes";
import { fold } from "./fold";
import recording from "./recording.json";
import { UNOPENED } from "./state";

export const EVENTS = recording as unknown as DebateEvent[];

/** Returns the events up to the first, or the nth, that has these fields. */
export function upTo(fields: Partial<DebateEvent>, nth = 1): DebateEvent[] {
  const matches = (event: DebateEvent) =>
    Object.entries(fields).every(([key, value]) => Reflect.get(event, key) === value);
  const last = EVENTS.filter(matches)[nth - 1];
  if (!last) throw new Error(`The recording lacks ${JSON.stringify(fields)}, number ${nth}.`);
  return EVENTS.slice(0, EVENTS.indexOf(last) + 1);
}

/** Returns the debate as it stood just after that event. */
export const after = (...event: Parameters<typeof upTo>) => fold(UNOPENED, upTo(...event));

export const ENDED = fold(UNOPENED, EVENTS);
