/** Fills in the server's messages, and writes numbers, money, lists and dates, in one language. */

import { isolated } from "./direction";
import type { Params } from "./keys";

type Plural = { by: string; forms: Partial<Record<Intl.LDMLPluralRule, string>> };
type Value = string | number | string[];

/** What `GET /messages` answers. */
export interface Catalogue {
  language: string;
  /** Whose way of writing numbers and dates it follows. */
  conventions: string;
  direction: "ltr" | "rtl";
  messages: Record<string, string | Plural>;
}

export type Words = ReturnType<typeof wordsOf>;
/** A key whose message takes no parameters. */
export type PlainKey = { [K in keyof Params]: Params[K] extends [] ? K : never }[keyof Params];

const PLACEHOLDER = /\{(\w+)(?::([^}]*))?\}/g;

/** `preferred` are the reader's locales. One of the same language, such as en-US, sets the formats. */
export function wordsOf(catalogue: Catalogue, preferred: readonly string[] = []) {
  const { language, conventions, direction, messages } = catalogue;
  const base = (code: string) => code.split("-")[0];
  const locale = preferred.find((each) => base(each) === base(conventions)) ?? conventions;
  const plurals = new Intl.PluralRules(conventions);

  const number = (value: number, options?: Intl.NumberFormatOptions) =>
    value.toLocaleString(locale, options);
  const percent = (share: number) => number(share, { style: "percent" });
  /** Small sums keep their digits, so that none reads as nothing. */
  const money = (dollars: number) =>
    number(dollars, {
      style: "currency",
      currency: "USD",
      currencyDisplay: language === "en" ? "narrowSymbol" : "symbol",
      ...(dollars > 0 && dollars < 0.01 && { maximumSignificantDigits: 2 }),
    });
  const date = (timestamp: string, options: Intl.DateTimeFormatOptions = {}) =>
    new Date(timestamp).toLocaleString(locale, { dateStyle: "medium", ...options });

  function written(value: Value, format?: string) {
    if (typeof value === "string") return isolated(value);
    if (Array.isArray(value)) {
      const type = format === "or" ? "disjunction" : "conjunction";
      return new Intl.ListFormat(locale, { type }).format(value.map(isolated));
    }
    if (format === "dollars") return money(value);
    return format === ".0%" ? percent(value) : number(value);
  }

  function say<K extends keyof Params>(key: K, ...given: Params[K]): string {
    const [params = {}] = given as [Record<string, Value>?];
    // A page that is older than its server may ask for a key that has gone.
    const message = messages[key] ?? key;
    const template =
      typeof message === "string"
        ? message
        : (message.forms[plurals.select(Number(params[message.by]))] ?? message.forms.other ?? key);
    return template.replace(PLACEHOLDER, (_, name, format) => written(params[name] ?? "", format));
  }

  return Object.assign(say, {
    number,
    percent,
    money,
    date,
    has: (key: string): key is PlainKey => key in messages,
    /** The attributes of an element that is written in this language. */
    marks: { lang: language, dir: direction },
  });
}
