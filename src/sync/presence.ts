import * as z from "zod/mini";
import { oneLine } from "../format/harmless.ts";
import { redactJson } from "../format/secrets.ts";
import type { Project } from "../project/project.ts";
import { changingPaths, findOverlaps } from "../session/overlaps.ts";
import { participants } from "../session/status.ts";
import { replaceFile } from "../store/files.ts";
import { remoteSessions, remoteSessionsFile } from "../store/remote.ts";
import type { Channel } from "./channel.ts";
import { MachineName } from "./parcel.ts";
import type { Replica } from "./replica.ts";

const REPEAT_MS = 5000;
/** A machine that has not been heard for this long has no sessions. Only the hearer's clock counts. */
const FORGET_MS = 20_000;
/** How often git is asked what the sessions change: while they act, and while they do not. */
const SURVEY_MS = { busy: 5000, quiet: 60_000 };
const MOST = { sessions: 100, paths: 2000, text: 400, bytes: 900_000 };
const SLOT = "presence";

const Text = z.pipe(z.string().check(z.maxLength(MOST.text)), z.transform(oneLine));

const Announcement = z.object({
  machine: MachineName,
  /** Asks the others to announce themselves now. */
  isNew: z.boolean(),
  sessions: z
    .array(
      z.object({
        name: Text,
        author: Text,
        host: Text,
        branch: z.nullable(Text),
        task: Text,
        presence: z.enum(["active", "idle"]),
        silentMs: z.number().check(z.minimum(0), z.maximum(1e12)),
        paths: z.array(Text).check(z.maxLength(MOST.paths)),
      }),
    )
    .check(z.maxLength(MOST.sessions)),
});

/** Tells the other machines of the sessions here, and the readers here of theirs, over one connection. */
export class Presence {
  readonly #project: Project;
  readonly #replica: Replica;
  readonly #channel: Channel;
  #last = { told: "", at: 0 };
  #surveyedAt = 0;

  constructor(project: Project, replica: Replica, channel: Channel) {
    this.#project = project;
    this.#replica = replica;
    this.#channel = channel;
  }

  /** Says nothing if there is no change and the last announcement is recent. */
  announce(): void {
    const sessions = this.#ownSessions();
    this.#survey(Math.min(...sessions.map(({ silentMs }) => silentMs)));
    const told = JSON.stringify(sessions.map(({ silentMs: _silentMs, ...session }) => session));
    if (told === this.#last.told && Math.abs(Date.now() - this.#last.at) < REPEAT_MS) return;
    const { keyring, machine } = this.#replica;
    this.#channel.announce(keyring.seal(SLOT, { machine, isNew: this.#last.told === "", sessions }));
    this.#last = { told, at: Date.now() };
  }

  /** False for a message that is dropped. */
  hear(data: Uint8Array): boolean {
    const heard = Announcement.safeParse(data.length <= MOST.bytes && this.#replica.keyring.open(SLOT, data)).data;
    if (!heard || heard.machine === this.#replica.machine) return heard !== undefined;
    if (heard.isNew) this.#last.at = 0;
    const { machine } = heard;
    const { place } = this.#project;
    const known = remoteSessions(place);
    const theirs = redactJson(heard.sessions, new Set()).map(({ silentMs, ...session }) => {
      return { ...session, machine, lastSeen: Date.now() - silentMs, expires: Date.now() + FORGET_MS };
    });
    const others = known.filter((session) => session.machine !== machine);
    if (theirs.length === 0 && others.length === known.length) return true;
    const all = [...others, ...theirs].sort((a, b) => a.machine.localeCompare(b.machine));
    replaceFile(remoteSessionsFile(place), JSON.stringify(all));
    return true;
  }

  /** Edits that no hook reported are only looked for where there is a second checkout, so the carrier looks too. */
  #survey(silentMs: number): void {
    const age = Date.now() - this.#surveyedAt;
    if (silentMs === Infinity || age < (silentMs < age + SURVEY_MS.busy ? SURVEY_MS.busy : SURVEY_MS.quiet)) return;
    this.#surveyedAt = Infinity;
    void findOverlaps(this.#project)
      .catch(() => {})
      .finally(() => {
        this.#surveyedAt = Date.now();
      });
  }

  #ownSessions(): z.input<typeof Announcement>["sessions"] {
    // A session in a huge change must not push the announcement past what the server carries.
    let room = MOST.bytes / 2;
    const fits = (path: string): boolean => {
      room -= Buffer.byteLength(JSON.stringify(path));
      return room > 0 && path.length <= MOST.text;
    };
    const clean = (text: string): string => redactJson(text, new Set()).slice(0, MOST.text);
    return participants(this.#project)
      .flatMap(({ name, author, host, branch, task, presence, lastSeen, profile }) => {
        if (!profile || presence === "gone") return [];
        const paths = changingPaths(this.#project, profile).slice(0, MOST.paths).filter(fits).map(clean);
        const silentMs = Math.max(0, Date.now() - Date.parse(lastSeen));
        return { name, author, host, branch: branch && clean(branch), task: clean(task), presence, silentMs, paths };
      })
      .slice(0, MOST.sessions);
  }
}
