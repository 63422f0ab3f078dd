import { utimesSync, writeFileSync } from "node:fs";
import { statOf } from "../store/files.ts";
import { addAll, type StateKind } from "./journal.ts";
import type { Session } from "./session.ts";

// The files that a session and its subagents have read and edited. Paths are from the top of the checkout.

/** How a session came to change some files. */
export interface EditOrigin {
  readonly at: number;
  readonly checkout: string;
  /** The commit on top of which the change was last seen uncommitted. */
  readonly head: string | null;
  /** A shell command made it, so it is known only from the file's time. */
  readonly byCommand?: boolean;
}

/** A session's latest change to one file. */
export interface Edit extends EditOrigin {
  /** A container may know `checkout` by another path. */
  readonly checkoutId?: string;
  /** Counts up through the session's edits. */
  readonly number: number;
  /** False once it is known to be committed or undone. */
  readonly isOpen: boolean;
  /** The id of the content that it left, once a check has seen that. */
  readonly blob?: string;
}

export interface Activity {
  /** Both in the order first touched. */
  readonly read: Set<string>;
  readonly edits: Map<string, Edit>;
  editCount: number;
}

interface Change {
  readonly read?: readonly string[];
  readonly forgetReads?: boolean;
  readonly edited?: readonly [paths: readonly string[], origin: EditOrigin & Pick<Edit, "checkoutId">];
  readonly updated?: readonly EditUpdate[];
}

/** Applies only if the edit of that number is still the latest one to the file. */
export type EditUpdate = [path: string, number: number, update: Partial<Pick<Edit, "head" | "isOpen" | "blob">>];

const ACTIVITY: StateKind<Activity, Change> = {
  name: "activity",
  isPerWorker: true,
  hasSummary: true,
  initial: () => ({ read: new Set(), edits: new Map(), editCount: 0 }),
  apply(state, { read, forgetReads, edited, updated = [] }) {
    if (forgetReads) state.read.clear();
    addAll(state.read, read);
    if (edited)
      for (const path of edited[0]) state.edits.set(path, { ...edited[1], number: ++state.editCount, isOpen: true });
    for (const [path, number, update] of updated) {
      const edit = state.edits.get(path);
      if (edit?.number === number) state.edits.set(path, { ...edit, ...update });
    }
  },
};

export function activityOf(session: Session): Readonly<Activity> {
  return session.journal(ACTIVITY).read();
}

export function openEdit(session: Session, path: string): Edit | undefined {
  const edit = activityOf(session).edits.get(path);
  return edit?.isOpen ? edit : undefined;
}

export function editsIn(session: Session, checkout: string): [path: string, edit: Edit][] {
  const { worker } = session;
  const isThere = (edit: Edit): boolean =>
    edit.checkout === checkout || (checkout === worker.checkout && edit.checkoutId === worker.checkoutId);
  return [...activityOf(session).edits].filter(([, edit]) => isThere(edit));
}

export function openEdits(session: Session, checkout: string): [path: string, edit: Edit][] {
  return editsIn(session, checkout).filter(([, { isOpen }]) => isOpen);
}

export function recordReads(session: Session, paths: readonly string[]): void {
  const { read: before } = activityOf(session);
  const read = paths.filter((path) => !before.has(path));
  if (read.length > 0) session.journal(ACTIVITY).add({ read });
}

export function forgetReads(session: Session): void {
  session.journal(ACTIVITY).add({ forgetReads: true });
}

export function recordEdits(session: Session, paths: readonly string[], origin: EditOrigin): void {
  const { checkoutId } = session.worker;
  if (paths.length > 0) session.journal(ACTIVITY).add({ edited: [paths, { ...origin, checkoutId }] });
}

export function updateEdits(session: Session, updated: readonly EditUpdate[]): void {
  if (updated.length > 0) session.journal(ACTIVITY).add({ updated });
}

/** Records that a step ended at `now`, and returns when the one before it did. A file's time keeps the journal short. */
export function recordStep(session: Session, now: number): number {
  const file = (session.ownProfile ? session : (session.parent ?? session)).fileFor("step");
  const previous = statOf(file)?.mtimeMs;
  if (previous === undefined) writeFileSync(file, "");
  utimesSync(file, now / 1000, now / 1000);
  return Math.round(previous ?? session.worker.joinedAt);
}
