import { authorOf } from "../format/author.ts";
import type { StreamEntry } from "../format/entries.ts";
import { hash } from "../format/hash.ts";
import { taskIn } from "../format/words.ts";
import { messageText } from "../insights/card-text.ts";
import { isAbout, pathsIn } from "../insights/relevance/paths.ts";
import { activityOf } from "../sessions/activity.ts";
import type { Feature } from "../sessions/feature.ts";
import type { Note } from "../sessions/inbox.ts";
import { postNote } from "../sessions/inbox.ts";
import type { Participant } from "../sessions/participants.ts";
import { liveSiblings } from "../sessions/participants.ts";
import type { Session } from "../sessions/session.ts";
import { readJson, replaceFile, stampOf, statOf } from "../store/files.ts";
import type { Position } from "../store/position.ts";
import { inline, quoted } from "../text/quote.ts";
import { noteSameTasks } from "./same-task.ts";

// The few stream lines that are news: a sibling's new task, a changed manifest, and a message about a file that this
// session has touched. Each becomes a note under its entry's key, so reading a line twice tells nothing twice.

/** After a rewrite, or a long absence, only this much of the stream's end is looked through. */
const LAST_BYTES = 256 * 1024;
const MOST_LINES = 6;

interface Progress {
  readonly position: Position;
  readonly at: number;
}

/** Ahead of the stored progress by the session's own lines, so that a write need not replace a file as well. */
class ProgressInMemory {
  /** Of the stored progress. Once another process has changed that, this one no longer counts. */
  stamp: string | undefined;
  progress: Progress | undefined;
}

export const streamNews: Feature = {
  job: "look for news in the stream",

  onJoin(session) {
    // The briefing covers what was said until now.
    save(session, session.project.stream.since(undefined, { lastBytes: 0 }).position);
    noteSameTasks(session, liveSiblings(session));
  },

  beforeNews(session) {
    if (session.parent) return;
    // An insight's own line is never news, so it is not worth a search for secrets.
    const said = readOn(session).filter(({ meta }) => meta.kind !== "insight");
    const entries = said.map((entry) => session.project.stream.format.redact(entry));
    const others = entries.filter((entry) => !session.wrote(entry));
    if (entries.some(({ message }) => taskIn(message))) {
      const siblings = liveSiblings(session);
      noteSameTasks(session, siblings);
      noteTasks(session, others, siblings);
    }
    const lines = others.flatMap((entry) => noteFor(session, entry) ?? []);
    for (const note of lines.slice(-MOST_LINES)) postNote(session, note);
  },
};

function readOn(session: Session): readonly StreamEntry[] {
  const [known, file] = [session.state(ProgressInMemory), session.fileFor("stream.json")];
  const stamp = stampOf(statOf(file));
  const isFirstCall = known.stamp === undefined;
  if (stamp !== known.stamp) Object.assign(known, { stamp, progress: readJson<Progress>(file) });
  const from = known.progress;
  const { entries, position, whole } = session.project.stream.since(from?.position, { lastBytes: LAST_BYTES });
  if (position !== from?.position) {
    // A spawned hook has only one call, and the next would read the same lines again.
    const isOwn = !isFirstCall && !whole && entries.every((entry) => session.wrote(entry));
    if (isOwn) known.progress = { position, at: Date.now() };
    else save(session, position);
  }
  if (!from) return [];
  // A rewrite brings old lines into view. Lines by hand have their time to the minute only.
  return whole
    ? entries.filter(({ at }) => Date.parse(at ?? "") > from.at - 60_000 && Date.parse(at ?? "") >= joinedAt(session))
    : entries;
}

function save(session: Session, position: Position): void {
  replaceFile(session.fileFor("stream.json"), JSON.stringify({ position, at: Date.now() } satisfies Progress));
}

/** Stored times are whole seconds. */
function joinedAt({ profile }: Session): number {
  return profile.joinedAt - (profile.joinedAt % 1000);
}

/** Only each author's latest task, and not that of a session which has gone since. */
function noteTasks(session: Session, entries: readonly StreamEntry[], siblings: readonly Participant[]): void {
  const latest = new Map(entries.filter(({ message }) => taskIn(message)).map((entry) => [authorOf(entry), entry]));
  for (const [name, { message, meta, session: bareName }] of latest) {
    const task = taskIn(message) ?? "";
    const isLive = meta.by === undefined || meta.machine || siblings.some(({ author }) => author === meta.by);
    if (!isLive || task === bareName || meta.kind === "resume") continue;
    postNote(session, {
      key: hash(`task ${name} ${task}`),
      context: `${inline(name, 80)} now works on ${quoted(task)}`,
    });
  }
}

function noteFor(session: Session, entry: StreamEntry): Note | undefined {
  const { kind } = entry.meta;
  const isNews =
    kind === "dependency" || (kind === undefined && !taskIn(entry.message) && namesTouchedFile(session, entry.message));
  return isNews ? { key: `line ${entry.key}`, context: messageText(entry) } : undefined;
}

function namesTouchedFile(session: Session, message: string): boolean {
  const { read, edits } = activityOf(session);
  const words = message.split(/[\s"'`()[\],;:]+|[.!?]+(?:\s|$)/);
  if (words.some((word) => read.has(word) || edits.has(word))) return true;
  // A folder, such as src/, holds some touched file of every session.
  const paths = pathsIn(message);
  const isNamed = (file: string): boolean =>
    paths.some((path) => path.endsWith(`/${file}`) || (file.endsWith(path) && isAbout([path], file)));
  return paths.length > 0 && [...read, ...edits.keys()].some(isNamed);
}
