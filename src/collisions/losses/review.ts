import { dirname, join } from "node:path";
import { checkoutAt } from "../../git/checkout-id.ts";
import { commitOf } from "../../git/head.ts";
import { locate } from "../../git/locate.ts";
import { listStashes } from "../../git/stashes.ts";
import type { Session } from "../../sessions/session.ts";
import { stampOf, statOf } from "../../store/files.ts";
import type { Place } from "../../store/place.ts";
import { allRuns } from "../guard/runs.ts";
import { type Cause, editorOf, runAgainst, type StepCommands } from "./causes.ts";
import { fatesOf } from "./fates.ts";
import { copyFiles, gitStampOf } from "./keep.ts";
import { byCause, followEdits, lossOf, type Outcome, tellCommitted, tellLoss } from "./outcomes.ts";
import { type KeptFile, type KeptLoss, keptWorkOf, keyOf } from "./store.ts";

export interface Occasion {
  /** Whose step this is: the owner's or a sibling's. Without one, nobody's commands explain anything. */
  readonly actor?: Session;
  readonly commands?: StepCommands;
  /** Files that the owner's own edit tools have just written. */
  readonly edited?: readonly string[];
  /** Leaves alone what no known command explains. The owner may have done it, in a step that has not ended yet. */
  readonly isKnownOnly?: boolean;
}

/**
 * Finds out what has become of the kept files that changed, keeps what was lost, and tells the owner. Costs a `stat` for
 * each file when nothing has changed. Returns the new losses.
 */
export function reviewWork(owner: Session, occasion: Occasion = {}): KeptLoss[] {
  const store = keptWorkOf(owner.project, owner.worker.author);
  const all = [...store.read().files.values()];
  if (all.length === 0) return [];
  const gitStamp = gitStampOf(owner.place);
  const hasGitMoved = gitStamp !== store.read().gitStamp;
  const hasStashed = hasGitMoved && all.some(({ stash }) => stash);
  const stashes = new Set(hasStashed ? listStashes(owner.place.root).map(({ id }) => id) : []);
  const losses = [...new Set(all.map(({ checkoutId }) => checkoutId))].flatMap((id) => {
    const checkout = checkoutAt(owner.place, id);
    // A container may have a worktree that this process cannot see.
    if (!checkout && occasion.actor !== owner && isOutOfReach(owner, id)) return [];
    const isDue = ({ stash, path, stamp, checkoutId }: KeptFile): boolean => {
      if (checkoutId !== id) return false;
      if (stash) return hasGitMoved && !stashes.has(stash);
      if (checkout === owner.place.checkout && occasion.edited?.includes(path)) return false;
      return hasGitMoved || !checkout || stampOf(statOf(join(checkout, path))) !== stamp;
    };
    const due = all.filter(isDue);
    return due.length > 0 ? reviewFiles(owner, checkout ?? id, due, occasion) : [];
  });
  if (hasGitMoved && !occasion.isKnownOnly) store.change({ gitStamp }, store.version);
  return losses;
}

function isOutOfReach({ worker }: Session, id: string): boolean {
  return (
    worker.checkoutId === id &&
    worker.gitFolder !== undefined &&
    statOf(worker.gitFolder) !== undefined &&
    !statOf(dirname(id))
  );
}

function reviewFiles(owner: Session, checkout: string, due: readonly KeptFile[], occasion: Occasion): KeptLoss[] {
  const { project, worker } = owner;
  const store = keptWorkOf(project, worker.author);
  const { version } = store;
  const place = statOf(join(checkout, ".git")) ? locate(checkout) : undefined;
  if (place && hasAutostash(place)) return [];
  const runs = allRuns(project);
  const causes = new Map(
    due.map((file) => [file, runAgainst(runs, worker.author, file) ?? causeOf(owner, checkout, file, occasion)]),
  );
  const wasHit = (file: KeptFile): boolean => /^(?:discard|stash)$/.test(causes.get(file)?.effect ?? "");
  const outcomes = [...fatesOf(store, due, project.place, place, wasHit)]
    .map(([file, fate]): Outcome => ({ ...fate, file, cause: causes.get(file) }))
    .filter(
      ({ kind, cause }) => !occasion.isKnownOnly || kind === "uncommitted" || (cause && cause.author !== worker.author),
    );
  if (outcomes.length === 0) return [];

  const head = place ? commitOf(place) : null;
  const present = outcomes.filter(({ kind }) => kind === "uncommitted").map(({ file }) => file);
  const isCurrent = (file: KeptFile): boolean =>
    !file.stash && file.head === head && file.stamp === stampOf(statOf(join(checkout, file.path)));
  const renewed = copyFiles(
    store,
    checkout,
    present.filter((file) => !isCurrent(file)).map((file) => ({ ...file, head })),
  );
  const stashed = outcomes.flatMap(({ file, stash }) => (stash ? { ...file, stash: stash.id } : []));
  const byOthers = outcomes.filter(({ cause }) => !cause || !answersFor(cause.author, worker));
  const groups = byCause(byOthers.filter(({ kind }) => kind === "lost"));
  const losses = groups.map(lossOf);
  const drop = outcomes.filter(({ kind, file }) => kind !== "uncommitted" || file.stash).map(({ file }) => keyOf(file));
  if (!store.change({ drop, keep: [...renewed, ...stashed], losses }, version)) return [];

  for (const [index, loss] of losses.entries()) tellLoss(owner, loss, groups[index] as [Outcome], !place);
  tellCommitted(owner, byOthers);
  followEdits(owner, checkout, head, outcomes);
  return losses;
}

function causeOf(owner: Session, checkout: string, file: KeptFile, { actor, commands }: Occasion): Cause | undefined {
  if (file.stash) return undefined;
  const isActors = commands?.names(checkout, file.path) || (actor === owner && commands?.mayHaveWritten(file.path));
  if (!actor || !isActors) return editorOf(owner, checkout, file);
  return { author: actor.worker.author, name: actor.worker.name, label: null };
}

/** A subagent's `author` starts with its parent's, which answers for it. */
function answersFor(author: string, worker: { readonly author: string }): boolean {
  return worker.author === author || worker.author.startsWith(`${author}-`);
}

/** A rebase or merge that has put the changes aside brings them back when it ends. */
function hasAutostash({ git }: Place): boolean {
  const files = ["rebase-merge/autostash", "rebase-apply/autostash", "MERGE_AUTOSTASH"];
  return git !== undefined && files.some((name) => statOf(join(git.folder, name)));
}
