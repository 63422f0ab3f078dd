import { claims } from "../collisions/claims/feature.ts";
import { collisions } from "../collisions/feature.ts";
import { guard } from "../collisions/guard/feature.ts";
import { losses } from "../collisions/losses/feature.ts";
import { shellShares } from "../delivery/shell-shares.ts";
import { streamNews } from "../delivery/stream-news.ts";
import { indexing } from "../insights/indexing.ts";
import { recovery } from "../recovery/feature.ts";
import type { Feature } from "../sessions/feature.ts";
import { tryOrLog } from "../store/error-log.ts";
import type { Project } from "../store/project.ts";

const features: readonly Feature[] = [indexing, recovery, losses, collisions, claims, guard, streamNews, shellShares];

/** Asks each feature in turn, and returns the answers that there are. */
export function askFeatures<T>({ place }: Project, ask: (feature: Feature) => T | undefined): T[] {
  return features.flatMap((feature) => tryOrLog(place, feature.job, () => ask(feature)) ?? []);
}
