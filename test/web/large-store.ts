/** Both files as a long-running project would have them: an entry a second, up to now. */
export function largeStore(insights: number, lines: number) {
  const id = (prefix: string, index: number) => prefix + index.toString(36).padStart(7, "0");
  const at = (back: number) => new Date(Date.now() - back * 1000).toISOString();
  const blocks = Array.from({ length: insights }, (_, index) => {
    const meta = JSON.stringify({ id: id("i", index), at: at(insights - index) });
    return `### [10:00] s${index % 12} — Finding ${index}\n\nAbout topic${index}x.\n\n<!-- khala ${meta} -->\n\n---\n`;
  });
  const stream = Array.from({ length: lines }, (_, index) => {
    const time = at(lines - index);
    return `${JSON.stringify({ t: time.slice(0, 16), s: `s${index % 12}`, m: `Step ${index}`, id: id("m", index), at: time })}\n`;
  });
  return { ".khala/insights.md": blocks.join("\n"), ".khala/stream.jsonl": stream.join("") };
}
