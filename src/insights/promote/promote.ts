import { accessSync, appendFileSync, chmodSync, constants, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { KhalaError, messageOf } from "../../errors.ts";
import { replaceFile, statOf } from "../../store/files.ts";
import type { Project } from "../../store/project.ts";
import { inline } from "../../text/quote.ts";
import { redacted } from "../cards.ts";
import { InsightDoc } from "../catalog.ts";
import { untilOf } from "../lapse.ts";
import { mustFind } from "../write.ts";
import { withImports } from "./instruction-files.ts";
import { HEADING, itemOf, marked, promotedIn } from "./line.ts";
import { nonReaders, realTarget, usualFile } from "./target.ts";

export interface Promotion {
  /** Absolute. */
  readonly file: string;
  /** What was written, an item for each insight. */
  readonly added: readonly { readonly id: string; readonly line: string }[];
  /** The ids of those that the file, or one that it imports, had already. */
  readonly present: readonly string[];
  /** Agents of this project that do not read the file, by name. Their briefings go on giving the insights. */
  readonly unreadBy: readonly string[];
}

/** Adds insights to the checkout's instructions for agents, or to the absolute path `to`. Writes all or none. */
export function promote(project: Project, ids: readonly string[], to?: string): Promotion {
  if (ids.length === 0) throw new KhalaError("bad-input", "No insight is named. Give the id of each one to promote.");
  const items = [...new Set(ids)].map((id) => ({ id, item: itemOf(promotable(project, id)) }));
  const file = to ?? usualFile(project);
  const real = realTarget(project.place, file);
  const had = [...withImports(project.place.checkout, [file]).values()].join("\n");
  const known = new Set(promotedIn(had));
  // Whoever tidies the file may take the comment off and keep the words.
  const words = trimmedLines(had);
  const fresh = items.filter(({ id, item }) => !known.has(id) && !words.includes(trimmedLines(item)));
  const added = fresh.map(({ id, item }) => ({ id, line: marked(item, id) }));
  try {
    if (added.length > 0)
      addLines(
        real,
        added.map(({ line }) => line),
      );
  } catch (cause) {
    throw new KhalaError("write-failed", `Nothing was added to ${inline(file, 300)}: ${messageOf(cause)}`, { cause });
  }
  const present = items.filter((each) => !fresh.includes(each)).map(({ id }) => id);
  return { file, added, present, unreadBy: nonReaders(project, real) };
}

/** With a line break on both sides of each, so that only whole lines match. */
function trimmedLines(text: string): string {
  return ["", ...text.split("\n").map((line) => line.trim()), ""].join("\n");
}

function promotable(project: Project, id: string): InsightDoc {
  const { entry, endedBy } = mustFind(project, id);
  const refuse = (cause: string): never => {
    throw new KhalaError("bad-input", `${id} ${cause}.`);
  };
  if (entry.retracts.length > 0) refuse("is a retraction. Promote an insight that holds");
  if (endedBy?.retracts.includes(id)) refuse("was retracted. Promote an insight that holds");
  if (endedBy) refuse(`was replaced by ${endedBy.id}. Promote that one instead`);
  if (untilOf(entry))
    refuse(`was shared for a limited time. If it lasts, share it again with --replaces ${id}, and promote that`);
  return redacted(new InsightDoc(entry));
}

/** After the last promoted item, or else at the end under a heading. No byte that the file has is changed. */
function addLines(path: string, lines: readonly string[]): void {
  const stat = statOf(path);
  const bytes = stat ? readFileSync(path) : Buffer.alloc(0);
  if (bytes.includes(0)) throw new Error("it is not UTF-8 text. Convert it, or name another file with --to.");
  // One character for each byte, so that places in it are places in the file.
  const raw = bytes.toString("latin1");
  const eol = /\r?\n/.exec(raw)?.[0] ?? "\n";
  const items = lines.map((line) => `${line}\n`.replaceAll("\n", eol)).join("");
  const last = [...raw.matchAll(/^- .*<!-- khala:\w{8} -->[ \t]*(?:\r?\n[ \t]+\S.*)*(?:\r?\n|$(?![\s\S]))/gm)].at(-1);
  const at = last ? last.index + last[0].length : raw.length;
  const lineEnd = at === 0 || raw[at - 1] === "\n" ? "" : eol;
  const gap = raw === "" || /\n\r?\n$/.test(raw) ? "" : eol;
  const heading = raw.trimEnd().endsWith(HEADING) ? "" : HEADING + eol + eol;
  const addition = lineEnd + (last ? "" : gap + heading) + items;

  if (stat && at < raw.length) {
    accessSync(path, constants.W_OK);
    replaceFile(path, Buffer.concat([bytes.subarray(0, at), Buffer.from(addition), bytes.subarray(at)]), stat.mode);
    // The mode of a new file is cut by the umask.
    chmodSync(path, stat.mode);
  } else {
    mkdirSync(dirname(path), { recursive: true });
    appendFileSync(path, addition);
  }
}
