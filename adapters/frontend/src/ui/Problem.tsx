/** The server's errors are plain text, in which `backticks` mark a name. */
export function Problem({ message }: { message: string | undefined }) {
  if (!message) return null;
  const parts = [...message.matchAll(/`([^`]+)`|[^`]+|`/g)];
  return (
    <p role="alert" className="rounded-sm border border-accent/40 bg-accent/10 px-3 py-2 text-text">
      {parts.map((part) => (part[1] ? <code key={part.index}>{part[1]}</code> : part[0]))}
    </p>
  );
}
