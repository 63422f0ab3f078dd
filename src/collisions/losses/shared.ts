import type { Profile } from "../../sessions/roster.ts";
import type { Session } from "../../sessions/session.ts";
import { hasNoHooks } from "../guard/owners.ts";
import { type KeptLoss, keptAuthors, keptWorkOf, keyOf } from "./store.ts";

// Nothing tells which of several sessions without hooks changed a file in their checkout. Each keeps a copy, and each
// notices when it is lost, but that is one loss.

/** The other sessions whose work the files of this loss may have been. */
export function otherOwners({ project, worker }: Session, loss: KeptLoss): string[] {
  if (!hasNoHooks(worker)) return [];
  const keys = new Set(loss.files.map(keyOf));
  return keptAuthors(project).flatMap((author) => {
    const { owner, files, losses } = keptWorkOf(project, author).read();
    if (!owner || author === worker.author || !hasNoHooks(owner)) return [];
    const theirs = [...files.values(), ...losses.filter((each) => overlap(each, loss)).flatMap((each) => each.files)];
    return theirs.some((file) => keys.has(keyOf(file))) ? owner.name : [];
  });
}

interface Noticed {
  readonly owner: Profile;
  readonly kept: KeptLoss;
}

/** Each loss once, in the same order, with the names of all who noticed it. The record that has most stands for it. */
export function distinctLosses<T extends Noticed>(all: readonly T[]): [loss: T, sessions: string[]][] {
  const ranked = all.toSorted((a, b) => b.kept.files.length - a.kept.files.length || keptAt(b.kept) - keptAt(a.kept));
  const names = new Map<T, string[]>();
  for (const each of ranked) {
    const same = [...names].find(([other, known]) => !known.includes(each.owner.name) && isPartOf(each, other));
    if (same) same[1].push(each.owner.name);
    else names.set(each, [each.owner.name]);
  }
  return all.flatMap((each) => (names.has(each) ? [[each, names.get(each)?.sort() ?? []]] : []));
}

function isPartOf(part: Noticed, whole: Noticed): boolean {
  if (!hasNoHooks(part.owner) || !hasNoHooks(whole.owner) || !overlap(part.kept, whole.kept)) return false;
  const keys = new Set(whole.kept.files.map(keyOf));
  return part.kept.files.every((file) => keys.has(keyOf(file)));
}

/** A loss happened after its files were last copied, and before it was noticed. */
function overlap(a: KeptLoss, b: KeptLoss): boolean {
  return keptAt(a) <= b.at && keptAt(b) <= a.at;
}

function keptAt({ files }: KeptLoss): number {
  return files.reduce((latest, file) => Math.max(latest, file.keptAt), 0);
}
