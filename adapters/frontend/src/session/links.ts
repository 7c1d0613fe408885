/** Following the address bar, and signing in by a link. */

import { go, href, parseRoute, type Route, useRoute } from "./route";
import { keepToken } from "./tokens";

export function followAddressBar() {
  const read = () => {
    const token = new URLSearchParams(location.hash.slice(1)).get("token");
    const debate = token && keepToken(token);
    const route: Route = debate ? { page: "debate", debate } : parseRoute(location.hash);
    if (token) history.replaceState(null, "", href(route));
    useRoute.setState(route, true);
  };
  read();
  addEventListener("hashchange", read);
}

/** Takes a bare token, or a whole link. */
export function signIn(pasted: string) {
  const token = pasted.match(/token=([^&\s]+)/)?.[1] ?? pasted.trim();
  const debate = keepToken(token);
  if (debate) go({ page: "debate", debate });
}
