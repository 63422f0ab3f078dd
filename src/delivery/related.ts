import { titleText } from "../insights/card-text.ts";
import { cardsFor } from "../insights/cards.ts";
import type { InsightDoc } from "../insights/catalog.ts";
import { catalogOf } from "../insights/catalog.ts";
import { insightsOnErrors } from "../insights/errors/find.ts";
import { lapsedNow } from "../insights/lapse.ts";
import { insightsAbout } from "../insights/lookup.ts";
import { promotedFor } from "../insights/promote/promoted.ts";
import { hasPassed } from "../insights/relevance/lifespan.ts";
import { pathsIn } from "../insights/relevance/paths.ts";
import { loadStoredIndex } from "../insights/stored-index.ts";
import type { CommandRun } from "../sessions/feature.ts";
import type { Note } from "../sessions/inbox.ts";
import type { Session } from "../sessions/session.ts";
import { tryOrLog } from "../store/error-log.ts";
import { passedBy, readingOf, withdrawnToken } from "./reader.ts";
import type { Unread } from "./unread.ts";

/** What the session has just done or been asked. */
export interface Cues {
  readonly prompt?: string | undefined;
  /** From the top of the checkout. */
  readonly files?: readonly string[] | undefined;
  readonly commands?: readonly CommandRun[] | undefined;
}

export interface Related {
  /** Insights on the prompt and the files. */
  readonly docs: readonly InsightDoc[];
  /** The insights still owed on each file that was looked up. */
  readonly byFile: ReadonlyMap<string, readonly InsightDoc[]>;
  /** Insights that name an error which a command printed. */
  readonly onErrors: readonly InsightDoc[];
  /** A line for each such insight that the session was given in full, but long ago. */
  readonly pointers: readonly Note[];
}

type Test = (doc: InsightDoc) => boolean;

const MOST_BY_PROMPT = 5;
/** By then an insight lies far up in the conversation, where a model easily overlooks it. */
const LONG_AGO_MS = 30 * 60_000;

/** Insights that the last briefing left out or only named, and that bear on the cues. */
export function related(session: Session, cues: Cues, unread: Unread): Related {
  let test: Test | undefined;
  const isEarlier: Test = (doc) => {
    test ??= earlierAndCurrent(session, unread);
    return test(doc);
  };
  const job = "match a command's errors with insights";
  const byError = tryOrLog(session.place, job, () => onErrors(session, cues.commands ?? [], isEarlier));
  const { docs, byFile } = onWork(session, cues, isEarlier);
  const given = new Set(byError?.onErrors.map(({ entry }) => entry.id));
  return { onErrors: [], pointers: [], ...byError, docs: docs.filter(({ entry }) => !given.has(entry.id)), byFile };
}

/** An unread insight fails this test, because it comes as news. */
function earlierAndCurrent(session: Session, { silent }: Unread): Test {
  const isPassed = passedBy(session);
  const justPassed = new Set(silent);
  const isWithdrawn = (id: string): boolean => justPassed.has(withdrawnToken(id)) || isPassed(withdrawnToken(id));
  const hasLapsed = lapsedNow(session.place);
  return (doc) => {
    const { entry } = doc;
    const isCurrent = entry.retracts.length === 0 && !isWithdrawn(entry.id) && !hasLapsed(entry);
    return isCurrent && isPassed(entry.key) && !hasPassed(doc);
  };
}

function onWork(session: Session, { prompt, files = [] }: Cues, isEarlier: Test): Pick<Related, "docs" | "byFile"> {
  const { project } = session;
  const { hasLeftOut, covered, shown } = readingOf(session);
  const newFiles = files.filter((file) => !covered.has(file));
  if (!hasLeftOut || (!prompt && newFiles.length === 0)) return { docs: [], byFile: new Map() };

  let promoted: ReadonlyMap<string, string> | undefined;
  const isPromoted = (id: string): boolean => {
    promoted ??= promotedFor(session.project, session.place, session.profile.host);
    return promoted.has(id);
  };
  const keep: Test = (doc) => !shown.has(doc.entry.id) && isEarlier(doc) && !isPromoted(doc.entry.id);
  if (prompt) loadStoredIndex(project);
  // A prompt's paths are the user's words, so they stay out of `byFile`, which is stored.
  const looked = [...newFiles, ...pathsIn(prompt ?? "").slice(-MOST_BY_PROMPT)];
  const about = looked.length > 0 ? insightsAbout(project, looked).map((docs) => docs.filter(keep)) : [];
  // After the files: where no index is stored, a scan finds those sooner than a catalog that has yet to index its paths.
  const byPrompt = prompt ? catalogOf(project).ranker.strongMatches(prompt, { limit: MOST_BY_PROMPT, keep }) : [];
  const byFile = new Map(newFiles.map((file, index) => [file, about[index] ?? []]));
  const docs = new Map([...byPrompt, ...about.flat()].map((doc) => [doc.entry.id, doc]));
  return { docs: [...docs.values()], byFile };
}

function onErrors(
  session: Session,
  commands: readonly CommandRun[],
  isEarlier: Test,
): Pick<Related, "onErrors" | "pointers"> {
  const { shown, shownAt, notes } = readingOf(session);
  const docs = insightsOnErrors(session.project, commands, isEarlier);
  const pointers = docs.flatMap((doc) => {
    const key = `error ${doc.entry.id}`;
    if (notes.has(key) || Date.now() - (shownAt.get(doc.entry.id) ?? Infinity) < LONG_AGO_MS) return [];
    const title = titleText(cardsFor(session.place)(doc));
    return { key, context: `An insight that you were given earlier names an error in your command's output: ${title}` };
  });
  return { onErrors: docs.filter(({ entry }) => !shown.has(entry.id)), pointers };
}
