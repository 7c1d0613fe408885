import { useEffect, useState } from "react";
import type { Heading } from "../api/routes";
import { t } from "../words/page";
import { Chat } from "./Chat";
import { Deliberation } from "./Deliberation";
import { Roster } from "./Roster";
import { useInternalDebate } from "./useInternalDebate";

const PANELS = ["Council", "Chat", "Deliberation"] as const;
const NAMES = {
  Council: "UI.council",
  Chat: "UI.panel_chat",
  Deliberation: "UI.panel_deliberation",
} as const;

/** Three panels side by side, or on a narrow screen one at a time. */
export function Room({ heading }: { heading: Heading }) {
  const [shown, show] = useState<(typeof PANELS)[number]>("Chat");
  const [internal] = useInternalDebate();
  useEffect(() => {
    const showFiles = () => show("Chat");
    addEventListener("drop", showFiles);
    return () => removeEventListener("drop", showFiles);
  }, []);
  const narrow = (panel: typeof shown) => (panel === shown ? "flex max-lg:w-full" : "hidden");

  return (
    <>
      <title>{`${heading.question.slice(0, 80)} · Council`}</title>
      <nav aria-label={t("UI.panels")} className="flex border-b border-line lg:hidden print:hidden">
        {PANELS.filter((panel) => internal || panel !== "Deliberation").map((panel) => (
          <button
            key={panel}
            type="button"
            aria-pressed={panel === shown}
            onClick={() => show(panel)}
            className="caps h-10 flex-1 short:h-8 border-b-2 border-transparent -outline-offset-2 aria-pressed:border-gold aria-pressed:text-white"
          >
            {t(NAMES[panel])}
          </button>
        ))}
      </nav>
      <main className="relative flex min-h-0 flex-1 *:flex-col print:block">
        <Roster heading={heading} className={`${narrow("Council")} lg:flex`} />
        <Chat
          heading={heading}
          // It stays laid out behind the others, so that it keeps its place and follows the debate.
          className={`flex ${shown === "Chat" ? "" : "max-lg:invisible max-lg:absolute max-lg:inset-0 print:visible print:static"}`}
        />
        <Deliberation
          className={`${narrow("Deliberation")} ${internal ? "lg:flex" : "lg:hidden"}`}
        />
      </main>
    </>
  );
}
