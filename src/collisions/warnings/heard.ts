import { perWorker, plainState } from "../../sessions/journal.ts";
import type { Session } from "../../sessions/session.ts";
import type { FileSide } from "../compare/merge.ts";

/** What a session has been told of its conflicts with one party. */
export interface Heard {
  readonly name: string;
  readonly sideId: string;
  readonly open: readonly Pick<FileSide, "path" | "origin" | "part">[];
  readonly resolved: readonly string[];
  /** Who resolves. `reminded` is `own` once more, after both sides had stopped. */
  readonly role?: "own" | "reminded" | "theirs" | undefined;
  /** The notes that said so, to be withdrawn if they are out of date before they arrive. */
  readonly notes: readonly string[];
}

interface Warned {
  readonly findingsStamp: string;
  /** By each dispute's key. */
  readonly parties: Readonly<Record<string, Heard>>;
  /** The files for which `merge=union` was suggested. */
  readonly lists: readonly string[];
}

export const WARNED = perWorker(plainState<Warned>("conflicts", { findingsStamp: "", parties: {}, lists: [] }));

/** The files in which a session knows of an open conflict with another, given by its `author`. */
export function heardConflicts(session: Session, author: string): string[] {
  return [
    ...new Set(
      session
        .journal(WARNED)
        .read()
        .parties[author]?.open.map(({ path }) => path),
    ),
  ];
}
