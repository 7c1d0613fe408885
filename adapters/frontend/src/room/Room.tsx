import { useState } from "react";
import type { Heading } from "../api/routes";
import { Chat } from "./Chat";
import { Deliberation } from "./Deliberation";
import { Roster } from "./Roster";

const PANELS = ["Council", "Chat", "Deliberation"] as const;

/** Three panels side by side, or on a narrow screen one at a time. */
export function Room({ heading }: { heading: Heading }) {
  const [shown, show] = useState<(typeof PANELS)[number]>("Chat");
  const [internal, setInternal] = useState(true);
  const narrow = (panel: typeof shown) => (panel === shown ? "flex max-lg:w-full" : "hidden");

  return (
    <>
      <title>{`${heading.question.slice(0, 80)} · Council`}</title>
      <nav aria-label="Panels" className="flex border-b border-line lg:hidden print:hidden">
        {PANELS.map((panel) => (
          <button
            key={panel}
            type="button"
            aria-pressed={panel === shown}
            onClick={() => show(panel)}
            className="caps h-10 flex-1 border-b-2 border-transparent -outline-offset-2 aria-pressed:border-gold aria-pressed:text-white"
          >
            {panel}
          </button>
        ))}
      </nav>
      <main className="flex min-h-0 flex-1 *:flex-col print:block">
        <Roster heading={heading} className={`${narrow("Council")} lg:flex`} />
        <Chat
          heading={heading}
          internal={internal}
          onInternal={setInternal}
          className={`${narrow("Chat")} lg:flex`}
        />
        <Deliberation
          className={`${narrow("Deliberation")} ${internal ? "lg:flex" : "lg:hidden"}`}
        />
      </main>
    </>
  );
}
