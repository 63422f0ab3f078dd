import { passedBy, readingOf } from "../delivery/reader.ts";
import type { InsightEntry } from "../format/entries.ts";
import { participants } from "../sessions/participants.ts";
import { sessionOf } from "../sessions/siblings.ts";
import type { Project } from "../store/project.ts";
import type { Receipts } from "./api.ts";

/** Who has been given an insight, as the sessions of this machine stand now. */
export function receiptsIn(project: Project): (entry: InsightEntry) => Receipts {
  const readers = participants(project).flatMap(({ name, presence, profile }) => {
    if (!profile) return [];
    const session = sessionOf(project, profile);
    const { received } = readingOf(session);
    return { name, session, received, isLive: presence !== "gone", isPassed: passedBy(session) };
  });
  return (entry) => {
    const receipts = { received: [] as string[], pending: [] as string[], leftOut: [] as string[] };
    for (const { name, session, received, isLive, isPassed } of readers) {
      if (session.wroteItself(entry)) continue;
      if (received.has(entry.id)) receipts.received.push(name);
      else if (isLive) receipts[isPassed(entry.key) ? "leftOut" : "pending"].push(name);
    }
    return receipts;
  };
}
