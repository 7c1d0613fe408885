import { FlaskConical } from "lucide-react";

/** The server's label for whatever was made from templates. */
export function Demonstration({ label }: { label: string }) {
  return (
    <p className="flex gap-2 rounded-sm border border-gold/30 bg-gold/8 px-3 py-2 text-[13px]">
      <FlaskConical size={15} aria-hidden className="mt-0.5 shrink-0 text-gold" />
      <span>{label}</span>
    </p>
  );
}
