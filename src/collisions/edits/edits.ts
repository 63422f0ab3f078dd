import { hash } from "../../format/hash.ts";
import { LIMITS, shorten } from "../../format/limits.ts";
import { checkoutId } from "../../git/checkout-id.ts";
import { activityOf, openEdit } from "../../sessions/activity.ts";
import type { FilesElsewhere } from "../../sessions/feature.ts";
import { postNote } from "../../sessions/inbox.ts";
import type { StateKind } from "../../sessions/journal.ts";
import { addAll } from "../../sessions/journal.ts";
import { rosterOf } from "../../sessions/roster.ts";
import type { Session } from "../../sessions/session.ts";
import { sessionOf } from "../../sessions/siblings.ts";
import { subagentWorkers, workers } from "../../sessions/workers.ts";
import { writeMessage } from "../../store/messages.ts";
import { pathList } from "../../text/lists.ts";
import { EditsElsewhere } from "./elsewhere.ts";
import { changedWords, editedOverWords, elsewhereWords, visitorWords } from "./wording.ts";

// What sessions hear of each other's edits in one checkout, and the protocol's line for a shared file.

const WORDS = { over: editedOverWords, changed: changedWords };

/** `over`: this session edited a file with that author's uncommitted changes. `changed`: that author changed its file. */
type Contact = readonly [kind: keyof typeof WORDS, author: string, path: string];

interface SharedEdits {
  /** Each is told once. Those that wait are told together, however many steps they came from. */
  readonly known: Set<string>;
  waiting: Contact[];
  /** The files that have had their line in the stream. */
  readonly logged: Set<string>;
}

const SHARED_EDITS: StateKind<SharedEdits, { found?: Contact[]; told?: Contact[]; logged?: string[] }> = {
  name: "shared-edits",
  isPerWorker: true,
  initial: () => ({ known: new Set(), waiting: [], logged: new Set() }),
  apply(state, { found = [], told, logged }) {
    state.waiting.push(...found.filter((contact) => !state.known.has(String(contact))));
    addAll(state.known, found.map(String));
    const done = new Set(told?.map(String));
    state.waiting = state.waiting.filter((contact) => !done.has(String(contact)));
    addAll(state.logged, logged);
  },
};

/** Leaves word of a session's edits, which are already recorded, for each sibling that should know. */
export function announceEdits(editor: Session, paths: readonly string[]): void {
  const { project, worker } = editor;
  const shared = new Set<string>();
  for (const member of workers(project)) {
    if (member.key === worker.key) continue;
    const sibling = sessionOf(project, member);
    const { read, edits } = activityOf(sibling);
    const touched = paths.filter((path) => read.has(path) || edits.has(path));
    addAll(shared, touched);
    if (member.checkoutId !== worker.checkoutId) continue;
    queue(sibling, "changed", editor, touched);
    noteEditsOver(editor, sibling, touched);
  }
  logShared(editor, [...shared]);
}

/** Records a session's edits in another checkout, and tells it and those who work there. */
export function announceEditsElsewhere(editor: Session, { place, paths }: FilesElsewhere, at: number): void {
  const { project, worker } = editor;
  const id = checkoutId(place);
  project.state(EditsElsewhere).add(paths.map((path) => ({ checkoutId: id, path, author: worker.author, at })));
  const there = workers(project).filter((member) => member.checkoutId === id);
  for (const member of there) {
    postNote(sessionOf(project, member), {
      key: hash(`visitor ${worker.author} ${paths}`),
      ...visitorWords(worker, paths),
    });
  }
  postNote(editor, { key: hash(`elsewhere ${id}`), ...elsewhereWords(editor.place, place, there, paths) });
  if (there.length > 0) logShared(editor, paths);
}

/** If a commit was made between the two edits, this waits until a check has found out what went into it. */
export function noteEditsOver(editor: Session, sibling: Session, paths: readonly string[]): void {
  const over = paths.filter((path) => {
    const [own, other] = [openEdit(editor, path), openEdit(sibling, path)];
    return own && other && other.checkoutId === own.checkoutId && other.head === own.head && other.at <= own.at;
  });
  queue(editor, "over", sibling, over);
}

function queue(session: Session, kind: keyof typeof WORDS, other: Session, paths: readonly string[]): void {
  if (paths.length === 0) return;
  const journal = session.journal(SHARED_EDITS);
  const { known } = journal.read();
  const found = paths
    .map((path): Contact => [kind, other.worker.author, path])
    .filter((each) => !known.has(String(each)));
  if (found.length > 0) journal.add({ found });
}

/** Turns all that waits into one note for each sibling and kind. */
export function tellEdits(session: Session): void {
  const journal = session.journal(SHARED_EDITS);
  const waiting = [...journal.read().waiting];
  if (waiting.length === 0) return;
  for (const other of [...rosterOf(session.project).members(), ...subagentWorkers(session.project)]) {
    for (const [kind, words] of Object.entries(WORDS)) {
      const alike = waiting.filter((contact) => contact[0] === kind && contact[1] === other.author);
      const paths = alike.map(([, , path]) => path);
      if (alike.length > 0) postNote(session, { key: hash(String(alike[0])), ...words(other, paths) });
    }
  }
  journal.add({ told: waiting });
}

/** The protocol's line for a shared file, once for each file and session. */
export function logShared(editor: Session, paths: readonly string[]): void {
  if (paths.length === 0) return;
  const journal = editor.journal(SHARED_EDITS);
  const { version } = journal;
  const fresh = paths.filter((path) => !journal.read().logged.has(path));
  if (fresh.length === 0) return;
  if (!journal.commit({ logged: fresh }, version)) {
    logShared(editor, fresh);
    return;
  }
  const message = shorten(`Shared file modified: ${pathList(fresh)}`, LIMITS.message);
  writeMessage(editor.project, editor.author, message, { kind: "shared", paths: fresh.slice(0, 10) });
}
