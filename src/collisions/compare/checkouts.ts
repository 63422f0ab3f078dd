import { existsSync } from "node:fs";
import { join } from "node:path";
import { checkoutAt, checkoutId } from "../../git/checkout-id.ts";
import { isBare, linkedWorktrees } from "../../git/worktrees.ts";
import type { Member } from "../../sessions/roster.ts";
import { workers } from "../../sessions/workers.ts";
import { isRunning } from "../../store/process.ts";
import type { Project } from "../../store/project.ts";

export interface Checkout {
  readonly id: string;
  /** As this process sees it. */
  readonly path: string;
  readonly workers: readonly Member[];
  /** Only a process in its container can scan it. */
  readonly isOutOfReach: boolean;
}

/** Those of live workers first, and then every other that the repository has. */
export function listCheckouts(project: Project): Checkout[] {
  const { place } = project;
  if (!place.git) return [];
  const live = workers(project).filter(({ gitFolder }) => gitFolder);
  const checkouts = new Map<string, Checkout>();
  for (const { checkoutId: id, checkout: path } of live) {
    if (checkouts.has(id)) continue;
    const there = live.filter((worker) => worker.checkoutId === id);
    checkouts.set(id, { id, path, workers: there, isOutOfReach: !existsSync(path) && there.some(isInContainer) });
  }
  const main = { ...place, checkout: place.root, git: { ...place.git, folder: place.git.common } };
  const here = isBare(place) ? [] : [checkoutId(place)];
  for (const id of [checkoutId(main), ...here, ...linkedWorktrees(place.git.common, { isExact: true })]) {
    const path = checkouts.has(id) ? undefined : checkoutAt(place, id);
    if (path && existsSync(join(path, ".git"))) checkouts.set(id, { id, path, workers: [], isOutOfReach: false });
  }
  return [...checkouts.values()];
}

function isInContainer({ process, gitFolder }: Member): boolean {
  return process !== undefined && isRunning(process) === undefined && existsSync(gitFolder ?? "");
}
