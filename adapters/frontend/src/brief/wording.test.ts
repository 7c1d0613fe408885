import { expect, test } from "vitest";
import type { Tally } from "../api/shapes";
import { costOf, supportOf } from "./wording";

const TALLY: Tally = {
  votingMethod: "confidence",
  winner: "Ship",
  votes: {},
  scores: {},
  voters: 4,
  abstained: 0,
  aligned: 1,
  support: 0.546,
  chance: null,
  knownOutcomes: 0,
};

test.each([
  [{}, "1 of 4 agree · 55% of weighted support"],
  [{ winner: null, abstained: 2 }, "No option won · 2 abstained"],
  [
    { votingMethod: "majority", aligned: 3, support: 0.75, chance: 0.7, knownOutcomes: 40 },
    "3 of 4 agree · 75% support · 70% chance of being right, from 40 known outcomes",
  ],
])("a tally with %j reads %j", (changes, words) => {
  expect(supportOf({ ...TALLY, ...changes })).toBe(words);
});

test.each([
  [0, 0, 0, "No model was called"],
  [0, 1200, 1200, "1,200 tokens, at no known price"],
  [0.0042, 1200, 0, "$0.0042 for 1,200 tokens"],
  [0.5, 1200, 200, "At least $0.50 for 1,200 tokens"],
])("$%d for %d tokens, %d unpriced, reads %j", (dollars, tokens, unpricedTokens, words) => {
  expect(costOf({ dollars, tokens, unpricedTokens })).toBe(words);
});
