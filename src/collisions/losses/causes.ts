import { join } from "node:path";
import type { Session } from "../../sessions/session.ts";
import { workers } from "../../sessions/workers.ts";
import { stampOf, statOf } from "../../store/files.ts";
import { changeTime } from "../guard/owners.ts";
import type { Run } from "../guard/runs.ts";
import type { StepCommands } from "./step-commands.ts";
import { type KeptFile, keptWorkOf, keyOf } from "./store.ts";

/** Who changed a file, and by what kind of command. */
export interface Cause {
  readonly author: string;
  readonly name: string;
  readonly label: string | null;
  /** Set if the guard saw the command coming. */
  readonly effect?: Run["effect"];
}

/** A step that has just ended: the owner's own, or a sibling's. */
export interface Doing {
  readonly actor: Session;
  readonly commands: StepCommands;
}

/** A host that runs calls side by side may report the end of another one first. */
const LATE_MS = 10_000;

/** `runs` are newest first. */
export function causeOf(
  owner: Session,
  checkout: string,
  file: KeptFile,
  runs: readonly Run[],
  doing?: Doing,
): Cause | undefined {
  const run = runs.find((each) => isAgainst(each, owner.worker.author, checkout, file));
  if (run || !doing) return run ?? editorOf(owner, checkout, file);
  const { actor, commands } = doing;
  const isOwn = actor.worker.author === owner.worker.author;
  const label = file.stash && !isOwn ? undefined : commands.gitCommandOn(checkout, file);
  const isNamed =
    !file.stash && (commands.names(join(checkout, file.path)) || (isOwn && commands.mayHaveWritten(file.path)));
  if (!label && !isNamed) return editorOf(owner, checkout, file);
  return { author: actor.worker.author, name: actor.worker.name, label: label ?? null };
}

/** A command that was let through may never have run, so it explains nothing that happened after its step. */
function isAgainst(run: Run, author: string, checkout: string, file: KeptFile): boolean {
  const { stash, checkoutId, taken, endedAt = Infinity } = run;
  if (file.stash || stash) return stash === file.stash;
  if (checkoutId !== file.checkoutId || !taken[author]?.includes(file.path.normalize())) return false;
  return endedAt > file.keptAt && changeTime(join(checkout, file.path)) <= endedAt + LATE_MS;
}

/** The sibling whose edit tool left the file as it is now. */
function editorOf({ project, worker }: Session, checkout: string, file: KeptFile): Cause | undefined {
  const stamp = stampOf(statOf(join(checkout, file.path)));
  if (file.stash || stamp === "" || stamp === file.stamp) return undefined;
  const editor = workers(project).find(({ author }) => {
    const theirs = author === worker.author ? undefined : keptWorkOf(project, author).read().files.get(keyOf(file));
    return theirs?.stamp === stamp && theirs.isEdited;
  });
  return editor && { author: editor.author, name: editor.name, label: null };
}
