interface Props {
  message: string | undefined;
  /** The label of the field that is at fault. */
  about?: string;
}

/** The server's errors are plain text, in which `backticks` mark a name. */
export function Problem({ message, about }: Props) {
  if (!message) return null;
  const parts = [...message.matchAll(/`([^`]+)`|[^`]+|`/g)];
  return (
    <p role="alert" className="rounded-sm border border-accent/40 bg-accent/10 px-3 py-2 text-text">
      {about && <strong className="block font-semibold text-white">{about}</strong>}
      {parts.map((part) => (part[1] ? <code key={part.index}>{part[1]}</code> : part[0]))}
    </p>
  );
}
