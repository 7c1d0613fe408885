import type { Brief, Tally } from "../api/shapes";
import { counted, dotted, percent } from "../ui/format";

/** Heads and weighted support apart, and neither is called a chance of being right. */
export function supportOf(tally: Tally): string {
  const weighted = ["weighted", "confidence"].includes(tally.votingMethod);
  const decided = tally.winner !== null;
  const known = counted(tally.knownOutcomes, "known outcome");
  return dotted(
    decided ? `${tally.aligned} of ${tally.voters} agree` : "No option won",
    tally.abstained > 0 && `${tally.abstained} abstained`,
    decided && `${percent(tally.support)} ${weighted ? "of weighted support" : "support"}`,
    tally.chance !== null && `${percent(tally.chance)} chance of being right, from ${known}`,
  );
}

export function costOf({ dollars, tokens, unpricedTokens }: Brief["cost"]): string {
  if (tokens === 0) return "No model was called";
  const used = counted(tokens, "token");
  if (unpricedTokens === tokens) return `${used}, at no known price`;
  const price = `$${dollars.toFixed(dollars < 0.1 ? 4 : 2)}`;
  return `${unpricedTokens ? "At least " : ""}${price} for ${used}`;
}
