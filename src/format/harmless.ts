/** Controls, line separators, bidirectional overrides, and characters that hide text from a person but not a model. */
const UNSAFE =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
  /[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u206f\ufeff\ufff9-\ufffb\ud800-\udfff\u{e0000}-\u{e007f}]|(?<=[\ufe00-\ufe0f]|[\u{e0100}-\u{e01ef}])(?:[\ufe00-\ufe0f]|[\u{e0100}-\u{e01ef}])/gu;

/** The flags of England, Scotland and Wales are the only honest use of tag characters. */
const FLAG = /(\u{1f3f4}\u{e0067}\u{e0062}[\u{e0061}-\u{e007a}]{3}\u{e007f})/u;

function visible(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  return code < 0x100 ? `\\x${code.toString(16).padStart(2, "0")}` : `\\u{${code.toString(16)}}`;
}

/** Text that is safe on a terminal, a page or in a prompt: what could move, reorder or hide it is spelled out. */
export function harmless(text: string): string {
  if (!/[^\t\n -~]/.test(text)) return text;
  const parts = text.replaceAll("\r\n", "\n").split(FLAG);
  return parts.map((part, index) => (index % 2 ? part : part.replace(UNSAFE, visible))).join("");
}

export const LINE_BREAK = /\r\n|[\n\r\v\f\x85\u2028\u2029]/;

/** Each line break, with the spaces around it, becomes one space. */
export function foldLines(text: string): string {
  const lines = text.split(LINE_BREAK);
  if (lines.length === 1) return text;
  return lines
    .map((line) => line.trim())
    .filter(Boolean)
    .join(" ");
}

export function oneLine(text: string): string {
  return harmless(foldLines(text));
}
