import { useEffect, useState } from "preact/hooks";
import { harmless } from "../../format/harmless.ts";
import { Refusal, request } from "./client.ts";

type Loader = () => Promise<void>;

/** A costly answer is used for this long, or for this many times what it took. */
const LEAST_AGE_MS = 5000;
const AGE_PER_COST = 10;

const loaders = { first: new Set<Loader>(), rest: new Set<Loader>() };

export async function reloadAll(): Promise<void> {
  await Promise.all([...loaders.first].map((load) => load()));
  for (const load of loaders.rest) void load();
}

/** No text may hide itself, or reorder what is around it. */
function spelledOut(_key: string, value: unknown): unknown {
  return typeof value === "string" ? harmless(value) : value;
}

export interface Live<T> {
  readonly data?: T | undefined;
  readonly error?: string | undefined;
}

/** The answer at `path`, kept current. The server answers one at a time, so what the eye waits for asks `first`. */
export function useLive<T>(path: string, { first = false } = {}): Live<T> {
  return useLoaded(path, { group: loaders[first ? "first" : "rest"] });
}

/** For a costly answer that can change unannounced: it is asked for now and then, and at once when `after` changes. */
export function useAnswer<T>(path: string, after?: unknown): Live<T> {
  const goodFor = (cost: number): number => Math.max(LEAST_AGE_MS, cost * AGE_PER_COST);
  return useLoaded(path, { group: loaders.rest, version: after, goodFor });
}

/** For an answer that changes only with `version`. Otherwise it is asked for again only after a failure. */
export function useVersioned<T>(path: string, version: string): Live<T> {
  return useLoaded(path, { group: loaders.rest, version, goodFor: () => Infinity });
}

interface Loading {
  readonly group: Set<Loader>;
  readonly version?: unknown;
  /** How many milliseconds an answer is used for, given those that it took. */
  readonly goodFor?: (cost: number) => number;
}

/** A burst of changes never has more than one request under way. */
function useLoaded<T>(path: string, { group, version, goodFor }: Loading): Live<T> {
  const [live, setLive] = useState<Live<T>>({});
  useEffect(() => {
    const left = new AbortController();
    let loading = false;
    let stale = false;
    let shown = "";
    let goodUntil = 0;
    const load = async (): Promise<void> => {
      const start = Date.now();
      if (start < goodUntil) return;
      stale = loading;
      if (loading) return;
      loading = true;
      try {
        const text = await (await request(path, { signal: left.signal })).text();
        if (text !== shown) setLive({ data: JSON.parse(text, spelledOut) });
        shown = text;
        if (goodFor) goodUntil = Date.now() + goodFor(Date.now() - start);
      } catch (error) {
        // A lost connection is reported once, in the header, and the request is made again when it is back.
        if (error instanceof Refusal) setLive(({ data }) => ({ data, error: error.message }));
        shown = "";
      }
      loading = false;
      if (stale && !left.signal.aborted) void load();
    };
    void load();
    group.add(load);
    return () => {
      group.delete(load);
      left.abort();
    };
  }, [path, version]);
  return live;
}
