import { KhalaError } from "../../errors.ts";
import type { Entry, InsightEntry, StreamEntry } from "../../format/entries.ts";
import { oneLine } from "../../format/harmless.ts";
import { keyOfNumber, numberOfKey } from "../../format/identity.ts";
import { KeyMap } from "../../format/key-map.ts";
import { shorten } from "../../format/limits.ts";
import { lineageOf, lineagesOfCopies } from "../../format/sameness.ts";
import { idsEndedBy } from "../../insights/catalog.ts";
import type { Project } from "../../store/project.ts";
import { type Backup, backupsOf } from "../backup.ts";
import { importHandWritten } from "../import.ts";
import type { Counts } from "../vanished.ts";
import { type Choice, copiesOf, findNamed, findVanished, taskOf } from "./find.ts";
import { Traces } from "./scrub.ts";

export interface Plan extends Pick<Choice, "matching" | "all"> {
  /** How many go, with each wording of an entry counted apart. */
  readonly wordings: number;
  /** Whether an entry is one of those wordings. */
  takes(entry: Entry): boolean;
  /** What the purged list gets: each one's `wordsKey`, or its key where an entry with other signs is to stay. */
  listed(): Iterable<string>;
  readonly counts: Counts;
  /** It only forgets what has vanished from this clone, so other machines keep their copies. */
  readonly isLocal?: boolean;
  /** The first few of those wordings, insights first. A whole store would not fit in memory. */
  readonly preview: readonly (InsightEntry | StreamEntry)[];
  /** Empty with `all`, where every note and task goes anyway. */
  readonly traces: Traces;
  /** Whether one of them replaces or retracts an insight. */
  readonly hasCorrection: boolean;
}

const FIRST_FEW = 20;

function* entriesOf(project: Project, backup: Backup<Entry>): Generator<InsightEntry | StreamEntry> {
  for (const log of copiesOf(project, backup)) yield* log.each() as Generator<InsightEntry | StreamEntry>;
}

interface Selecting {
  readonly all?: boolean;
  /** Rules out most entries by their ids, since keys take long to work out for a whole store. */
  readonly concerns?: (entry: InsightEntry | StreamEntry) => boolean;
}

/** The entries that pass a test, one of each key, from all copies. The first is kept, since the backup's is redacted. */
export function select(
  project: Project,
  test: (entry: InsightEntry | StreamEntry) => boolean,
  { all = false, concerns = () => true }: Selecting = {},
): Plan {
  /** For each key that goes, its `wordsKey`. */
  const keys = new KeyMap();
  const staying = new KeyMap();
  const preview: (InsightEntry | StreamEntry)[] = [];
  const traces = new Traces();
  let hasCorrection = false;
  const [insights = 0, stream = 0] = backupsOf(project).map((backup) => {
    const counted = new KeyMap();
    for (const entry of entriesOf(project, backup)) {
      if (!concerns(entry) || keys.has(entry.key)) continue;
      if (!test(entry)) {
        staying.set(entry.wordsKey);
        continue;
      }
      keys.set(entry.key, numberOfKey(entry.wordsKey));
      // Lines that share a given id are counted apart, and the wordings of one entry together.
      counted.set(entry.meta.id === undefined ? entry.wordsKey : lineageOf(entry));
      if (preview.length < FIRST_FEW) preview.push(entry);
      if (!all) traces.add(entry);
      hasCorrection ||= "title" in entry && idsEndedBy(entry).length > 0;
    }
    return counted.size;
  });
  function* listed(): Generator<string> {
    for (const [key, words] of keys.entries()) yield staying.has(keyOfNumber(words)) ? key : keyOfNumber(words);
  }
  const takes = (entry: Entry): boolean => concerns(entry as InsightEntry | StreamEntry) && keys.has(entry.key);
  return { wordings: keys.size, takes, listed, counts: { insights, stream }, preview, traces, hasCorrection };
}

/** The chosen entries, and those that repeat their words. Changes no entry. */
export function planPurge(project: Project, choice: Choice): Plan {
  const { ids = [], matching, all } = choice;
  importHandWritten(project, { now: true });
  if (all) return { ...select(project, () => true, { all }), all };
  const isLocal = ids.length === 0 && matching === undefined;
  const { chosen, lineages, oldWordings, tasks } = isLocal ? findVanished(project) : findNamed(project, choice);
  const unknown = ids.find((id) => !chosen.has(id));
  if (unknown !== undefined) {
    const advice = 'See the ids with "khala insights --all" or "khala stream --all --json".';
    throw new KhalaError("not-found", `No entry has the id "${oneLine(shorten(unknown, 40))}". ${advice}`);
  }

  // The backup also holds the earlier wordings of an insight that was edited by hand, each under an id of its own.
  const edits: [id: string, earlier: unknown][] = [];
  for (const entry of backupsOf(project)[0].copy.each()) {
    if (entry.metaMayMatch(/edits/) && entry.meta.edits !== undefined) edits.push([entry.id, entry.meta.edits]);
  }
  for (const [id, earlier] of edits.reverse()) if (chosen.has(id)) chosen.add(earlier);

  // An id that was not named outright must not take along another entry that has it too.
  const shared = new Set<string>();
  for (const { log } of chosen.size > new Set(ids).size ? backupsOf(project) : []) {
    for (const entry of log.each()) {
      const isOther = chosen.has(entry.id) && !ids.includes(entry.id) && !lineages.has(lineageOf(entry));
      if (isOther) shared.add(entry.id);
    }
  }

  const repeatsChosen = (entry: InsightEntry | StreamEntry): boolean =>
    "message" in entry
      ? chosen.has(entry.meta.insight) || (tasks.size > 0 && tasks.has(taskOf(entry) ?? ""))
      : entry.retracts.length > 0 && entry.retracts.every((id) => chosen.has(id));
  const oldIds = new Set(oldWordings.values());
  // Insights come first, so a retraction is chosen before the stream line that announces it is looked at.
  const concerns = (entry: InsightEntry | StreamEntry): boolean => {
    if (repeatsChosen(entry) || ("wholeId" in entry && chosen.has(entry.wholeId))) chosen.add(entry.id);
    return isLocal || chosen.has(entry.id) || oldIds.has(entry.id);
  };
  const goes = (entry: Entry): boolean =>
    (chosen.has(entry.id) && !shared.has(entry.id)) ||
    lineagesOfCopies(entry).some((lineage) => lineages.has(lineage)) ||
    oldWordings.has(entry.key);
  const plan = select(project, goes, { concerns });
  return { ...plan, matching, isLocal };
}
