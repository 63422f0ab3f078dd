import type { Entry } from "./entries.ts";

/** One name on two machines is two sessions. */
export function authorOf({ session, meta }: Entry): string {
  return typeof meta.machine === "string" ? `${session}@${meta.machine}` : session;
}
