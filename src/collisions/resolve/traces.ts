import { changesWithoutRenames } from "../../git/changes.ts";
import { readVersions, type Version, versionsAt } from "../../git/objects.ts";
import { digest, type Scratch } from "../../git/scratch.ts";
import { wordyLines } from "./carry-text.ts";
import { isText } from "./file-state.ts";

// A resolution without a conflict has no markers to be recognised by. Its merge is known by the two sides' work, which
// a squash or rebase leaves in the files, though not in the history.

/** What one side did to one file. */
export interface Trace {
  readonly path: string;
  readonly action: "adds" | "deletes" | "edits";
  /** Short hashes of lines, or of the whole file where it is no text. */
  readonly added: readonly string[];
  readonly removed: readonly string[];
}

const MOST_FILES = 200;
const MOST_LINES = 50;

/** `merged` holds both sides' work. A removed line that the other side brings back there is no sign of an undo. */
export async function tracesOf(scratch: Scratch, base: string, tree: string, merged: string): Promise<Trace[]> {
  const changes = (await changesWithoutRenames(scratch, base, tree))
    .slice(0, MOST_FILES)
    .map(({ path, status, modeBefore, modeAfter, before, after }) => ({
      path,
      status,
      entries:
        status === "A" || status === "D"
          ? []
          : [
              { mode: modeBefore, id: before },
              { mode: modeAfter, id: after },
            ],
    }));
  const versionOf = await readVersions(
    scratch.git,
    changes.flatMap(({ entries }) => entries),
  );
  const edited = changes.flatMap(({ path, entries }) => (entries.length > 0 ? path : []));
  const together = await versionsAt(scratch.git, merged, edited);
  return changes.map(({ path, status, entries }) => {
    const [old, current] = [hashesOf(versionOf(entries[0])), hashesOf(versionOf(entries[1]))];
    const only = (these: Set<string>, others: Set<string>): string[] =>
      [...these].filter((line) => !others.has(line)).slice(0, MOST_LINES);
    const action = status === "A" ? "adds" : status === "D" ? "deletes" : "edits";
    return {
      path,
      action,
      added: only(current, old),
      removed: only(old, new Set([...current, ...hashesOf(together.get(path))])),
    };
  });
}

function hashesOf(version: Version | null | undefined): Set<string> {
  if (!version) return new Set();
  const parts = isText(version) ? [...wordyLines(version.content)] : [version.content];
  return new Set(parts.map(hashOf));
}

function hashOf(text: string): string {
  return digest(text).slice(0, 10);
}

/** How often these files hold the line that they repeat least of those that a side added, summed over its files. */
export function copiesOf(traces: readonly Trace[], files: ReadonlyMap<string, Version>): number {
  return traces.reduce((total, { path, added }) => {
    const version = files.get(path) ?? null;
    if (added.length === 0 || !isText(version)) return total;
    const lines = version.content.split("\n").map((line) => hashOf(line.trimEnd()));
    return total + Math.min(...added.map((hash) => lines.filter((line) => line === hash).length));
  }, 0);
}

/** How much of a side's work some files hold. */
interface Presence {
  readonly found: Set<string>;
  /** Some of it is undone, or none of it is left as it was. */
  readonly isInDoubt: boolean;
}

/** A new file that is missing raises no doubt: it is taken for one that was never meant to be committed. */
export function presenceOf(traces: readonly Trace[], files: ReadonlyMap<string, Version>): Presence {
  const fates = traces.map((trace) => ({ path: trace.path, fate: fateOf(trace, files.get(trace.path)) }));
  const has = (wanted: Fate): boolean => fates.some(({ fate }) => fate === wanted);
  const found = fates.flatMap(({ path, fate }) => (fate === "absent" || fate === "undone" ? [] : path));
  return { found: new Set(found), isInDoubt: has("undone") || has("partly undone") || !has("present") };
}

type Fate = "present" | "rewritten" | "partly undone" | "undone" | "absent";

function fateOf({ action, added, removed }: Trace, file: Version | undefined): Fate {
  if (action === "adds") return file ? "present" : "absent";
  if (action === "deletes") return file ? "undone" : "present";
  const lines = hashesOf(file);
  const [hasAdded, hasRemoved] = [added, removed].map((some) => some.some((line) => lines.has(line)));
  if (hasRemoved) return hasAdded ? "partly undone" : "undone";
  if (hasAdded) return "present";
  if (!file || removed.length === 0) return "absent";
  return added.length > 0 ? "rewritten" : "present";
}
