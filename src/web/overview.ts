import { hash } from "../format/hash.ts";
import { LIMITS } from "../format/limits.ts";
import { projectOverview } from "../hub/overview.ts";
import { backupsOf } from "../recovery/backup.ts";
import { sessionFolder } from "../sessions/roster.ts";
import { namesIn, statOf } from "../store/files.ts";
import type { Project } from "../store/project.ts";
import type { Overview } from "./api.ts";
import { importanceOf } from "./events.ts";
import { History } from "./history.ts";

/** The largest that each of the two files has been in this run. */
class LargestSizes {
  readonly byPath = new Map<string, number>();
}

function hasShrunk(project: Project): boolean {
  const { byPath } = project.state(LargestSizes);
  let isSmaller = false;
  for (const { log, copy } of backupsOf(project)) {
    const [size, largest] = [log.stat()?.size ?? 0, byPath.get(log.path) ?? 0];
    byPath.set(log.path, Math.max(size, largest));
    // A formatter changes the size a little, and loses nothing.
    isSmaller ||= size < 0.9 * largest;
    // That shows a loss from before this run. The backup also holds earlier wordings, so it may well be larger.
    isSmaller ||= size < 0.25 * (statOf(copy.path)?.size ?? 0);
  }
  return isSmaller;
}

function hasJoinLine(history: History): boolean {
  const join = importanceOf("join");
  for (const { importance } of history.events()) if (importance === join) return true;
  return false;
}

export function overview(project: Project, writer: string): Overview {
  const { project: name, sessions } = projectOverview(project);
  const history = project.state(History);
  return {
    project: name,
    key: hash(project.place.store),
    writer,
    limits: { title: LIMITS.title, body: LIMITS.body },
    sessions,
    begun: sessions.length + history.latestWriters().length > 0 || project.insights.last(1).entries.length > 0,
    // An agent that follows the protocol by hand leaves only its line in the stream.
    hasJoined: sessions.length + namesIn(sessionFolder(project.place, "")).length > 0 || hasJoinLine(history),
    hasShrunk: hasShrunk(project),
  };
}
