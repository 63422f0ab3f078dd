import { redact } from "../../format/secrets.ts";
import { keepBranchLog } from "../../git/branch-logs.ts";
import { branchOf, commitOf, hasHead, headStamp } from "../../git/head.ts";
import { postNote } from "../../sessions/inbox.ts";
import { perWorker, plainState } from "../../sessions/journal.ts";
import type { Session } from "../../sessions/session.ts";
import { placeOf } from "../../sessions/siblings.ts";
import type { Place } from "../../store/place.ts";
import { sideSession, WorkRecords } from "../compare/work-records.ts";
import { switchWords } from "./wording.ts";

interface Seen {
  readonly checkout: string;
  readonly branch: string | null;
  readonly stamp: string;
  readonly joinedAt: number;
  /** The commit at which the session found this branch. */
  readonly arrival: string | null;
}

const BRANCH = perWorker(plainState<{ seen?: Seen }>("branch", {}));

const SWITCHES =
  /\b(?:git|gh|gt|jj)\b[^\n;&|]{0,200}?\s(?:checkout|switch|co|sw|rebase|bisect|create|branch\s+-[mM])\b/;

/** The checked-out branch as it may be stored and shown. */
function branchName(place: Pick<Place, "git">): string | null {
  const branch = branchOf(place);
  return branch && redact(branch).text;
}

export function arrivalOf(session: Session): string | undefined {
  return session.journal(BRANCH).read().seen?.arrival ?? undefined;
}

/** Leaves a record of where the session works, by which its work is known when it has ended. */
export function noteWork({ project, place: here, worker }: Session): void {
  // A command may be run under the session's name in another checkout, whose branch is not the session's.
  const place = here.checkout === worker.checkout ? here : placeOf(project, worker);
  // A worktree that was removed has no branch to tell of.
  if (!place.git || !hasHead(place.git)) return;
  const where = { checkoutId: worker.checkoutId, branch: branchOf(place), head: commitOf(place) };
  project.state(WorkRecords).note({ session: sideSession(worker), ...where });
}

/** Notes the branch, and tells the session if it has changed other than by one of its own `commands`. */
export function noteBranch(session: Session, commands: readonly string[] = []): void {
  const { place, worker } = session;
  const journal = session.journal(BRANCH);
  const { checkout, git } = place;
  if (!git || checkout !== worker.checkout) return;
  const stamp = headStamp(git);
  const { joinedAt } = worker;
  const last = journal.read().seen;
  const before = last?.joinedAt === joinedAt && last.checkout === checkout ? last : undefined;
  // A worktree that was removed has no HEAD at all.
  if (before?.stamp === stamp || stamp === "") return;
  const branch = branchName(place);
  if (before && before.branch !== branch && !commands.some((line) => SWITCHES.test(line))) {
    postNote(session, { key: `branch ${stamp}`, ...switchWords(before.branch, branch) });
  }
  if (branch) keepBranchLog(place, branch);
  const arrival = before?.branch === branch ? before.arrival : commitOf(place);
  journal.add({ seen: { checkout, branch, stamp, joinedAt, arrival } });
}
