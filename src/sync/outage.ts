import { oneLine } from "../format/harmless.ts";
import { postNote } from "../sessions/inbox.ts";
import { rosterOf } from "../sessions/roster.ts";
import { sessionOf } from "../sessions/siblings.ts";
import type { Project } from "../store/project.ts";

export type OutageKind = "retired" | "full" | "disconnected";

/**
 * How long each must last before users hear of it. The machine that changes the key may read its own notice just
 * before it saves the new key, and a lost connection usually comes back.
 */
const GRACE_MS: Record<OutageKind, number> = { retired: 900, full: 0, disconnected: 60_000 };

/** Tells the user of each live session, once for each kind, that this machine is out of touch with the others. */
export class OutageNotices {
  readonly #project: Project;
  readonly #enrolment: string;
  #current: { kind: OutageKind; since: number } | undefined;

  constructor(project: Project, enrolment: string) {
    this.#project = project;
    this.#enrolment = enrolment;
  }

  /** Called all the while, so that a session which joins later hears of it too. */
  update(kind: OutageKind | undefined, reason: string): void {
    if (kind !== this.#current?.kind) this.#current = kind && { kind, since: performance.now() };
    if (!kind || !this.#current || performance.now() - this.#current.since < GRACE_MS[kind]) return;
    const notice = `Khala: this machine is not in sync. ${oneLine(reason)}`;
    for (const member of rosterOf(this.#project).live()) {
      postNote(sessionOf(this.#project, member), { key: `sync ${kind} ${this.#enrolment}`, notice });
    }
  }
}
