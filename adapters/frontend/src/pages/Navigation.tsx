import { LogOut } from "lucide-react";
import { href, useRoute } from "../session/route";
import { signOut, useTokens } from "../session/tokens";
import { Button } from "../ui/Button";
import { Logo } from "../ui/Logo";

const LINKS = [
  { page: "ask", label: "Ask" },
  { page: "history", label: "Debates" },
  { page: "councils", label: "Councils" },
] as const;

export function Navigation() {
  const current = useRoute((route) => route.page);
  const guest = useTokens((tokens) => !tokens.main);
  return (
    <header className="flex h-12 shrink-0 items-center gap-2 border-b border-line pr-2 pl-4 print:hidden">
      <Logo />
      {guest ? (
        <p className="ml-auto text-xs text-dim">A link to this debate alone</p>
      ) : (
        <nav aria-label="Pages" className="ml-auto flex h-full">
          {LINKS.map(({ page, label }) => (
            <a
              key={page}
              href={href({ page })}
              aria-current={page === current ? "page" : undefined}
              className="flex items-center border-y-2 border-transparent px-2 text-[13px] text-soft -outline-offset-2 hover:text-white aria-[current]:border-b-gold aria-[current]:text-white sm:px-3"
            >
              {label}
            </a>
          ))}
        </nav>
      )}
      <Button tone="quiet" icon={LogOut} aria-label="Sign out" title="Sign out" onClick={signOut} />
    </header>
  );
}
