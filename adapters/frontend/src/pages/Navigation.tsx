import { Ellipsis, LogOut } from "lucide-react";
import { useId, useRef } from "react";
import { href, useRoute } from "../session/route";
import { signOut, useTokens } from "../session/tokens";
import { Button } from "../ui/Button";
import { Logo } from "../ui/Logo";
import { t } from "../words/page";

const MAIN = [
  { page: "ask", label: "UI.page_ask" },
  { page: "history", label: "UI.page_debates" },
  { page: "councils", label: "ROSTER.title" },
] as const;

/** On a narrow screen, these are in a menu. */
const MORE = [
  { page: "roles", label: "HELP.roles" },
  { page: "documents", label: "DOCUMENTS.title" },
  { page: "usage", label: "SPENDING.title" },
  { page: "settings", label: "CONFIG.title" },
] as const;

const LINK = "items-center text-soft -outline-offset-2 hover:text-white aria-[current]:text-white";
const TAB = `${LINK} border-y-2 border-transparent px-1.5 text-[13px] aria-[current]:border-b-gold sm:px-3`;

export function Navigation() {
  const current = useRoute((route) => route.page);
  const guest = useTokens((tokens) => !tokens.main);
  const menu = useRef<HTMLDivElement>(null);
  const menuId = useId();
  const link = ({ page, label }: (typeof MAIN | typeof MORE)[number], className: string) => (
    <a
      key={page}
      href={href({ page })}
      aria-current={page === current ? "page" : undefined}
      onClick={() => menu.current?.hidePopover()}
      className={className}
    >
      {t(label)}
    </a>
  );

  return (
    <header className="flex h-12 shrink-0 items-center border-b border-line pe-2 ps-4 sm:gap-2 short:h-10 print:hidden">
      <Logo compact={!guest} />
      {guest ? (
        <p className="ms-auto ps-2 text-xs text-dim">{t("UI.guest")}</p>
      ) : (
        <nav aria-label={t("UI.pages")} className="ms-auto flex h-full min-w-0 ps-2">
          <div className="flex overflow-x-auto whitespace-nowrap">
            {MAIN.map((each) => link(each, `flex ${TAB}`))}
            {MORE.map((each) => link(each, `hidden md:flex ${TAB}`))}
          </div>
          <Button
            tone="quiet"
            icon={Ellipsis}
            aria-label={t("UI.more_pages")}
            popoverTarget={menuId}
            className={`rounded-none border-x-0 border-y-2 md:hidden ${MORE.some(({ page }) => page === current) ? "border-b-gold" : ""}`}
          />
          <div
            ref={menu}
            id={menuId}
            popover="auto"
            className="inset-auto top-12 end-2 w-44 rounded-sm border border-white/15 bg-raised py-1 shadow-2xl"
          >
            {MORE.map((each) => link(each, `flex h-11 px-4 aria-[current]:bg-white/8 ${LINK}`))}
          </div>
        </nav>
      )}
      <Button
        tone="quiet"
        icon={LogOut}
        aria-label={t("UI.sign_out")}
        title={t("UI.sign_out")}
        onClick={signOut}
      />
    </header>
  );
}
