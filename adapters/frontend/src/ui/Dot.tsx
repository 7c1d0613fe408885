import { coloured } from "./format";

export function Dot({ colour, pulsing }: { colour: string; pulsing?: boolean }) {
  return (
    <span
      style={coloured(colour)}
      className={`inline-block size-2 shrink-0 rounded-full bg-(--member) ${pulsing ? "motion-safe:animate-pulse" : ""}`}
    />
  );
}
