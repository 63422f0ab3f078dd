/** Prints a Markdown table, so that it can be pasted as it is. */
export function printTable(heading: readonly string[], rows: readonly (readonly string[])[]): void {
  const widths = heading.map((title, at) => Math.max(3, title.length, ...rows.map((row) => row[at]?.length ?? 0)));
  const line = (row: readonly string[]): string =>
    `| ${widths.map((width, at) => (row[at] ?? "").padEnd(width)).join(" | ")} |`;
  console.log(`\n${[heading, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("\n")}`);
}
