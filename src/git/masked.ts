import { PATCH } from "./diffs.ts";
import { pathOfName } from "./edit-tree.ts";
import { BYTES, versionsAt, withEntries, writeVersions } from "./objects.ts";
import { digest, type Scratch } from "./scratch.ts";

// A tracked file that is named like a secret is stored with a checksum in place of each line that was not committed.
// Git merges that as it would the file, so edits far apart are still clean. Names and contents are latin1.

const WHOLE_FILE = "-U10000000";
const LINE = /[^\n]+/g;

function maskOf(line: string): string {
  return `masked ${digest(Buffer.from(line, "latin1"))}`;
}

/** The file's masked content, after the checkout's filters. Undefined where git shows no lines, as for a binary file. */
export async function maskedContent(scratch: Scratch, checkout: string, name: string): Promise<string | undefined> {
  const args = ["diff-index", ...PATCH, WHOLE_FILE, "HEAD", "--", pathOfName(name)];
  const patch = await scratch.inCheckout(checkout)(args, BYTES);
  // A link that became a file has two hunks, the file's last.
  const start = patch.lastIndexOf("\n@@ ");
  if (start < 0) return undefined;
  const lines = patch.slice(start).matchAll(/\n([ +])([^\n]*)(\n\\)?/g);
  return Array.from(lines, ([, sign, line = "", lacksLineBreak]) => {
    return (sign === "+" ? line.replace(LINE, maskOf) : line) + (lacksLineBreak ? "" : "\n");
  }).join("");
}

/**
 * `tree` with those lines of its masked files put back that the `others` have in the clear, because they were
 * committed there. Otherwise one line, committed on one side and not on the other, would pass for two.
 */
export async function withKnownLines(
  scratch: Scratch,
  tree: string,
  names: readonly string[],
  others: readonly string[],
): Promise<string> {
  if (names.length === 0) return tree;
  const known = new Map<string, string>();
  for (const other of others) {
    for (const { content } of (await versionsAt(scratch.git, other, names)).values()) {
      for (const line of content.match(LINE) ?? []) known.set(maskOf(line), line);
    }
  }
  const versions = [...(await versionsAt(scratch.git, tree, names))].map(
    ([name, { mode, content }]) =>
      [name, { mode, content: content.replace(LINE, (line) => known.get(line) ?? line) }] as const,
  );
  const entryOf = await writeVersions(scratch, scratch.git, new Map(versions).values());
  return withEntries(scratch, tree, new Map(versions.map(([name, version]) => [name, entryOf(version)])));
}
