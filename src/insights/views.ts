import { authorOf } from "../format/author.ts";
import type { InsightEntry, StreamEntry } from "../format/entries.ts";
import { streamFormat } from "../format/stream.ts";
import { type Card, cautions } from "./card-text.ts";
import { redacted } from "./cards.ts";
import { InsightDoc } from "./catalog.ts";
import { untilOf } from "./lapse.ts";

/** An insight as the library and `--json` give it. Null stands for what its writer did not record. */
export interface Insight {
  readonly id: string;
  /** `name@machine` for a session on another machine. */
  readonly session: string;
  readonly title: string;
  readonly body: string;
  readonly at: string | null;
  readonly branch: string | null;
  readonly paths: readonly string[] | null;
  /** When it lapses, by its writer's clock. */
  readonly until?: string;
  /** Set in a listing of all insights once that time has passed. */
  readonly lapsed?: true;
  /** In listings and searches: the cautions that a briefing in this checkout would give, such as "file gone: a.ts". */
  readonly marks?: readonly string[];
  readonly replaces?: readonly string[];
  readonly retracts?: readonly string[];
  /** The id of the entry that replaced or retracted this one. */
  readonly endedBy?: string;
}

/** A stream line with its stored keys, unknown ones included. */
export interface Message {
  readonly t: string;
  readonly s: string;
  readonly m: string;
  readonly id: string;
  readonly at: string | null;
  readonly [key: string]: unknown;
}

export function insightView(source: InsightDoc | InsightEntry, endedBy?: InsightEntry): Insight {
  return viewOf(redacted(source instanceof InsightDoc ? source : new InsightDoc(source)), endedBy);
}

/** With its marks. */
export function cardView(card: Card): Insight {
  return viewOf(card, undefined, cautions(card));
}

function viewOf(
  { entry, paths }: Pick<Card, "entry" | "paths">,
  endedBy?: InsightEntry,
  marks: readonly string[] = [],
): Insight {
  const { id, title, body, at, branch, replaces, retracts } = entry;
  const until = untilOf(entry);
  return {
    id,
    session: authorOf(entry),
    title,
    body,
    at,
    branch,
    paths: paths.length > 0 || entry.meta.id !== undefined ? paths : null,
    ...(until && { until }),
    ...(marks.length > 0 && { marks }),
    ...(replaces.length > 0 && { replaces }),
    ...(retracts.length > 0 && { retracts }),
    ...(endedBy && { endedBy: endedBy.id }),
  };
}

export function messageView(source: StreamEntry): Message {
  const { time, session, message, meta, id, at } = streamFormat.redact(source);
  return { t: time, s: session, m: message, ...meta, id, at };
}
