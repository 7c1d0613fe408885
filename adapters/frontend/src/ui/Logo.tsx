import mark from "../mark.svg";

export function Logo() {
  return (
    <span className="flex items-center gap-2.5 font-serif text-xl text-white">
      <img src={mark} alt="" className="size-5" />
      <span className="pt-1">Council</span>
    </span>
  );
}
