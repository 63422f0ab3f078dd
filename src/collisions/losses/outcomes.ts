import { hash } from "../../format/hash.ts";
import { openEdit, recordEdits, updateEdits } from "../../sessions/activity.ts";
import { postNote } from "../../sessions/inbox.ts";
import type { Session } from "../../sessions/session.ts";
import { randomToken } from "../../store/files.ts";
import type { Cause } from "./causes.ts";
import type { KeptFate } from "./elsewhere.ts";
import { otherOwners } from "./shared.ts";
import { type KeptFile, type KeptLoss, keptWorkOf, keyOf } from "./store.ts";
import { committedWords, lossWords, returnedWords } from "./wording.ts";

/** What became of one kept file, and through whom. */
export interface Outcome extends KeptFate {
  readonly file: KeptFile;
  readonly cause: Cause | undefined;
}

export function tellLoss(
  owner: Session,
  loss: KeptLoss,
  [{ stash, cause, file }]: [Outcome],
  isCheckoutGone: boolean,
): void {
  const facts = { stash: stash?.name, effect: cause?.effect, wasStashed: file.stash !== undefined, isCheckoutGone };
  postNote(owner, {
    key: `loss ${loss.id}`,
    ...lossWords(owner.worker, loss, { ...facts, others: otherOwners(owner, loss) }),
  });
}

/** Only for a sibling's commit. A person who commits a session's work does so on purpose. */
export function tellCommitted(owner: Session, outcomes: readonly Outcome[]): void {
  for (const group of byCause(
    outcomes.filter(({ kind, cause }) => kind === "committed" && cause?.effect === "commit"),
  )) {
    postNote(owner, {
      key: keyFor("committed", group),
      ...committedWords(group[0]?.cause?.name ?? "", pathsOf(group)),
    });
  }
}

/** The guard goes by the owner's open edits, so they must end with a loss and come back with a stash. */
export function followEdits(owner: Session, checkout: string, head: string | null, outcomes: readonly Outcome[]): void {
  const gone = outcomes.filter(({ kind, file }) => kind === "lost" && !file.stash);
  updateEdits(
    owner,
    pathsOf(gone).flatMap((path) => {
      const edit = openEdit(owner, path);
      return edit?.checkout === checkout ? [[path, edit.number, { isOpen: false }]] : [];
    }),
  );
  const back = outcomes.filter(
    ({ kind, file }) => kind === "uncommitted" && (file.stash || !openEdit(owner, file.path.normalize())),
  );
  const origin = { at: Date.now(), checkout, head, byCommand: true };
  if (checkout === owner.place.checkout) recordEdits(owner, pathsOf(back), origin);
  const told = new Set(
    keptWorkOf(owner.project, owner.worker.author).losses.flatMap(({ files }) => files.map(({ copy }) => copy)),
  );
  const returned = back.filter(
    ({ file, cause }) => file.stash && told.has(file.copy) && cause?.author !== owner.worker.author,
  );
  if (returned.length > 0) postNote(owner, { key: keyFor("returned", returned), ...returnedWords(pathsOf(returned)) });
}

export function byCause(outcomes: readonly Outcome[]): Outcome[][] {
  const causeOf = ({ cause, stash, file }: Outcome): string => `${cause?.author} ${stash?.id} ${file.stash}`;
  return [...new Set(outcomes.map(causeOf))].map((key) => outcomes.filter((outcome) => causeOf(outcome) === key));
}

export function lossOf(group: readonly Outcome[]): KeptLoss {
  // A commit loses nothing, so something after it did.
  const labels = new Set(group.flatMap(({ cause }) => (cause?.label && cause.effect !== "commit" ? cause.label : [])));
  return {
    id: randomToken(),
    at: Date.now(),
    by: group[0]?.cause?.name ?? null,
    command: [...labels].sort().reverse().join(" and ") || null,
    files: group.map(({ file }) => file),
  };
}

function keyFor(topic: string, outcomes: readonly Outcome[]): string {
  return `${topic} ${hash(outcomes.map(({ file }) => `${keyOf(file)} ${file.keptAt}`).join())}`;
}

function pathsOf(outcomes: readonly Outcome[]): string[] {
  return outcomes.map(({ file }) => file.path.normalize());
}
