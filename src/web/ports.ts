import { join } from "node:path";
import { hash } from "../format/hash.ts";
import { numberOfKey } from "../format/identity.ts";
import { tryOrLog } from "../store/error-log.ts";
import { readJson, replaceFile, statOf } from "../store/files.ts";
import type { Place } from "../store/place.ts";

// A browser keeps drafts by port, so a project's dashboard should get the same one after a restart.

const USUAL = [5425, 5426, 5427, 5428, 5429, 5430];
/** Below those that systems hand out to outgoing connections. */
const OTHERS = { first: 12_000, count: 8000 };
const ANY = 0;

function lastPortFile({ state }: Place): string {
  return join(state, "dashboard-port");
}

/** In the order in which to try them. */
export function portsFor(place: Place, wanted: number | undefined): number[] {
  const free = [OTHERS.first + (numberOfKey(hash(place.store)) % OTHERS.count), ANY];
  if (wanted !== undefined) return wanted === ANY ? free : [wanted];
  const last = readJson<number>(lastPortFile(place));
  return [...new Set([...USUAL.filter((port) => port === last), ...USUAL, ...free])];
}

/** Only looking at a project does not create Khala's state in it. */
export function rememberPort(place: Place, port: number): void {
  if (!USUAL.includes(port) || !statOf(place.state)) return;
  tryOrLog(place, "remember the dashboard's port", () => replaceFile(lastPortFile(place), `${port}`));
}
