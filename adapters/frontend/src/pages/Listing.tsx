/** The parts that pages of lists share. */

import { type ReactNode, useEffect, useState } from "react";
import { Field } from "../forms/Field";
import { Button } from "../ui/Button";
import { t } from "../words/page";

export const PANEL = "rounded-sm border border-line bg-panel";
export const ROWS = `divide-y divide-line ${PANEL}`;

export function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section aria-label={title} className="space-y-2">
      <h2 className="caps">{title}</h2>
      {children}
    </section>
  );
}

export function Empty({ children }: { children: ReactNode }) {
  return (
    <p className="rounded-sm border border-dashed border-white/15 p-8 text-center text-soft">
      {children}
    </p>
  );
}

interface SearchProps {
  label: string;
  words: string;
  onSearch: (words: string) => void;
}

export function Search({ label, words, onSearch }: SearchProps) {
  const [typed, setTyped] = useState(words);
  useEffect(() => setTyped(words), [words]);
  return (
    <form
      className="flex items-end gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        onSearch(typed.trim());
      }}
    >
      <Field
        type="search"
        label={label}
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      <Button type="submit" className="min-h-10 px-4">
        {t("UI.search")}
      </Button>
    </form>
  );
}

interface PagerProps {
  offset: number;
  nextOffset?: number | null;
  onTurn: (offset: number) => void;
}

export function Pager({ offset, nextOffset, onTurn }: PagerProps) {
  return (
    <div className="flex justify-end gap-2 empty:hidden">
      {offset > 0 && <Button onClick={() => onTurn(0)}>{t("UI.newest")}</Button>}
      {!!nextOffset && <Button onClick={() => onTurn(nextOffset)}>{t("UI.older")}</Button>}
    </div>
  );
}
