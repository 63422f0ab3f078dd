import { useEffect, useState } from "preact/hooks";
import { harmless } from "../../format/harmless.ts";
import { Refusal, request } from "./client.ts";

export type Connection = "connecting" | "live" | "lost" | "refused";

const RETRY_MS = 1000;
const loaders = { first: new Set<() => Promise<void>>(), rest: new Set<() => Promise<void>>() };

async function reload(): Promise<void> {
  await Promise.all([...loaders.first].map((load) => load()));
  for (const load of loaders.rest) void load();
}

/** Reads the server's events with `fetch`, since an EventSource cannot send the token. Each one means "ask again". */
async function listen(signal: AbortSignal, report: (connection: Connection) => void): Promise<void> {
  while (!signal.aborted) {
    try {
      const events = (await request("events", { signal })).body?.getReader();
      while (events && !(await events.read()).done) {
        report("live");
        void reload();
      }
    } catch (error) {
      if (error instanceof Refusal && error.status === 401) return report("refused");
    }
    if (signal.aborted) return;
    report("lost");
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** Connected only while visible: a hidden tab then costs nothing, and holds none of the browser's six connections. */
export function useConnection(): Connection {
  const [connection, setConnection] = useState<Connection>("connecting");
  useEffect(() => {
    let current = new AbortController();
    const follow = (): void => {
      current.abort();
      current = new AbortController();
      if (!document.hidden) void listen(current.signal, setConnection);
    };
    follow();
    document.addEventListener("visibilitychange", follow);
  }, []);
  return connection;
}

/** No text may hide itself, or reorder what is around it. */
function spelledOut(_key: string, value: unknown): unknown {
  return typeof value === "string" ? harmless(value) : value;
}

export interface Live<T> {
  readonly data?: T | undefined;
  readonly error?: string | undefined;
}

/**
 * The answer at `path`, kept current. A burst of changes never has more than one request under way.
 * The server answers one at a time, so what the eye waits for asks `first`.
 */
export function useLive<T>(path: string, { first = false } = {}): Live<T> {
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
      } catch (error) {
        // A lost connection is reported once, in the header.
        if (error instanceof Refusal) setLive(({ data }) => ({ data, error: error.message }));
        shown = "";
      }
      loading = false;
      if (stale && !left.signal.aborted) void load();
    };
    void load();
    const group = loaders[first ? "first" : "rest"].add(load);
    return () => {
      group.delete(load);
      left.abort();
    };
  }, [path]);
  return live;
}
