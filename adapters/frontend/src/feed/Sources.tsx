import { Check, CircleHelp, TriangleAlert } from "lucide-react";
import type { Source } from "../api/shapes";
import { useDebateWords } from "../debate/store";

const STANDINGS = {
  verified: { Icon: Check, tint: "text-green" },
  unverified: { Icon: TriangleAlert, tint: "text-alarm" },
  own_knowledge: { Icon: CircleHelp, tint: "text-dim" },
};

export function Sources({ sources }: { sources: Source[] }) {
  const t = useDebateWords();
  if (sources.length === 0) return null;
  return (
    <ul className="space-y-1 text-xs leading-relaxed text-soft">
      {sources.map(({ title, quote, standing }) => {
        const { Icon, tint } = STANDINGS[standing];
        return (
          <li key={title + quote} className="flex gap-1.5">
            <Icon size={13} aria-hidden className={`mt-[3px] shrink-0 ${tint}`} />
            <span className="min-w-0">
              {standing === "own_knowledge"
                ? t("QUOTE.own_knowledge", { quote })
                : t(standing === "verified" ? "UI.quote_found" : "UI.quote_not_found", {
                    title,
                    quote,
                  })}
            </span>
          </li>
        );
      })}
    </ul>
  );
}
