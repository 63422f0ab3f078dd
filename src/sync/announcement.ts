import * as z from "zod/mini";
import { overlapFolder, readFindings } from "../collisions/compare/findings.ts";
import { changingPaths } from "../collisions/report.ts";
import { oneLine } from "../format/harmless.ts";
import { shorten } from "../format/limits.ts";
import { redact, redactJson } from "../format/secrets.ts";
import { participants } from "../sessions/participants.ts";
import { rosterOf } from "../sessions/roster.ts";
import type { Project } from "../store/project.ts";
import { MachineName, Time } from "./envelope.ts";
import type { Keyring } from "./keyring.ts";

const MOST = { sessions: 100, paths: 2000, text: 400, bytes: 900_000 };
const SLOT = "presence";

const Text = z.pipe(
  z.string(),
  z.transform((text) => oneLine(shorten(redact(text).text, MOST.text))),
);

/** What a machine says of its live sessions. */
const Announcement = z.object({
  machine: MachineName,
  /** Asks the others to announce themselves now. */
  isNew: z.boolean(),
  sentAt: z.optional(Time),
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
export type Announcement = z.infer<typeof Announcement>;

/** Not yet redacted. */
export function ownSessions(project: Project): Announcement["sessions"] {
  // A session in a huge change must not push the announcement past what the server carries.
  let room = MOST.bytes / 2;
  const fits = (path: string): boolean => {
    room -= Buffer.byteLength(JSON.stringify(path));
    return room > 0 && path.length <= MOST.text;
  };
  const [live, findings] = [rosterOf(project).live(), readFindings(overlapFolder(project.place))];
  return participants(project)
    .flatMap(({ name, author, host, branch, task, presence, lastSeen, profile }) => {
      if (!profile || presence === "gone") return [];
      const paths = changingPaths(project, profile, live, findings).slice(0, MOST.paths).filter(fits);
      return {
        name,
        author,
        host,
        branch,
        task,
        presence,
        silentMs: Math.max(0, Date.now() - Date.parse(lastSeen)),
        paths,
      };
    })
    .slice(0, MOST.sessions);
}

export function sealAnnouncement(keyring: Keyring, announcement: Announcement): Buffer {
  return keyring.seal(SLOT, { ...announcement, sessions: redactJson(announcement.sessions, new Set()) });
}

/** Undefined for a message that is to be dropped. */
export function openAnnouncement(keyring: Keyring, data: Uint8Array): Announcement | undefined {
  return data.length > MOST.bytes ? undefined : Announcement.safeParse(keyring.open(SLOT, data)).data;
}
