import { hash } from "node:crypto";
/** One file of a raw diff. `before` and `after` are blob ids. */
export interface Change {
  /** Git's letter: A, D, M, R or T. */
  readonly status: string;
  readonly path: string;
  /** The same as `path`, unless the file was renamed. */
  readonly from: string;
  readonly modeBefore: string;
  readonly modeAfter: string;
  readonly before: string;
  readonly after: string;
}

/** Lines replaced by others. Both positions count from 0. */
export interface Hunk {
  readonly oldStart: number;
  readonly newStart: number;
  readonly removed: string[];
  readonly added: string[];
}

export type Patches = ReadonlyMap<string, readonly Hunk[]>;

export const RAW = ["-r", "--raw", "-z", "--no-abbrev"];

/** Lines up changes as git's merge does. Without context git trims the files first, and may line them up otherwise. */
export const PATCH = [
  ...["-r", "-p", "-U1", "--histogram", "--no-indent-heuristic", "--full-index"],
  ...["--no-color", "--no-ext-diff", "--no-textconv"],
];

export function parseChanges(raw: string): Change[] {
  const fields = raw.split("\0").values();
  const changes: Change[] = [];
  for (const field of fields) {
    const header = /:(\d+) (\d+) (\w+) (\w+) ([A-Z])/.exec(field);
    if (!header) continue;
    const [, modeBefore = "", modeAfter = "", before = "", after = "", status = ""] = header;
    const from = fields.next().value ?? "";
    const path = status === "R" ? (fields.next().value ?? "") : from;
    changes.push({ status, path, from, modeBefore, modeAfter, before, after });
  }
  return changes;
}

/** Patches are found by their two blob ids, so that no quoted file name needs reading. */
export function parsePatches(text: string): Patches {
  const patches = new Map<string, Hunk[]>();
  for (const section of text.split(/(?:^|\n)diff --git /)) {
    const [header = "", ...blocks] = section.split("\n@@ ");
    const blobs = /\nindex (\w+\.\.\w+)/.exec(header)?.[1];
    if (blobs) patches.set(blobs, blocks.flatMap(parseBlock));
  }
  return patches;
}

function parseBlock(block: string): Hunk[] {
  const [header = "", ...lines] = block.split("\n");
  const [, oldLine, oldCount, newLine, newCount] = /^-(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))?/.exec(header) ?? [];
  let oldStart = Number(oldLine) - (oldCount === "0" ? 0 : 1);
  let newStart = Number(newLine) - (newCount === "0" ? 0 : 1);
  const hunks: Hunk[] = [];
  let open: Hunk | undefined;
  for (const line of lines) {
    if (line[0] === " ") open = undefined;
    else if (line[0] === "-" || line[0] === "+") {
      if (!open) {
        open = { oldStart, newStart, removed: [], added: [] };
        hunks.push(open);
      }
      (line[0] === "-" ? open.removed : open.added).push(line.slice(1));
    } else continue;
    if (line[0] !== "+") oldStart++;
    if (line[0] !== "-") newStart++;
  }
  return hunks;
}

/** Empty for a binary file, and where only the name or mode changed. */
export function hunksOf(patches: Patches, { before, after }: Pick<Change, "before" | "after">): readonly Hunk[] {
  return patches.get(`${before}..${after}`) ?? [];
}

/**
 * A checksum of the lines added less the lines removed. Unlike a patch id it adds up: a squashed commit weighs what its
 * parts weigh together, wherever in the file they came to lie.
 */
export function weigh(patches: Patches, change: Pick<Change, "before" | "after">): number {
  const sum = (lines: readonly string[]): number =>
    lines.reduce((total, line) => total + Number.parseInt(hash("sha1", line).slice(0, 8), 16), 0);
  const hunks = hunksOf(patches, change);
  if (hunks.length === 0) return sum([change.after]) - sum([change.before]);
  return hunks.reduce((total, hunk) => total + sum(hunk.added) - sum(hunk.removed), 0);
}
