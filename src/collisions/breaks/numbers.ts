import { namesInTree } from "../../git/trees.ts";
import type { Break } from "./break.ts";
import type { Facts } from "./facts.ts";
import type { TreeFiles } from "./tree-files.ts";

/** A file or folder whose name starts with a number. */
interface Numbered {
  /** As written, with any prefix: `0008`, `V8`, `adr-008`. */
  readonly written: string;
  /** Equal for `8` and `0008`. */
  readonly number: string;
  /** The rest, which is equal for the files of one step, such as `tags.up.sql` and `tags.down.sql`. */
  readonly label: string;
}

/** A number that a side takes, with the file or folder `entry` of `folder`. */
export interface Taken extends Numbered {
  readonly folder: string;
  readonly entry: string;
  readonly path: string;
}

const NUMBER =
  /^(V\d+(?:[._]\d+)*(?=__)|(?:19|20)\d\d(?:[-_]\d\d){2}(?:[-_]\d+)?|(?:[A-Za-z]{1,4}[-_]?)?\d+)(?=[-_. ]|$)/;
const DATE = /^(?:19|20)\d\d(?:[-_]?\d\d){0,2}$/;
const SEQUENCE_FOLDER = /migrat|(^|\/)(adrs?|decisions|evolutions)(\/|$)/i;

function parse(entry: string): Numbered | undefined {
  const written = NUMBER.exec(entry)?.[0];
  if (!written) return undefined;
  const rest = entry.slice(written.length).replace(/(\.[A-Za-z]\w*)$/, "");
  const words = rest.replace(/[-_.](up|down|do|undo|rollback|snapshot)\b/g, "").replace(/^[-_. ]+/, "");
  return { written, number: written.replace(/(?<!\d)0+(?=\d)/g, ""), label: words.split(".")[0] as string };
}

/** By folder and number. */
export function numbersTaken({ changes }: TreeFiles): Map<string, Taken> {
  const taken = new Map<string, Taken>();
  for (const { status, path } of changes) {
    if (status !== "A" && status !== "R") continue;
    const entries = path.split("/");
    for (const [depth, entry] of entries.entries()) {
      const numbered = parse(entry);
      const folder = entries.slice(0, depth).join("/") || ".";
      if (numbered) taken.set(`${folder}/${numbered.number}`, { ...numbered, folder, entry, path });
    }
  }
  return taken;
}

/** Numbers that both sides give to different new entries of a folder in which each number stands for one. */
export async function sameNumbers(ours: Facts, theirs: Facts): Promise<Break[]> {
  const breaks: Break[] = [];
  for (const [key, our] of ours.numbers) {
    const their = theirs.numbers.get(key);
    if (!their || their.label === our.label) continue;
    if (!(await takesNext(ours.files, our, their)) || !(await takesNext(theirs.files, their, our))) continue;
    breaks.push({
      kind: "number",
      name: our.written,
      parts: [
        { does: "takes", path: our.path, lines: [] },
        { does: "takes", path: their.path, lines: [] },
      ],
      async standsIn({ files }) {
        const entries = await namesInTree(files.scratch, files.tree, our.folder);
        return (labelsByNumber(entries).get(our.number)?.size ?? 0) > 1;
      },
    });
  }
  return breaks;
}

async function takesNext({ scratch, baseline, tree }: TreeFiles, own: Taken, rival: Taken): Promise<boolean> {
  const entries = await namesInTree(scratch, tree, own.folder);
  const before = labelsByNumber(await namesInTree(scratch, baseline, own.folder));
  if (entries.includes(rival.entry) || before.has(own.number)) return false;
  if (/^V[\d._]+__/.test(own.entry)) return true;
  // A number may also be a date, part of a word such as `s3`, a ticket, or a rank that several files share.
  const now = labelsByNumber(entries);
  const shared = [...now.values()].filter((labels) => labels.size > 1).length / now.size;
  const isPadded = entries.some((entry) => /^\D*0\d/.test(parse(entry)?.written ?? ""));
  if (DATE.test(own.written) || (!isPadded && !/^(\d|adr)/i.test(own.written))) return false;
  if (SEQUENCE_FOLDER.test(own.folder)) return shared < 0.5;
  if (shared > 0.1 || !own.label || !rival.label) return false;
  return isPadded ? before.size > 0 || /^\D*[01]$/.test(own.number) : before.size > 0 && isGapless(now);
}

function isGapless(labels: Map<string, unknown>): boolean {
  const numbers = [...labels.keys()].map((number) => Number(/\d+$/.exec(number)));
  return numbers.reduce((a, b) => Math.max(a, b)) <= numbers.length;
}

function labelsByNumber(entries: readonly string[]): Map<string, Set<string>> {
  const labels = new Map<string, Set<string>>();
  for (const { number, label } of entries.flatMap((entry) => parse(entry) ?? [])) {
    labels.set(number, (labels.get(number) ?? new Set<string>()).add(label));
  }
  return labels;
}
