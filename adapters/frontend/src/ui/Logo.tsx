import mark from "../mark.svg";

/** A compact one gives up its name on a phone, where the links beside it need the space. */
export function Logo({ compact }: { compact?: boolean }) {
  return (
    <span className="flex shrink-0 items-center gap-2.5 font-serif text-xl text-white">
      <img src={mark} alt="" className="size-5" />
      <span className={compact ? "pt-1 max-sm:hidden" : "pt-1"}>Council</span>
    </span>
  );
}
