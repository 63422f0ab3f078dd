/** Text is counted in code points. */
export const LIMITS = {
  message: 199,
  title: 100,
  body: 600,
  name: 40,
  recordBytes: 64 * 1024,
  fileBytes: 320 * 1024 * 1024,
  fileRecords: 2_000_000,
} as const;

export function lengthOf(text: string): number {
  let length = 0;
  for (const _ of text) length++;
  return length;
}

export function shorten(text: string, max: number): string {
  if (text.length <= max) return text;
  const points = Array.from(text.slice(0, 2 * max + 2));
  if (points.length <= max) return text;
  const kept = points.slice(0, Math.max(0, max - 1)).join("");
  return `${kept.trimEnd()}…`;
}
