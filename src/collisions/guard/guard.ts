import { join } from "node:path";
import { hash } from "../../format/hash.ts";
import { checkoutId } from "../../git/checkout-id.ts";
import { branchOf } from "../../git/head.ts";
import { locate } from "../../git/locate.ts";
import { linkedWorktrees } from "../../git/worktrees.ts";
import type { PendingCommand } from "../../sessions/feature.ts";
import type { Profile } from "../../sessions/roster.ts";
import type { Session } from "../../sessions/session.ts";
import { sessionOf } from "../../sessions/siblings.ts";
import { workers } from "../../sessions/workers.ts";
import { commandsIn } from "../../shell/commands.ts";
import { tryOrLog } from "../../store/error-log.ts";
import { stampOf, statOf } from "../../store/files.ts";
import { throughLinks } from "../../store/paths.ts";
import { KEEP_JOB, keepFiles } from "../losses/keep.ts";
import { type Action, actionsOf } from "./classify.ts";
import { type AffectedFiles, affectedBy } from "./dry-run.ts";
import { type OwnedFiles, sharesOf, stashShares } from "./owners.ts";
import { type Run, recordRuns } from "./runs.ts";
import { stopsOnce, type Threat } from "./stops.ts";
import { type Impact, stopText } from "./wording.ts";

class LastCall {
  id: string | undefined;
}

/** Why a shell line is stopped, if it is: once, and only if it would take a live sibling's uncommitted work. */
export function stopCommand(session: Session, { line, cwd, call }: PendingCommand): string | undefined {
  const { project, place } = session;
  const last = session.state(LastCall);
  // A host may ask twice about one call. The repeat is skipped, or it would count as the agent's second attempt.
  if (!place.git || (call && call === last.id)) return undefined;
  last.id = call;
  const live = workers(project);
  const hasSiblings = live.some((worker) => isSibling(session, worker));
  const actions = commandsIn(line, cwd, { isPending: true })
    .flatMap(actionsOf)
    .filter((action) => hasSiblings || canLoseOwnWork(action));
  if (actions.length === 0) return undefined;
  // A session may have left work in a worktree that it is no longer in.
  const worktrees = actions.some(({ kind }) => kind === "remove-worktree") ? linkedWorktrees(place.git.common) : [];
  const checkouts = [...new Set([place.checkout, place.root, ...worktrees, ...live.map(({ checkout }) => checkout)])];
  const impacts = affectedBy(actions, place, checkouts).map((files) =>
    impactOf(session, live, files, throughLinks(cwd)),
  );
  const harmful = impacts.filter(({ theirs }) => theirs.length > 0);
  if (stopsOnce(session, harmful.flatMap(threatsOf))) return stopText(harmful);

  const allowed = impacts.filter((impact) => impact.effect !== "commit" || impact.theirs.length > 0);
  recordRuns(
    session,
    allowed.map((impact) => runOf(session, impact)),
  );
  // The last moment at which a file that a shell command has only just written can be copied.
  for (const { shares, checkout, stash } of allowed) {
    for (const { owner, paths } of stash ? [] : shares) {
      tryOrLog(place, KEEP_JOB, () => keepFiles(sessionOf(project, owner), locate(checkout), paths, "found"));
    }
  }
  return undefined;
}

/** Such a command is recorded even for a lone session, so that its own revert is not taken for a loss. */
function canLoseOwnWork({ kind }: Action): boolean {
  return !["stage", "unstage", "commit", "delete"].includes(kind);
}

/** A session answers for its subagents, so their work is its own business. */
function isSibling({ worker }: Session, other: Profile): boolean {
  return other.author !== worker.author && other.subagent?.parentKey !== worker.key;
}

function impactOf(session: Session, live: readonly Profile[], files: AffectedFiles, cwd: string): Impact {
  const { project, worker } = session;
  const { stash, paths, effect, checkout } = files;
  const { shares, maker } = stash
    ? stashShares(project, live, stash, paths)
    : { shares: sharesOf(project, live, files, worker), maker: undefined };
  // Popping a stash in the owner's checkout gives the work back, unless the owner put it aside itself.
  const givesBack = ({ owner }: OwnedFiles): boolean =>
    effect === "move-stash" && owner.checkout === checkout && maker !== owner.author;
  const theirs = shares.filter((share) => isSibling(session, share.owner) && !givesBack(share));
  const own = shares.find(({ owner }) => owner.author === worker.author)?.paths ?? [];
  return { ...files, shares, theirs, own, cwd };
}

function threatsOf({ effect, label, checkout, stash, theirs }: Impact): Threat[] {
  return theirs.map(({ owner, paths }) => ({
    key: hash(`${label} ${stash?.id ?? checkout} ${owner.author}`),
    versions: paths.map((path) => hash(`${effect} ${path} ${stash?.id ?? stampOf(statOf(join(checkout, path)))}`)),
  }));
}

function runOf({ worker, author: { agent } }: Session, { effect, label, checkout, shares, paths, stash }: Impact): Run {
  const place = locate(checkout);
  return {
    ...{ at: Date.now(), author: worker.author, agent, name: worker.name, effect, label },
    ...{ checkoutId: checkoutId(place), branch: branchOf(place) ?? undefined, sample: paths[0], stash: stash?.id },
    taken: Object.fromEntries(shares.map((share) => [share.owner.author, share.paths])),
  };
}
