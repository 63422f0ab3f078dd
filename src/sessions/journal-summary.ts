import { readJson, replaceFile } from "../store/files.ts";

/** A journal's state up to `offset`. A spawned hook starts from it, so that it does not slow as its session goes on. */
export interface Summary<State> {
  /** Tells the journal's file from a copy, and from a later one of the same name. */
  readonly file: string;
  readonly offset: number;
  readonly version: number;
  readonly state: State;
}

type Fields = Record<string, unknown>;

export const summaryPath = (journal: string): string => `${journal}.summary`;

/** The state's fields must be JSON, or sets or maps of JSON. */
export function saveSummary<State>(journal: string, summary: Summary<State>): void {
  const fields = Object.entries(summary.state as Fields);
  const state = fields.map(([name, value]) => [
    name,
    value instanceof Set || value instanceof Map ? [...value] : value,
  ]);
  replaceFile(summaryPath(journal), JSON.stringify({ ...summary, state: Object.fromEntries(state) }));
}

/** `initial` shows which fields are sets and maps, and gets the stored values. */
export function readSummary<State>(journal: string, file: string, initial: State): Summary<State> | undefined {
  const summary = readJson<Summary<Fields>>(summaryPath(journal));
  if (summary?.file !== file) return undefined;
  const state = initial as Fields;
  for (const [name, value] of Object.entries(summary.state)) {
    if (state[name] instanceof Set) state[name] = new Set(value as unknown[]);
    else state[name] = state[name] instanceof Map ? new Map(value as [unknown, unknown][]) : value;
  }
  return { ...summary, state: initial };
}
