import { rmSync } from "node:fs";
import { join } from "node:path";
import type { InsightEntry, StreamEntry } from "../../format/entries.ts";
import { exactKeyOf } from "../../format/identity.ts";
import { KeyMap } from "../../format/key-map.ts";
import { redactEntry } from "../../format/records.ts";
import { taskIn } from "../../format/words.ts";
import { eraseNotes } from "../../sessions/inbox.ts";
import { remoteSessionsFile } from "../../sessions/remote.ts";
import { rosterOf, sessionFolder } from "../../sessions/roster.ts";
import { clearErrorLog } from "../../store/error-log.ts";
import { namesIn, statOf } from "../../store/files.ts";
import type { Project } from "../../store/project.ts";
import { textsOf } from "./matching.ts";

const QUOTE_LENGTH = 40;

/** Enough of the purged entries' text to recognize it elsewhere, without holding the entries. */
export class Traces {
  readonly tasks = new Set<string>();
  readonly #quotes = new KeyMap();

  add(entry: InsightEntry | StreamEntry): void {
    const task = "message" in entry && taskIn(entry.message);
    if (task) this.tasks.add(task);
    // Notes quote the redacted text, and what Khala wrote is redacted already.
    for (const text of textsOf(entry.meta.at === undefined ? redactEntry(entry) : entry)) this.addText(text);
  }

  /** A note may shorten a text at either end, so both ends are kept. */
  addText(text: string): void {
    const words = wordsOf(text);
    if (words.trim() === "") return;
    for (const end of [words.slice(0, QUOTE_LENGTH), words.slice(-QUOTE_LENGTH)]) this.#quotes.set(exactKeyOf([end]));
  }

  areIn(note: string): boolean {
    const words = wordsOf(note);
    for (let start = 0; start < words.length; start++) {
      for (let end = start + 1; end <= Math.min(words.length, start + QUOTE_LENGTH); end++) {
        // A quote that is shorter than the limit is a whole text, with a space on each side.
        const mayBeQuote = end - start === QUOTE_LENGTH || (words[start] === " " && words[end - 1] === " ");
        if (mayBeQuote && this.#quotes.has(exactKeyOf([words.slice(start, end)]))) return true;
      }
    }
    return false;
  }
}

/** With a space around each word. Signs are left out, since quoting escapes some of them. */
function wordsOf(text: string): string {
  return ` ${text} `.replace(/[^\p{L}\p{N}\p{So}]+/gu, " ");
}

interface Scope {
  readonly traces: Traces;
  readonly matches: (text: string) => boolean;
  /** Forgetting a lost join line does not end the task that a session is still working on. */
  readonly keepsTasks: boolean;
}

/** Sessions' tasks and queued notes may repeat an entry's words, and so may the caches and the error log. */
export function scrubState(project: Project, { traces, matches, keepsTasks }: Scope): void {
  const { place } = project;
  const roster = rosterOf(project);
  const sessions = sessionFolder(place, "");
  const keys = statOf(sessions)?.isDirectory() ? namesIn(sessions) : [];
  const folders = keys.map((key) => roster.folderOf(key)).filter((folder) => statOf(folder)?.isDirectory());
  // All tasks first, since a session's notes quote its siblings' tasks.
  for (const profile of keepsTasks ? [] : keys.flatMap((key) => roster.profile(key) ?? [])) {
    if (profile.task === "" || !(matches(profile.task) || traces.tasks.has(profile.task))) continue;
    traces.addText(profile.task);
    roster.save({ ...profile, task: "" });
  }
  for (const folder of folders) eraseNotes(folder, (note) => matches(note) || traces.areIn(note));
  clearErrorLog(place);
  if (keepsTasks) return;
  for (const cache of [join(place.state, "overlap"), remoteSessionsFile(place)]) {
    rmSync(cache, { recursive: true, force: true });
  }
}
