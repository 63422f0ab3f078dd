import { closeSync, openSync, readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { namesIn } from "../store/files.ts";
import { Journal, type StateKind } from "./journal.ts";
import type { Session } from "./session.ts";

/** Something for a session that is not an insight. It comes with the next news, once per key. */
export interface Note {
  readonly key: string;
  /** For the model, among the quoted reports: quote any session's words first. */
  readonly context?: string | undefined;
  /** For the model, after the quoted reports: what Khala itself asks it to do. No session's words but names and paths. */
  readonly advice?: string | undefined;
  /** For the user. */
  readonly notice?: string | undefined;
}

/** Every note ever posted, by key. One that was withdrawn keeps its key and has no words. */
const INBOX: StateKind<Map<string, Note>, { post?: Note; withdraw?: readonly string[] }> = {
  name: "inbox",
  isPerAgent: true,
  initial: () => new Map(),
  apply(notes, { post, withdraw = [] }) {
    if (post && !notes.has(post.key)) notes.set(post.key, post);
    for (const key of withdraw) notes.set(key, { key });
  },
};

/** Queues a note for a session, unless one with its key was ever queued. A subagent hears it now, and its parent later. */
export function postNote(session: Session, note: Note): void {
  if (session.parent) postNote(session.parent, session.ownProfile ? forParent(session, note) : note);
  const journal = session.journal(INBOX);
  // Hosts do not show the user what a subagent's hooks say.
  const post = session.parent ? { ...note, notice: undefined } : note;
  if (!journal.read().has(note.key)) journal.add({ post });
}

/** For notes that are out of date. One that has been delivered stays so. */
export function withdrawNotes(session: Session, keys: readonly string[]): void {
  if (keys.length === 0) return;
  const { parent, ownProfile } = session;
  if (parent) withdrawNotes(parent, ownProfile ? keys.map((key) => forParent(session, { key }).key) : keys);
  session.journal(INBOX).add({ withdraw: keys });
}

/** Its "you" is the subagent, whose worktree is not the parent's. */
function forParent({ worker }: Session, { key, context, advice, notice }: Note): Note {
  const addressed = (text: string | undefined): string | undefined =>
    text && `For your subagent ${worker.name}, in its own worktree: ${text}`;
  return {
    key: `${worker.author} ${key}`,
    context: addressed(context),
    // What a report asks of the subagent is not for the parent to do.
    advice: context ? undefined : addressed(advice),
    notice: notice && `${notice} (for ${worker.name})`,
  };
}

function wordsOf({ context, advice, notice }: Note): string[] {
  return [context, advice, notice].flatMap((text) => text || []);
}

/** The notes that have words, delivered or not, oldest first. */
export function notesOf(session: Session): Note[] {
  return [...session.journal(INBOX).read().values()].filter((note) => wordsOf(note).length > 0);
}

/** Takes the notes that pass a test out of a session's folder, and out of the memory of every process that has them. */
export function eraseNotes(folder: string, isPurged: (text: string) => boolean): void {
  for (const name of namesIn(folder).filter((name) => name.endsWith(".jsonl"))) {
    const path = join(folder, name);
    if (name.endsWith(`.${INBOX.name}.jsonl`)) {
      const journal = new Journal(path, INBOX);
      const notes = [...journal.read().values()];
      const purged = notes.filter((note) => wordsOf(note).some(isPurged));
      if (purged.length > 0) journal.add({ withdraw: purged.map(({ key }) => key) });
    }
    blankWords(path, isPurged);
  }
}

/** In place and at equal length, because live sessions keep their offset in the file and append to it. */
function blankWords(path: string, isPurged: (text: string) => boolean): void {
  const descriptor = openSync(path, "r+");
  try {
    const texts = readFileSync(descriptor, "latin1").matchAll(/(?<="(?:context|advice|notice)":)"(?:[^"\\\n]|\\.)*"/g);
    for (const { 0: json, index } of texts) {
      const text = JSON.parse(Buffer.from(json, "latin1").toString());
      if (isPurged(text)) writeSync(descriptor, '""'.padEnd(json.length), index);
    }
  } finally {
    closeSync(descriptor);
  }
}
