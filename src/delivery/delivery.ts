import type { Card, Correction } from "../insights/card-text.ts";
import { redacted } from "../insights/cards.ts";
import type { InsightDoc } from "../insights/catalog.ts";
import { findInsight } from "../insights/lookup.ts";
import type { Interest } from "../insights/relevance/ranker.ts";
import { activityOf } from "../sessions/activity.ts";
import type { Session } from "../sessions/session.ts";
import { discoveryNotice } from "./news-text.ts";
import { readingOf } from "./reader.ts";
import type { Correcting } from "./unread.ts";

/** What a session is given at one moment. */
export interface Delivery {
  /** For the model. Empty when there is nothing to say. */
  readonly text: string;
  /** In the order shown, those shown by title included. */
  readonly insights: readonly InsightDoc[];
  /** How many current insights a briefing left out. */
  readonly omitted: number;
  readonly notice?: string | undefined;
}

export const NOTHING: Delivery = { text: "", insights: [], omitted: 0 };

/** More than fit in one injection. */
export const MOST_CORRECTIONS = 60;
const LATEST_FILES = 50;

export function interestOf(session: Session, uncommitted: readonly string[] = []): Interest {
  const { read, edits } = activityOf(session);
  const files = [uncommitted, [...read], [...edits.keys()]].flatMap((paths) => paths.slice(-LATEST_FILES));
  // Until a task is stated, a name such as "auth" is the best hint of it.
  return { task: session.profile.task || session.name, prompts: (session.parent ?? session).prompts, files };
}

export function correctionOf(session: Session, correcting: Correcting, cardOf: (doc: InsightDoc) => Card): Correction {
  const { project } = session;
  const ended = correcting.ended.map((id) => {
    const old = findInsight(project, id)?.entry;
    return { id, title: old && project.insights.format.redact(old).title };
  });
  return { ended, by: cardOf(correcting.doc), isCurrent: correcting.isCurrent };
}

/** The user's notice of these insights, less those that a display has already drawn. */
export function noticeOf(session: Session, docs: readonly InsightDoc[]): string | undefined {
  const { announced } = readingOf(session.parent ?? session);
  const undrawn = docs.filter(({ entry }) => !announced.has(entry.key));
  return discoveryNotice(undrawn.map((doc) => redacted(doc).entry));
}

export function keysOf(docs: readonly InsightDoc[]): string[] {
  return docs.map(({ entry }) => entry.key);
}

export function idsOf(docs: readonly InsightDoc[]): string[] {
  return docs.map((doc) => doc.id);
}

export function joinLines(...parts: (string | undefined)[]): string | undefined {
  return parts.filter(Boolean).join("\n") || undefined;
}
