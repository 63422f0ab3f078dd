import { Scheduler } from "../collisions/checks/scheduler.ts";
import { siblingLines } from "../delivery/briefing-text.ts";
import { siblingsOf } from "../delivery/siblings.ts";
import { postNote } from "../sessions/inbox.ts";
import { remoteSessions, remoteSessionsFile } from "../sessions/remote.ts";
import { noteClockOffsets } from "../sessions/remote-clocks.ts";
import { rosterOf } from "../sessions/roster.ts";
import { sessionOf } from "../sessions/siblings.ts";
import { replaceFile } from "../store/files.ts";
import type { Project } from "../store/project.ts";
import { openAnnouncement, ownSessions, sealAnnouncement } from "./announcement.ts";
import type { Replica } from "./replica.ts";
import type { ServerStream } from "./server-stream.ts";

const REPEAT_MS = 5000;
/** A machine that has not been heard for this long has no sessions. Only the receiver's clock counts. */
const FORGET_MS = 20_000;
/** How often git is asked what the sessions change: while they act, and while they do not. */
const SCAN_MS = { busy: 5000, quiet: 60_000 };
const JUST_JOINED_MS = 15_000;
const NOTE_BYTES = 1200;

/** Tells the other machines of the sessions here, and the readers here of theirs, over one connection. */
export class PresenceExchange {
  readonly #project: Project;
  readonly #replica: Replica;
  readonly #serverStream: ServerStream;
  #last = { told: "", at: 0 };
  #scannedAt = 0;
  readonly #connectedAt = Date.now();

  constructor(project: Project, replica: Replica, serverStream: ServerStream) {
    this.#project = project;
    this.#replica = replica;
    this.#serverStream = serverStream;
  }

  /** Says nothing if there is no change and the last announcement is recent. */
  announce(): void {
    const sessions = ownSessions(this.#project);
    this.#scan(Math.min(...sessions.map(({ silentMs }) => silentMs)));
    const told = JSON.stringify(sessions.map(({ silentMs: _silentMs, ...session }) => session));
    if (told === this.#last.told && Math.abs(Date.now() - this.#last.at) < REPEAT_MS) return;
    const { keyring, machine } = this.#replica;
    this.#serverStream.announce(
      sealAnnouncement(keyring, { machine, isNew: this.#last.told === "", sentAt: Date.now(), sessions }),
    );
    this.#last = { told, at: Date.now() };
  }

  /** False for a message that is dropped. */
  hear(data: Uint8Array): boolean {
    const heard = openAnnouncement(this.#replica.keyring, data);
    if (!heard || heard.machine === this.#replica.machine) return heard !== undefined;
    if (heard.isNew) this.#last.at = 0;
    const { machine } = heard;
    const { place } = this.#project;
    if (heard.sentAt) noteClockOffsets(place, new Map([[machine, heard.sentAt - Date.now()]]));
    const known = remoteSessions(place);
    const theirs = heard.sessions.map(({ silentMs, ...session }) => {
      return { ...session, machine, lastSeen: Date.now() - silentMs, expires: Date.now() + FORGET_MS };
    });
    const others = known.filter((session) => session.machine !== machine);
    if (theirs.length === 0 && others.length === known.length) return true;
    const all = [...others, ...theirs].sort((a, b) => a.machine.localeCompare(b.machine));
    replaceFile(remoteSessionsFile(place), JSON.stringify(all));
    if (others.length === known.length && Date.now() - this.#connectedAt < JUST_JOINED_MS)
      this.#completeBriefings(machine);
    return true;
  }

  /** Finds edits that no hook reported. */
  #scan(silentMs: number): void {
    const age = Date.now() - this.#scannedAt;
    if (silentMs === Infinity || age < (silentMs < age + SCAN_MS.busy ? SCAN_MS.busy : SCAN_MS.quiet)) return;
    this.#scannedAt = Infinity;
    void this.#project
      .state(Scheduler)
      .checkWhatIsDue()
      .finally(() => {
        this.#scannedAt = Date.now();
      });
  }

  /** A machine's first session is briefed before anything is connected, so it hears of the others afterwards. */
  #completeBriefings(machine: string): void {
    for (const member of rosterOf(this.#project).live()) {
      if (this.#connectedAt - member.joinedAt > JUST_JOINED_MS) continue;
      const session = sessionOf(this.#project, member);
      const theirs = siblingsOf(session).filter(({ name }) => name.endsWith(`@${machine}`));
      postNote(session, { key: `machine ${machine}`, context: siblingLines(theirs, NOTE_BYTES).join("\n") });
    }
  }
}
