import { hash } from "node:crypto";
import { join } from "node:path";
import { namesIn, stampOf, statOf } from "../store/files.ts";

/** Changes whenever a partial or shallow clone may have got something that it lacked. Empty for a complete one. */
export function fetchedStamp(commonDir: string, isPartial: boolean): string {
  // Git keeps whatever a partial clone fetches as a pack, however small, and can read that once it has its index.
  const packs = isPartial ? namesIn(join(commonDir, "objects/pack")).filter((name) => name.endsWith(".idx")) : [];
  const stamp = packs.sort().join() + stampOf(statOf(join(commonDir, "shallow")));
  return stamp && hash("sha1", stamp);
}
