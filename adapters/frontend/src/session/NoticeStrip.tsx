import { X } from "lucide-react";
import { Button } from "../ui/Button";
import { t } from "../words/page";
import { dismissNotice, useNotices } from "./notices";

/** A strip above the page. It covers nothing, and never takes the focus. */
export function NoticeStrip() {
  const notices = useNotices((all) => all.notices);
  return (
    <aside
      aria-label={t("UI.notices")}
      aria-live="polite"
      className="max-h-1/4 shrink-0 overflow-y-auto"
    >
      {notices.map(({ title, problem, show }) => (
        <div
          key={title}
          role={problem ? "alert" : undefined}
          className={`flex items-center gap-2 border-b py-1 ps-4 pe-2 text-[13px] print:hidden ${problem ? "border-accent/40 bg-accent/10" : "border-gold/30 bg-gold/8"}`}
        >
          <p className="min-w-0 flex-1">
            <bdi className="font-semibold text-white">{title}</bdi> {problem}
          </p>
          {show && <Button onClick={show}>{t("UI.show")}</Button>}
          <Button
            tone="quiet"
            icon={X}
            aria-label={t("UI.dismiss")}
            onClick={() => dismissNotice(title)}
          />
        </div>
      ))}
    </aside>
  );
}
