import type { Composed } from "../format/compose.ts";
import { composeMessage } from "../format/compose.ts";
import type { Entry, StreamEntry } from "../format/entries.ts";
import { append } from "./append.ts";
import type { Place } from "./place.ts";
import type { Project } from "./project.ts";

export interface Author {
  readonly name: string;
  /** Set for a session that has joined. */
  readonly by?: string;
  /** Set when one of its subagents writes. */
  readonly agent?: string | undefined;
  readonly place: Place;
}

export interface Written<T extends Entry> extends Composed<T> {
  /** The same text was already there, so nothing was added. */
  readonly isRepeat?: boolean;
}

export function messageBy(author: Author, message: string, meta: object): Composed<StreamEntry> {
  return composeMessage({ session: author.name, message, meta: { ...meta, by: author.by } });
}

export function writeMessage(
  project: Project,
  author: Author,
  message: string,
  meta: object = {},
): Written<StreamEntry> {
  const composed = messageBy(author, message, meta);
  append(project, project.stream, [composed.entry]);
  return composed;
}
