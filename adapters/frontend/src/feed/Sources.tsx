import { Check, CircleHelp, TriangleAlert } from "lucide-react";
import type { Source } from "../api/shapes";

const STANDINGS = {
  verified: { Icon: Check, tint: "text-green", lead: (title: string) => `Found in ${title}` },
  unverified: {
    Icon: TriangleAlert,
    tint: "text-alarm",
    lead: (title: string) => `Unverified, not found in ${title}`,
  },
  own_knowledge: {
    Icon: CircleHelp,
    tint: "text-dim",
    lead: () => "From the model's own knowledge, unchecked",
  },
};

export function Sources({ sources }: { sources: Source[] }) {
  if (sources.length === 0) return null;
  return (
    <ul className="space-y-1 text-xs leading-relaxed text-soft">
      {sources.map(({ title, quote, standing }) => {
        const { Icon, tint, lead } = STANDINGS[standing];
        return (
          <li key={title + quote} className="flex gap-1.5">
            <Icon size={13} aria-hidden className={`mt-[3px] shrink-0 ${tint}`} />
            <span className="min-w-0">
              {lead(title)}: “{quote}”
            </span>
          </li>
        );
      })}
    </ul>
  );
}
