/** The page is named in the fragment, so the server serves one address. */

import { create } from "zustand";

export type Route = { page: "ask" | "councils" | "history" } | { page: "debate"; debate: string };

export function parseRoute(fragment: string): Route {
  const given = new URLSearchParams(fragment.replace(/^#/, ""));
  const [debate, page] = [given.get("debate"), given.get("page")];
  if (debate) return { page: "debate", debate: debate.toLowerCase() };
  return { page: page === "councils" || page === "history" ? page : "ask" };
}

export function href(route: Route): string {
  if (route.page === "debate") return `#debate=${encodeURIComponent(route.debate)}`;
  return route.page === "ask" ? "#" : `#page=${route.page}`;
}

export const useRoute = create<Route>(() => ({ page: "ask" }));

export function go(route: Route) {
  location.hash = href(route);
}
