import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "./icon.tsx";

/** A command for the person's terminal. The page never runs one. */
export function Command({ text }: { text: string }): JSX.Element {
  const [isCopied, setCopied] = useState(false);
  const copy = (event: Event): void => {
    const code = (event.currentTarget as Element).previousElementSibling as Element;
    // Where the browser refuses the clipboard, the text is selected for copying by hand.
    navigator.clipboard.writeText(text).then(
      () => setCopied(true),
      () => getSelection()?.selectAllChildren(code),
    );
  };
  return (
    <span class="command">
      <code>{text}</code>
      <button type="button" aria-label={isCopied ? "Copied" : "Copy"} onClick={copy} onBlur={() => setCopied(false)}>
        <Icon name={isCopied ? "check" : "copy"} />
      </button>
    </span>
  );
}
