import { Ellipsis, LogOut } from "lucide-react";
import { useId, useRef } from "react";
import { href, useRoute } from "../session/route";
import { signOut, useTokens } from "../session/tokens";
import { Button } from "../ui/Button";
import { Logo } from "../ui/Logo";

const MAIN = [
  { page: "ask", label: "Ask" },
  { page: "history", label: "Debates" },
  { page: "councils", label: "Councils" },
] as const;

/** On a narrow screen, these are in a menu. */
const MORE = [
  { page: "roles", label: "Roles" },
  { page: "documents", label: "Documents" },
  { page: "usage", label: "Usage" },
  { page: "settings", label: "Settings" },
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
      {label}
    </a>
  );

  return (
    <header className="flex h-12 shrink-0 items-center border-b border-line pe-2 ps-4 sm:gap-2 short:h-10 print:hidden">
      <Logo compact={!guest} />
      {guest ? (
        <p className="ms-auto ps-2 text-xs text-dim">A link to this debate alone</p>
      ) : (
        <nav aria-label="Pages" className="ms-auto flex h-full min-w-0 ps-2">
          <div className="flex overflow-x-auto whitespace-nowrap">
            {MAIN.map((each) => link(each, `flex ${TAB}`))}
            {MORE.map((each) => link(each, `hidden md:flex ${TAB}`))}
          </div>
          <Button
            tone="quiet"
            icon={Ellipsis}
            aria-label="More pages"
            popoverTarget={menuId}
            className="self-center md:hidden"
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
      <Button tone="quiet" icon={LogOut} aria-label="Sign out" title="Sign out" onClick={signOut} />
    </header>
  );
}
