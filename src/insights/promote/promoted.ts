import { tryOrLog } from "../../store/error-log.ts";
import type { Place } from "../../store/place.ts";
import type { Project } from "../../store/project.ts";
import { instructionsFor, KnownHosts } from "./instruction-files.ts";
import { promotedIn } from "./line.ts";

/** By id, the file that gives the insight to this host's agent in this checkout. Without a host, to any usual agent. */
export function promotedFor(project: Project, place: Place, host?: string): Map<string, string> {
  const habits = project.state(KnownHosts).filesOf(host);
  const files =
    tryOrLog(place, "read the agents' instruction files", () => instructionsFor(place.checkout, habits)) ?? [];
  return new Map([...files].flatMap(([file, text]) => promotedIn(text).map((id) => [id, file] as const)));
}
