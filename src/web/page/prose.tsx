import type { JSX } from "preact";

/** Without the language that a fenced block names in its first line. */
function codeIn(fence: string, text: string): string {
  return (fence.length >= 3 ? text.replace(/^[\w+#-]+\r?\n(?=[\s\S]*\S)/, "") : text).trim() || text;
}

/** Sets `code spans` apart, and drops their backticks. Nothing else is read as Markdown. */
export function Prose({ text }: { text: string }): JSX.Element {
  // Each span leaves its fence and then its code among the parts.
  const parts = text.split(/(?<!`)(`+)(?!`)([\s\S]+?)(?<!`)\1(?!`)/);
  const shown = parts.map((part, index) => {
    if (index % 3 === 0) return part;
    return index % 3 === 2 && <code key={index}>{codeIn(parts[index - 1] ?? "", part)}</code>;
  });
  return <>{shown}</>;
}
