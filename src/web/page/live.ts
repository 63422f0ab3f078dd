import { useEffect, useState } from "preact/hooks";
import { harmless } from "../../format/harmless.ts";
import { Refusal, request } from "./client.ts";

type Loader = () => Promise<void>;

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
  return useLoaded(path, undefined, loaders[first ? "first" : "rest"]);
}

/** For an answer that is costly to make: it is asked for once, and again when `version` changes. */
export function useAnswer<T>(path: string, version?: unknown): Live<T> {
  return useLoaded(path, version, undefined);
}

/** A burst of changes never has more than one request under way. */
function useLoaded<T>(path: string, version: unknown, group: Set<Loader> | undefined): Live<T> {
  const [live, setLive] = useState<Live<T>>({});
  useEffect(() => {
    const left = new AbortController();
    let loading = false;
    let stale = false;
    let shown = "";
    const load = async (): Promise<void> => {
      stale = loading;
      if (loading) return;
      loading = true;
      try {
        const text = await (await request(path, { signal: left.signal })).text();
        if (text !== shown) setLive({ data: JSON.parse(text, spelledOut) });
        shown = text;
        if (!group) loaders.rest.delete(load);
      } catch (error) {
        // A lost connection is reported once, in the header, and the request is made again when it is back.
        if (error instanceof Refusal) setLive(({ data }) => ({ data, error: error.message }));
        else if (!group && !left.signal.aborted) loaders.rest.add(load);
        shown = "";
      }
      loading = false;
      if (stale && !left.signal.aborted) void load();
    };
    void load();
    group?.add(load);
    return () => {
      (group ?? loaders.rest).delete(load);
      left.abort();
    };
  }, [path, version]);
  return live;
}
