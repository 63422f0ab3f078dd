import { dirname, join } from "node:path";
import { checkoutAt } from "../../git/checkout-id.ts";
import { commitOf, headAndStashStamp } from "../../git/head.ts";
import { locate } from "../../git/locate.ts";
import { hasAutostash } from "../../git/operations.ts";
import { listStashes } from "../../git/stashes.ts";
import type { Session } from "../../sessions/session.ts";
import { stampOf, statOf } from "../../store/files.ts";
import type { Place } from "../../store/place.ts";
import { allRuns } from "../guard/runs.ts";
import { causeOf, type Doing } from "./causes.ts";
import { fatesOf } from "./fates.ts";
import { copyFiles } from "./keep.ts";
import { byCause, followEdits, lossOf, type Outcome, tellCommitted, tellLoss } from "./outcomes.ts";
import { ATTEMPTS, type KeptFile, type KeptLoss, keptWorkOf, keyOf } from "./store.ts";

export interface Occasion {
  readonly doing?: Doing;
  /** Only these files of the owner's checkout are looked at. */
  readonly paths?: readonly string[];
  /** The owner may be in the middle of a step, so a loss counts only if a sibling is known to have caused it. */
  readonly isOwnerBusy?: boolean;
}

/**
 * Finds out what has become of the kept files that changed, keeps what was lost, and tells the owner. Costs a `stat` for
 * each file when nothing has changed. Returns the new losses.
 */
export function reviewWork(owner: Session, occasion: Occasion = {}): KeptLoss[] {
  const store = keptWorkOf(owner.project, owner.worker.author);
  const ids = new Set([...store.read().files.values()].map(({ checkoutId }) => checkoutId));
  if (ids.size === 0) return [];
  const gitStamp = headAndStashStamp(owner.place);
  const hasGitMoved = !occasion.paths && gitStamp !== store.read().gitStamp;
  const losses = [...ids].flatMap((id) => {
    for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
      const found = reviewCheckout(owner, id, hasGitMoved, occasion);
      if (found) return found;
    }
    return [];
  });
  if (hasGitMoved && !occasion.isOwnerBusy) store.change({ gitStamp }, store.version);
  return losses;
}

/** Undefined if another process has changed the store meanwhile. */
function reviewCheckout(owner: Session, id: string, hasGitMoved: boolean, occasion: Occasion): KeptLoss[] | undefined {
  const { project, worker } = owner;
  const store = keptWorkOf(project, worker.author);
  const { version } = store;
  const checkout = checkoutAt(owner.place, id) ?? id;
  const stamps = changedFiles(owner, id, checkout, hasGitMoved, occasion);
  if (stamps.size === 0 || isOutOfReach(owner, checkout)) return [];
  const place = statOf(join(checkout, ".git")) ? locate(checkout) : undefined;
  const outcomes = place && hasAutostash(place) ? [] : outcomesOf(owner, [...stamps.keys()], checkout, place, occasion);
  if (outcomes.length === 0) return [];

  const head = place ? commitOf(place) : null;
  const present = outcomes.filter(({ kind }) => kind === "uncommitted").map(({ file }) => file);
  const outdated = present.filter((file) => file.stash || file.head !== head || file.stamp !== stamps.get(file));
  const copies = copyFiles(
    store,
    checkout,
    outdated.map((file) => ({ ...file, head, isEdited: false })),
  );
  // A file that has changed again since it was judged may be the very loss, so its earlier copy stays.
  const renewed = copies.filter(({ stamp }, index) => stamp === stamps.get(outdated[index] as KeptFile));
  const stashed = outcomes.flatMap(({ file, stash }) => (stash ? { ...file, stash: stash.id } : []));
  const byOthers = outcomes.filter(({ cause }) => !cause || !answersFor(cause.author, worker.author));
  const groups = byCause(
    withoutByProducts(
      byOthers.filter(({ kind }) => kind === "lost"),
      occasion,
    ),
  );
  const losses = groups.map(lossOf);
  const drop = outcomes.filter(({ kind, file }) => kind !== "uncommitted" || file.stash).map(({ file }) => keyOf(file));
  if (!store.change({ drop, keep: [...renewed, ...stashed], losses }, version)) return undefined;

  for (const [index, loss] of losses.entries()) tellLoss(owner, loss, groups[index] as [Outcome], !place);
  tellCommitted(owner, byOthers);
  followEdits(owner, checkout, head, outcomes);
  return losses;
}

/** With the stamp that each has now. */
function changedFiles(
  owner: Session,
  id: string,
  checkout: string,
  hasGitMoved: boolean,
  { paths }: Occasion,
): Map<KeptFile, string> {
  const wanted = paths && new Set(checkout === owner.place.checkout ? paths : []);
  const files = [...keptWorkOf(owner.project, owner.worker.author).read().files.values()].filter(
    ({ checkoutId, path }) => checkoutId === id && (wanted?.has(path.normalize()) ?? true),
  );
  const asksStash = hasGitMoved && files.some(({ stash }) => stash);
  const stashes = new Set(asksStash ? listStashes(owner.place.root).map((stash) => stash.id) : []);
  const stamped = files.map((file) => [file, stampOf(statOf(join(checkout, file.path)))] as const);
  return new Map(
    stamped.filter(([{ stash, stamp }, now]) =>
      stash ? hasGitMoved && !stashes.has(stash) : hasGitMoved || now !== stamp,
    ),
  );
}

function outcomesOf(
  owner: Session,
  files: readonly KeptFile[],
  checkout: string,
  place: Place | undefined,
  occasion: Occasion,
): Outcome[] {
  const { project, worker } = owner;
  const { doing, isOwnerBusy } = occasion;
  const runs = allRuns(project);
  const causes = new Map(files.map((file) => [file, causeOf(owner, checkout, file, runs, doing)]));
  const isBySibling = (file: KeptFile): boolean => (causes.get(file)?.author ?? worker.author) !== worker.author;
  // A sibling's step waits for git only over what that sibling has done.
  const due =
    isOwnerBusy && doing ? files.filter((file) => causes.get(file)?.author === doing.actor.worker.author) : files;
  if (due.length === 0) return [];
  const wasHit = (file: KeptFile): boolean => (causes.get(file)?.effect ?? "commit") !== "commit";
  return [...fatesOf(keptWorkOf(project, worker.author), due, project.place, place, wasHit)]
    .map(([file, fate]): Outcome => ({ ...fate, file, cause: causes.get(file) }))
    .filter(({ kind, file }) => !isOwnerBusy || kind === "uncommitted" || isBySibling(file));
}

/** What a tool such as `make` or `npm` wrote, another run of one may remove. That is no loss, unless real work went too. */
function withoutByProducts(lost: readonly Outcome[], { doing, isOwnerBusy }: Occasion): readonly Outcome[] {
  const isByProduct = ({ file, cause, stash }: Outcome): boolean => file.isByProduct === true && !cause && !stash;
  return !isOwnerBusy && lost.length > 0 && lost.every(isByProduct) && doing?.commands.ranTool() ? [] : lost;
}

/** A container may have a worktree that this process cannot see. Git then still lists it, and its parent folder is missing too. */
function isOutOfReach({ worker }: Session, checkout: string): boolean {
  return (
    worker.gitFolder !== undefined &&
    worker.checkout === checkout &&
    !statOf(dirname(checkout)) &&
    !!statOf(worker.gitFolder)
  );
}

/** A subagent's `author` starts with its parent's, which answers for it. */
function answersFor(author: string, owner: string): boolean {
  return owner === author || owner.startsWith(`${author}-`);
}
