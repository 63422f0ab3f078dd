import { basename } from "node:path";
import { KhalaError } from "../errors.ts";
import type { Entry, InsightEntry, StreamEntry } from "../format/entries.ts";
import { oneLine } from "../format/harmless.ts";
import { shorten } from "../format/limits.ts";
import { statOf } from "../store/files.ts";
import type { Log } from "../store/log.ts";
import { counterpart, takeIn } from "./intake.ts";
import type { Project } from "./project.ts";
import { type Spare, sparesOf } from "./spare.ts";
import { vanished } from "./vanished.ts";
import { isTracked, worktreesWithStore } from "./worktrees.ts";

/** With none of these, the entries that have vanished from the store. */
export interface Choice {
  readonly ids?: readonly string[];
  /** Every entry that holds this text, and every unreadable line that does. */
  readonly matching?: string | undefined;
  readonly all?: boolean | undefined;
}

export interface Plan extends Pick<Choice, "matching" | "all"> {
  /** Every wording of each entry that goes. */
  readonly insights: readonly InsightEntry[];
  readonly stream: readonly StreamEntry[];
}

/** Every file in which Khala holds entries of one kind. The spare is last, since it is filled from the others. */
export function copiesOf(project: Project, spare: Spare<Entry>): Log<Entry>[] {
  const own = worktreesWithStore(project.place)
    .filter(({ checkout }) => isTracked(checkout, basename(spare.log.path)) === false)
    .map((worktree) => counterpart(worktree, spare.log))
    .filter(({ path }) => statOf(path)?.isFile());
  return [...own, spare.log, ...(spare.exists() ? [spare.copy] : [])];
}

/** One of each key, from all copies. The first is kept, since the spare's is redacted. */
export function everyEntry(project: Project): [InsightEntry[], StreamEntry[]] {
  return sparesOf(project).map((spare) => {
    const byKey = new Map<string, Entry>();
    for (const log of copiesOf(project, spare)) {
      for (const entry of log.all().entries) if (!byKey.has(entry.key)) byKey.set(entry.key, entry);
    }
    return [...byKey.values()];
  }) as [InsightEntry[], StreamEntry[]];
}

export function textsOf(entry: InsightEntry | StreamEntry): string[] {
  return "message" in entry ? [entry.message] : [entry.title, entry.body];
}

function taskOf({ message, session }: StreamEntry): string | undefined {
  const task = /^(?:Session \w+\. )?Working on: (.+)/.exec(message)?.[1];
  return task && task !== session ? `${session}\n${task}` : undefined;
}

/** The chosen entries, and those that repeat their words. Changes no entry. */
export function planPurge(project: Project, { ids = [], matching, all }: Choice): Plan {
  takeIn(project, { now: true });
  const [insights, stream] = everyEntry(project);
  if (all) return { insights, stream, all };
  const entries = [...insights, ...stream];
  const known = new Set(entries.map(({ id }) => id));
  const unknown = ids.find((id) => !known.has(id));
  if (unknown !== undefined) {
    const advice = 'See the ids with "khala insights --all" or "khala stream --all --json".';
    throw new KhalaError("not-found", `No entry has the id "${oneLine(shorten(unknown, 40))}". ${advice}`);
  }

  const chosen = new Set<unknown>(ids);
  const choose = <T extends Entry>(among: readonly T[], test: (entry: T) => unknown): void => {
    for (const entry of among) if (test(entry)) chosen.add(entry.id);
  };
  if (matching !== undefined) {
    const inJson = JSON.stringify(matching).slice(1, -1);
    choose(entries, (entry) =>
      JSON.stringify([entry.time, entry.session, textsOf(entry), entry.meta]).includes(inJson),
    );
  } else if (ids.length === 0) {
    for (const spare of sparesOf(project)) choose(vanished(project, spare), () => true);
  }

  const edited = sparesOf(project)[0]
    .copy.all()
    .entries.filter(({ meta }) => meta.edits !== undefined);
  for (const { id, meta } of edited.reverse()) if (chosen.has(id)) chosen.add(meta.edits);
  choose(insights, ({ retracts }) => retracts.length > 0 && retracts.every((id) => chosen.has(id)));
  choose(stream, ({ meta }) => meta.insight !== undefined && chosen.has(meta.insight));
  if (ids.length > 0) {
    const tasks = new Set(stream.filter(({ id }) => chosen.has(id)).map(taskOf));
    choose(stream, (entry) => taskOf(entry) !== undefined && tasks.has(taskOf(entry)));
  }
  const isChosen = ({ id }: Entry): boolean => chosen.has(id);
  return { insights: insights.filter(isChosen), stream: stream.filter(isChosen), matching };
}
