/** Following the address bar, and signing in by a link. */

import { json, Refusal } from "../api/request";
import { messageOf } from "../ui/useTask";
import { firstWords, t } from "../words/page";
import { dismissNotice, notify } from "./notices";
import { go, href, parseRoute, type Route, useRoute } from "./route";
import { claimsOf, keepToken, passFor, useTokens } from "./tokens";

/** Resolves once the first address has been read. */
export function followAddressBar() {
  addEventListener("hashchange", readAddress);
  return readAddress();
}

const tokenInAddress = () => new URLSearchParams(location.hash.slice(1)).get("token");

async function readAddress() {
  const token = tokenInAddress();
  let route: Route = parseRoute(location.hash);
  if (token) {
    history.replaceState(null, "", href(route));
    await firstWords();
    const usable = await isUsable(token);
    const debate = usable && keepToken(token);
    // The person may have moved on while it was checked, even to a link that is yet to be read.
    if (tokenInAddress()) return;
    route = debate ? { page: "debate", debate } : parseRoute(location.hash);
    history.replaceState(null, "", href(route));
  }
  useRoute.setState(route, true);
}

/** Asks the server first if the token would take the place of one that is held. */
async function isUsable(token: string) {
  const title = t("UI.link_unusable");
  const held = useTokens.getState();
  const debate = claimsOf(token)?.debate;
  const replaced = debate ? passFor(held, debate) : held.main;
  if (token === replaced || !(replaced || held.main)) return true;
  try {
    if (!claimsOf(token)) throw new Refusal(401, t("UI.link_cut"));
    await json("me", { token });
    dismissNotice(title);
    return true;
  } catch (error) {
    if (!replaced && !(error instanceof Refusal && error.status === 401)) return true;
    notify({ title, problem: messageOf(error) });
    return false;
  }
}

/** Takes a bare token, or a whole link. */
export function signIn(pasted: string) {
  const token = pasted.match(/token=([^&\s]+)/)?.[1] ?? pasted.trim();
  const debate = keepToken(token);
  if (debate) go({ page: "debate", debate });
}
