import { hash } from "../../format/hash.ts";
import { LIMITS, shorten } from "../../format/limits.ts";
import type { Journal } from "../../sessions/journal.ts";
import type { Profile } from "../../sessions/roster.ts";
import { rosterOf } from "../../sessions/roster.ts";
import type { Session } from "../../sessions/session.ts";
import { journalOf } from "../../sessions/siblings.ts";
import { writeMessage } from "../../store/messages.ts";
import type { Project } from "../../store/project.ts";
import { pathList } from "../../text/lists.ts";
import { warn } from "./editors.ts";
import { changedWords, editedOverWords } from "./wording.ts";

/** A session's latest change to a file, for as long as that is not known to be committed or undone. */
export interface Edit {
  readonly at: number;
  readonly checkout: string;
  /** The commit on top of which it was last seen uncommitted. */
  readonly head: string | null;
}

const EDIT = "edit ";
/** Starts the key of a note without words, which waits in a journal to be told along with its like. */
const PENDING = "sibling ";
const WORDS = { over: editedOverWords, changed: changedWords };

export function editOf({ memo }: Journal, path: string): Edit | undefined {
  return (memo[EDIT + path] as Edit | null) ?? undefined;
}

export function editsOf({ memo }: Journal, checkout: string): [path: string, edit: Edit][] {
  const entries = Object.entries(memo as Record<string, Edit | null>);
  return entries.flatMap(([key, edit]) =>
    key.startsWith(EDIT) && edit?.checkout === checkout ? [[key.slice(EDIT.length), edit] as [string, Edit]] : [],
  );
}

export function storeEdits(journal: Journal, edits: readonly [path: string, edit: Edit | null][]): void {
  if (edits.length > 0) journal.add({ memo: Object.fromEntries(edits.map(([path, edit]) => [EDIT + path, edit])) });
}

/** Records that `editor` changed these files, and leaves word for each session that should know. */
export function recordEdits(project: Project, editor: Profile, paths: readonly string[], edit: Edit): void {
  storeEdits(
    journalOf(project, editor),
    paths.map((path) => [path, edit]),
  );
  const siblings = rosterOf(project)
    .live()
    .filter(({ key }) => key !== editor.key);
  const shared = new Set<string>();
  for (const sibling of siblings) {
    const journal = journalOf(project, sibling);
    const touched = paths.filter((path) => journal.read.has(path) || journal.edited.has(path));
    for (const path of touched) shared.add(path);
    if (sibling.checkout !== edit.checkout) continue;
    queue(journal, "changed", editor, touched);
    noteEditsOver(project, editor, sibling, touched, edit.head);
  }
  logShared(project, editor, [...shared]);
}

/** If a commit was made since the sibling's edit, this waits until a check has found out what went into it. */
export function noteEditsOver(
  project: Project,
  editor: Profile,
  sibling: Profile,
  paths: readonly string[],
  head: string | null,
): void {
  const [ours, theirs] = [journalOf(project, editor), journalOf(project, sibling)];
  const over = paths.filter((path) => {
    const [own, other] = [editOf(ours, path), editOf(theirs, path)];
    return own && other?.checkout === own.checkout && other.head === head && other.at <= own.at;
  });
  queue(ours, "over", sibling, over);
}

function queue(journal: Journal, kind: keyof typeof WORDS, { author }: Profile, paths: readonly string[]): void {
  const keys = paths.map((path) => `${PENDING}${kind} ${author} ${path}`);
  const post = keys.filter((key) => !journal.told.has(key) && !journal.inbox.has(key)).map((key) => ({ key }));
  if (post.length > 0) journal.add({ post });
}

/** Turns all that waits into one line for each sibling and kind, however many files and steps it came from. */
export function tellEdits(session: Session): void {
  const { journal, project } = session;
  const keys = [...journal.refresh().inbox.keys()].filter((key) => key.startsWith(PENDING));
  if (keys.length === 0) return;
  for (const other of rosterOf(project).members()) {
    for (const [kind, words] of Object.entries(WORDS)) {
      const prefix = `${PENDING}${kind} ${other.author} `;
      const paths = keys.filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
      if (paths.length > 0) warn(session, { key: hash(prefix + paths[0]), ...words(other, paths) });
    }
  }
  journal.add({ told: keys });
}

/** The protocol's line for a shared file, once for each file and session. */
export function logShared(project: Project, editor: Profile, paths: readonly string[]): void {
  const journal = journalOf(project, editor);
  const fresh = paths.filter((path) => !journal.told.has(`shared ${path}`));
  if (fresh.length === 0) return;
  if (!journal.commit({ told: fresh.map((path) => `shared ${path}`) })) {
    logShared(project, editor, fresh);
    return;
  }
  const author = { name: editor.name, by: editor.author, place: project.place };
  const message = shorten(`Shared file modified: ${pathList(fresh)}`, LIMITS.message);
  writeMessage(project, author, message, { kind: "shared", paths: fresh.slice(0, 10) });
}
