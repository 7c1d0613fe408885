import { Paperclip, X } from "lucide-react";
import { detach, useFiles } from "../session/drafts";
import { Button } from "../ui/Button";
import { t } from "../words/page";

/** The files that wait under this draft's key, each with a way to take it off. */
export function Attachments({ draftKey }: { draftKey: string }) {
  const files = useFiles(draftKey);
  if (files.length === 0) return null;
  return (
    <ul
      aria-label={t("UI.attached")}
      className="flex max-h-28 min-w-0 basis-full flex-wrap gap-x-2 overflow-y-auto short:max-h-10"
    >
      {files.map((file) => (
        <li
          key={`${file.name} ${file.size} ${file.lastModified}`}
          className="flex max-w-full items-center gap-1.5 ps-2 text-[13px] text-soft"
        >
          <Paperclip size={13} aria-hidden className="shrink-0" />
          <span className="truncate" dir="auto">
            {file.name}
          </span>
          <Button
            tone="quiet"
            icon={X}
            aria-label={t("UI.remove", { name: file.name })}
            onClick={() => detach(draftKey, [file])}
          />
        </li>
      ))}
    </ul>
  );
}
