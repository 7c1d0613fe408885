import { Trash2 } from "lucide-react";
import { useCallback, useState } from "react";
import { listDocuments } from "../api/routes";
import type { Document } from "../api/shapes";
import { CommandForm } from "../forms/CommandForm";
import { Learn } from "../forms/councilForms";
import { useDraft } from "../forms/useDraft";
import { dotted } from "../ui/format";
import { Problem } from "../ui/Problem";
import { useLoaded } from "../ui/useLoaded";
import { t } from "../words/page";
import { Empty, Pager, ROWS, Search } from "./Listing";
import { Page } from "./Page";

export function DocumentsPage() {
  const [search, setSearch] = useDraft("search");
  const [offset, setOffset] = useState(0);
  const { value, problem, reload } = useLoaded(
    useCallback(() => listDocuments(search, offset), [search, offset]),
  );
  const documents = value?.documents ?? [];

  return (
    <Page
      title={t("DOCUMENTS.title")}
      lead={t("UI.documents_lead")}
      actions={<Learn onDone={reload} />}
    >
      {(documents.length > 0 || search) && (
        <Search
          label={t("UI.search_titles")}
          words={search}
          onSearch={(words) => {
            setSearch(words);
            setOffset(0);
          }}
        />
      )}
      <Problem message={problem} />
      {documents.length > 0 && (
        <ul className={ROWS}>
          {documents.map((document) => (
            <Row key={document.id} document={document} onChange={reload} />
          ))}
        </ul>
      )}
      {value && documents.length === 0 && offset === 0 && (
        <Empty>{search ? t("DOCUMENTS.no_match", { search }) : t("UI.no_documents")}</Empty>
      )}
      <Pager offset={offset} nextOffset={value?.nextOffset} onTurn={setOffset} />
    </Page>
  );
}

function Row({ document, onChange }: { document: Document; onChange: () => void }) {
  const { id, title, passages, author, addedAt } = document;
  return (
    <li className="flex items-center justify-between gap-3 py-3 pe-2 ps-4">
      <div className="min-w-0 space-y-1">
        <p className="font-medium text-white" dir="auto">
          {title}
        </p>
        <p className="text-xs text-dim">
          {dotted(t("UI.passages", { count: passages }), author, t.date(addedAt))}
        </p>
      </div>
      <CommandForm
        command="forget"
        given={{ document: id }}
        opener={{ icon: Trash2, tone: "quiet", "aria-label": t("UI.remove", { name: title }) }}
        title={t("UI.remove_document", { title })}
        lead={t("UI.remove_document_lead")}
        action={t("UI.remove_for_good")}
        onDone={onChange}
      />
    </li>
  );
}
