import type { InsightDoc } from "../insights/catalog.ts";
import { catalogOf } from "../insights/catalog.ts";
import { lapsedNow } from "../insights/lapse.ts";
import { insightsAbout } from "../insights/lookup.ts";
import { promotedFor } from "../insights/promote/promoted.ts";
import { pathsIn } from "../insights/relevance/paths.ts";
import type { Session } from "../sessions/session.ts";
import { passedBy, readingOf, withdrawnToken } from "./reader.ts";
import type { Unread } from "./unread.ts";

/** What the session has just done or been asked. */
export interface Cues {
  readonly prompt?: string | undefined;
  /** From the top of the checkout. */
  readonly files?: readonly string[] | undefined;
}

export interface Related {
  readonly docs: readonly InsightDoc[];
  /** The insights still owed on each file that was looked up. */
  readonly byFile: ReadonlyMap<string, readonly InsightDoc[]>;
}

const NONE: Related = { docs: [], byFile: new Map() };
const MOST_BY_PROMPT = 5;

/** Insights that the last briefing left out or only named, and that bear on the cues. */
export function related(session: Session, { prompt, files = [] }: Cues, { silent }: Unread): Related {
  const { project } = session;
  const { hasLeftOut, covered, shown } = readingOf(session);
  const newFiles = files.filter((file) => !covered.has(file));
  if (!hasLeftOut || (!prompt && newFiles.length === 0)) return NONE;

  const isPassed = passedBy(session);
  const justPassed = new Set(silent);
  const isWithdrawn = (id: string): boolean => justPassed.has(withdrawnToken(id)) || isPassed(withdrawnToken(id));
  const hasLapsed = lapsedNow(session.place);
  let promoted: ReadonlyMap<string, string> | undefined;
  const isPromoted = (id: string): boolean => {
    promoted ??= promotedFor(session.place, session.profile.host);
    return promoted.has(id);
  };
  // One that has not been passed is news, and comes as that.
  const keep = ({ entry }: InsightDoc): boolean =>
    !shown.has(entry.id) &&
    entry.retracts.length === 0 &&
    isPassed(entry.key) &&
    !isWithdrawn(entry.id) &&
    !hasLapsed(entry) &&
    !isPromoted(entry.id);
  const byPrompt = prompt ? catalogOf(project).ranker.strongMatches(prompt, { limit: MOST_BY_PROMPT, keep }) : [];
  // A prompt's paths are the user's words, so they stay out of `byFile`, which is stored.
  const looked = [...newFiles, ...pathsIn(prompt ?? "").slice(-MOST_BY_PROMPT)];
  const about = looked.length > 0 ? insightsAbout(project, looked).map((docs) => docs.filter(keep)) : [];
  const byFile = new Map(newFiles.map((file, index) => [file, about[index] ?? []]));
  const docs = new Map([...byPrompt, ...about.flat()].map((doc) => [doc.entry.id, doc]));
  return { docs: [...docs.values()], byFile };
}
