/** Which way people's and models' words run. It need not be the page's way. */

const RIGHT_TO_LEFT =
  /[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

/** As `dir="auto"` decides, for an element whose children have a `dir` of their own. */
export const directionOf = (text: string) =>
  RIGHT_TO_LEFT.test(text.match(/\p{L}/u)?.[0] ?? "") ? "rtl" : "ltr";

/** Keeps right-to-left words from turning the rest of their line around. */
export const isolated = (text: string) => (RIGHT_TO_LEFT.test(text) ? `\u2068${text}\u2069` : text);
