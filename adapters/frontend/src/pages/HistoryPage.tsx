import { useCallback, useState } from "react";
import { listDebates } from "../api/routes";
import { Field } from "../forms/Field";
import { Button } from "../ui/Button";
import { counted } from "../ui/format";
import { Problem } from "../ui/Problem";
import { useLoaded } from "../ui/useLoaded";
import { DebateList } from "./DebateList";
import { Page } from "./Page";

export function HistoryPage() {
  const [{ search, offset }, setQuery] = useState({ search: "", offset: 0 });
  const { value, problem } = useLoaded(
    useCallback(() => listDebates(search, offset), [search, offset]),
  );
  const { debates, nextOffset } = value ?? {};
  const none = search ? `No debate matches “${search}”. Try fewer words.` : "No debates yet.";

  return (
    <Page title="Debates" lead="What was asked, what was decided, and how it turned out.">
      <form
        className="flex items-end gap-2"
        onSubmit={(event) => {
          event.preventDefault();
          const words = `${new FormData(event.currentTarget).get("search")}`;
          setQuery({ search: words.trim(), offset: 0 });
        }}
      >
        <Field name="search" type="search" label="Words from a question or its verdict" />
        <Button type="submit" className="min-h-10 px-4">
          Search
        </Button>
      </form>
      <Problem message={problem} />
      {debates && debates.length > 0 && <DebateList debates={debates} />}
      <div className="flex items-center gap-2">
        <p role="status" className="min-w-0 flex-1 text-dim">
          {debates &&
            (debates.length > 0
              ? `${counted(debates.length, offset ? "older debate" : "debate")}, newest first.`
              : none)}
        </p>
        {offset > 0 && <Button onClick={() => setQuery({ search, offset: 0 })}>Newest</Button>}
        {!!nextOffset && (
          <Button onClick={() => setQuery({ search, offset: nextOffset })}>Older</Button>
        )}
      </div>
    </Page>
  );
}
