import { FlaskConical } from "lucide-react";

export function Demonstration() {
  return (
    <p className="flex gap-2 rounded-sm border border-gold/30 bg-gold/8 px-3 py-2 text-[13px]">
      <FlaskConical size={15} aria-hidden className="mt-0.5 shrink-0 text-gold" />
      <span>
        Demonstration made from templates, not advice. Set <code>COUNCIL_MODEL</code> to turn on a
        model.
      </span>
    </p>
  );
}
