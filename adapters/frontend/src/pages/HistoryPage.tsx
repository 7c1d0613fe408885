import { Download } from "lucide-react";
import { useCallback } from "react";
import { downloadLog, listDebates, listReviews } from "../api/routes";
import { DueReviews } from "../decisions/DueReviews";
import { go } from "../session/route";
import { Problem } from "../ui/Problem";
import { TaskButton } from "../ui/TaskButton";
import { useLoaded } from "../ui/useLoaded";
import { t } from "../words/page";
import { DebateList } from "./DebateList";
import { Pager, Part, Search } from "./Listing";
import { Page } from "./Page";

/** The decision log. Its search is in the address, so that Back returns to it. */
export function HistoryPage({ search = "", offset = 0 }: { search?: string; offset?: number }) {
  const log = useLoaded(useCallback(() => listDebates(search, offset), [search, offset]));
  const reviews = useLoaded(listReviews);
  const { debates, related = [], partial, nextOffset } = log.value ?? {};
  const due = search || offset ? [] : (reviews.value?.due ?? []);
  const any = debates !== undefined && debates.length > 0;

  function status(shown: number) {
    if (shown === 0) return search ? t("HISTORY.no_match", { search }) : t("UI.no_debates");
    if (!offset && !nextOffset) return t("UI.debates_counted", { count: shown });
    return t("UI.debates_span", { first: offset + 1, last: offset + shown });
  }

  return (
    <Page
      title={t("UI.page_debates")}
      lead={t("UI.debates_lead")}
      actions={
        any && (
          <TaskButton icon={Download} task={() => downloadLog(search)}>
            {t("UI.export_csv")}
          </TaskButton>
        )
      }
    >
      <Search
        label={t("UI.search_debates")}
        words={search}
        onSearch={(words) => go({ page: "history", search: words })}
      />
      <Problem message={log.problem ?? reviews.problem} />
      {due.length > 0 && (
        <Part title={t("UI.due")}>
          <DueReviews due={due} onAnswer={() => Promise.all([reviews.reload(), log.reload()])} />
        </Part>
      )}
      <Problem message={partial ? t("HISTORY.partial") : undefined} />
      {any && <DebateList debates={debates} />}
      <div className="flex items-center gap-2">
        <p role="status" className="min-w-0 flex-1 text-dim">
          {debates && status(debates.length)}
        </p>
        <Pager
          offset={offset}
          nextOffset={nextOffset}
          onTurn={(to) => go({ page: "history", search, offset: to })}
        />
      </div>
      {related.length > 0 && (
        <Part title={t("HISTORY.related")}>
          <DebateList debates={related} />
        </Part>
      )}
    </Page>
  );
}
