import type { JSX } from "preact";

/** Sets `code spans` apart, and drops their backticks. Nothing else is read as Markdown. */
export function Prose({ text }: { text: string }): JSX.Element {
  // Each span leaves its fence and then its code among the parts.
  const parts = text.split(/(?<!`)(`+)(?!`)([\s\S]+?)(?<!`)\1(?!`)/);
  return <>{parts.map((part, index) => [part, null, <code key={index}>{part.trim() || part}</code>][index % 3])}</>;
}
