import { WithCode } from "./WithCode";

interface Props {
  message: string | undefined;
  /** The label of the field that is at fault. */
  about?: string;
}

export function Problem({ message, about }: Props) {
  if (!message) return null;

  return (
    <p role="alert" className="rounded-sm border border-accent/40 bg-accent/10 px-3 py-2 text-text">
      {about && <strong className="block font-semibold text-white">{about}</strong>}
      <WithCode text={message} />
    </p>
  );
}
