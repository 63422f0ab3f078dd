import { changesBetween } from "../../git/changes.ts";
import { changeOnBranch, changeTo, isSameChange, type LandedCommit, landedCommit } from "../../git/clashing-commit.ts";
import type { Member } from "../../sessions/roster.ts";
import { answerableFor } from "../edits/editors.ts";
import type { Landing, Side, SideSession } from "./findings.ts";
import type { FileOverlap } from "./merge.ts";
import type { Setting } from "./sides.ts";
import { sideSession, WorkRecords } from "./work-records.ts";

const MOST_FILES = 5;
const MOST_BRANCHES = 20;

/** The main line's commits behind the first few conflicts, each with the session whose work it was. */
export async function findLandings(
  setting: Setting,
  own: Side,
  main: Side,
  overlaps: FileOverlap[],
): Promise<Landing[]> {
  const { scratch } = setting;
  const landings = new Map<string, Landing>();
  for (const { sides } of overlaps.slice(0, MOST_FILES)) {
    const { path, lines, action } = sides[1];
    const range = [own.head, main.head] as [string, string];
    const landed = await landedCommit(scratch, range, path, action === "edits" ? lines : []);
    if (!landed) continue;
    const { commit, author, subject } = landed;
    const known = landings.get(commit);
    const session =
      known?.session ?? (await scratch.stored(["whose", commit, path], () => whose(setting, landed, path)));
    landings.set(commit, { commit, author, subject, session, paths: [...(known?.paths ?? []), path] });
  }
  return [...landings.values()];
}

/** A squash keeps neither commit nor branch, so the change is matched with those that sessions were seen to make. */
async function whose(setting: Setting, landed: LandedCommit, path: string): Promise<SideSession | undefined> {
  const { scratch, project, branches, mainLine } = setting;
  const change = landed.parent ? await changeTo(scratch, landed.parent, landed.commit, path) : undefined;
  if (!change) return undefined;
  const records = project.state(WorkRecords);
  for (const seen of records.changesTo(path)) if (await isSameChange(scratch, seen, change)) return seen.session;
  // The work may have landed before any check saw it.
  const onBranches = records.all().filter(({ branch }) => branch === null || !mainLine.names.includes(branch));
  for (const record of onBranches.slice(0, MOST_BRANCHES)) {
    const branch = record.branch === null ? undefined : branches.get(record.branch);
    const head = branch?.commit ?? record.head;
    const made = head && (await changeOnBranch(scratch, { head, ref: branch?.ref }, landed, path));
    if (made && (await isSameChange(scratch, made, change))) return record.session;
  }
  return undefined;
}

/** Remembers who made a side's changes, for when they have landed. */
export async function rememberChanges(
  { scratch, project }: Setting,
  side: Side,
  live: readonly Member[],
): Promise<void> {
  if (!side.baseline || !side.tree) return;
  const changes = (await changesBetween(scratch, side.baseline, side.tree)).flatMap(({ path, before, after }) => {
    const editors = answerableFor(project, live, side.id, path);
    const [session, another] = editors.length > 0 ? editors : side.sessions;
    return session && !another ? { path, before, after, session: sideSession(session) } : [];
  });
  if (changes.length > 0) project.state(WorkRecords).noteChanges(`${side.id} ${side.branch}`, changes);
}
