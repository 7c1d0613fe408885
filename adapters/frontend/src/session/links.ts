/** Following the address bar, and signing in by a link. */

import { href, parseRoute, useRoute } from "./route";
import { keepToken } from "./tokens";

export function followAddressBar() {
  const read = () => {
    const route = parseRoute(location.hash);
    const token = new URLSearchParams(location.hash.slice(1)).get("token");
    if (token) {
      keepToken(token, route.page === "debate" ? route.debate : undefined);
      history.replaceState(null, "", href(route));
    }
    useRoute.setState(route, true);
  };
  read();
  addEventListener("hashchange", read);
}

/** Takes a bare token, or a whole link. */
export function signIn(pasted: string) {
  const fragment = pasted.split("#")[1]?.trim();
  if (fragment?.includes("token=")) location.hash = fragment;
  else keepToken(pasted.trim());
}
