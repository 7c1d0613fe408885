/** The page is named in the fragment, so the server serves one address. */

import { create } from "zustand";

const PLAIN_PAGES = ["ask", "councils", "roles", "documents", "usage", "settings"] as const;

export type Route =
  | { page: (typeof PLAIN_PAGES)[number] }
  | { page: "history"; search?: string; offset?: number }
  | { page: "answer"; answer: string }
  | { page: "debate"; debate: string };

export function parseRoute(fragment: string): Route {
  const { debate, answer, page, search, offset } = Object.fromEntries(
    new URLSearchParams(fragment.replace(/^#/, "")),
  );
  if (debate) return { page: "debate", debate: debate.toLowerCase() };
  if (answer) return { page: "answer", answer };
  if (page === "history") return { page, search, offset: Number(offset) || 0 };
  return { page: PLAIN_PAGES.find((each) => each === page) ?? "ask" };
}

export function href(route: Route): string {
  if (route.page === "debate") return `#debate=${encodeURIComponent(route.debate)}`;
  if (route.page === "answer") return `#answer=${encodeURIComponent(route.answer)}`;
  if (route.page === "ask") return "#";
  const given = Object.entries(route).filter(([, value]) => value);
  return `#${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

export const useRoute = create<Route>(() => ({ page: "ask" }));

export function go(route: Route) {
  location.hash = href(route);
}
