import { useEffect, useState } from "preact/hooks";
import { Refusal, request } from "./client.ts";
import { reloadAll } from "./live.ts";

export interface Connection {
  readonly state: "connecting" | "live" | "lost" | "refused";
  /** With `lost`: when the server was last heard from, if ever. */
  readonly heardAt?: number | undefined;
}

const RETRY_MS = 1000;
/** The server sends an event every two seconds. A suspended one keeps the connection open and sends nothing. */
const SILENCE_MS = 6000;
/** A token with a stray character gets 400, and a wrong one 401. */
const REFUSALS = [400, 401];
const LIVE: Connection = { state: "live" };

/** Reads the server's events with `fetch`, since an EventSource cannot send the token. Each one means "ask again". */
async function readEvents(signal: AbortSignal, onEvent: () => void): Promise<void> {
  const silence = new AbortController();
  const giveUpLater = (): ReturnType<typeof setTimeout> => setTimeout(() => silence.abort(), SILENCE_MS);
  let timer = giveUpLater();
  try {
    const events = (await request("events", { signal: AbortSignal.any([signal, silence.signal]) })).body?.getReader();
    while (events && !(await events.read()).done) {
      clearTimeout(timer);
      timer = giveUpLater();
      onEvent();
    }
  } finally {
    clearTimeout(timer);
  }
}

/** Connected only while visible: a hidden tab then costs nothing, and holds none of the browser's six connections. */
export function useConnection(): Connection {
  const [connection, setConnection] = useState<Connection>({ state: "connecting" });
  useEffect(() => {
    let heardAt: number | undefined;
    const listen = async (signal: AbortSignal): Promise<void> => {
      while (!signal.aborted) {
        try {
          await readEvents(signal, () => {
            heardAt = Date.now();
            setConnection(LIVE);
            void reloadAll();
          });
        } catch (error) {
          // Any other failure is shown below, as a lost connection.
          if (error instanceof Refusal && REFUSALS.includes(error.status)) return setConnection({ state: "refused" });
        }
        if (signal.aborted) return;
        setConnection({ state: "lost", heardAt });
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    };
    let current = new AbortController();
    const follow = (): void => {
      current.abort();
      current = new AbortController();
      if (!document.hidden) void listen(current.signal);
      // What the page shows is old by the time that it is looked at again.
      else setConnection((last) => (last === LIVE ? { state: "connecting" } : last));
    };
    follow();
    document.addEventListener("visibilitychange", follow);
  }, []);
  return connection;
}
