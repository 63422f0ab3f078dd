import type { Entry } from "./entries.ts";

/** One name on two machines is two sessions. */
export function authorOf(entry: Entry): string {
  const machine = entry.metaMayMatch(/machine/) && entry.meta.machine;
  return typeof machine === "string" ? `${entry.session}@${machine}` : entry.session;
}
