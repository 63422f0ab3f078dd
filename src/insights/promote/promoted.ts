import { tryOrLog } from "../../store/error-log.ts";
import type { Place } from "../../store/place.ts";
import { instructionsFor } from "./instruction-files.ts";
import { promotedIn } from "./line.ts";

/** By id, the file that gives the insight to this host's agent in this checkout. Without a host, to any usual agent. */
export function promotedFor(place: Place, host?: string): Map<string, string> {
  const files =
    tryOrLog(place, "read the agents' instruction files", () => instructionsFor(place.checkout, host)) ?? [];
  return new Map([...files].flatMap(([file, text]) => promotedIn(text).map((id) => [id, file] as const)));
}
