import type { Entry } from "../debate/state";
import { useDraft } from "../forms/useDraft";

/** Whether the members' debate with each other is shown. What they say to people always is. */
export function useInternalDebate() {
  const [hidden, setHidden] = useDraft("internal debate hidden");
  return [!hidden, (visible: boolean) => setHidden(visible ? "" : "yes")] as const;
}

export const isInternal = ({ kind }: Entry) => kind === "round" || kind === "checks";
