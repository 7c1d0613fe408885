/** Plain text, in which `backticks` mark a name. */
export function WithCode({ text }: { text: string }) {
  const parts = [...text.matchAll(/`([^`]+)`|[^`]+|`/g)];
  return parts.map((part) => (part[1] ? <code key={part.index}>{part[1]}</code> : part[0]));
}
