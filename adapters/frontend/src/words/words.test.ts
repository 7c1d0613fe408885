import { expect, test } from "vitest";
import { directionOf } from "./direction";
import { wordsOf } from "./words";

const messages = {
  "UI.tokens": { by: "count", forms: { one: "{count:,} a", few: "{count:,} b", other: "c" } },
  "UI.debate_cap": "{amount:dollars}",
  "ROUND_TITLE.with": "{labels:and}",
  "TURN.sure": "{confidence:.0%}",
  "UI.voted": "{option}.",
};
const speaking = (language: string, ...preferred: string[]) =>
  wordsOf({ language, conventions: language, direction: "ltr", messages }, preferred);

test("a count takes the form that its language gives it", () => {
  const t = speaking("pl");
  expect([1, 22, 5].map((count) => t("UI.tokens", { count }))).toEqual(["1 a", "22 b", "c"]);
});

test("numbers, money, lists and dates follow the language, in the reader's variety of it", () => {
  const t = speaking("de", "en-US");
  expect(t("UI.debate_cap", { amount: 1234.5 })).toBe("1.234,50\u00a0$");
  expect(t("TURN.sure", { confidence: 0.7 })).toBe("70\u00a0%");
  expect(t("ROUND_TITLE.with", { labels: ["E1", "E2"] })).toBe("E1 und E2");
  expect(speaking("en", "de", "en-GB").date("2027-03-01", { timeZone: "UTC" })).toBe("1 Mar 2027");
});

test("a parameter stays as it was typed, and keeps its own direction", () => {
  const t = speaking("en");
  expect(t("UI.voted", { option: "{option} $&" })).toBe("{option} $&.");
  expect(t("UI.voted", { option: "כן!" })).toBe("\u2068כן!\u2069.");
  expect(["2 ימים, OK", "OK, כן", ""].map(directionOf)).toEqual(["rtl", "ltr", "ltr"]);
});
