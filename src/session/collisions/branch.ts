import { join } from "node:path";
import { switchWords } from "../../briefing/collisions.ts";
import { stampOf, statOf } from "../../store/files.ts";
import { branchOf } from "../../store/head.ts";
import type { Session } from "../session.ts";
import { warn } from "./peers.ts";

interface Seen {
  readonly checkout: string;
  readonly branch: string | null;
  readonly stamp: string;
}

const SWITCHES =
  /\b(?:git|gh|gt|jj)\b[^\n;&|]{0,200}?\s(?:checkout|switch|co|sw|rebase|bisect|create|branch\s+-[mM])\b/;

/** Notes the branch, and tells the session if it has changed other than by one of its own `commands`. */
export function noteBranch(session: Session, commands: readonly string[] = []): void {
  const { journal, place, profile } = session;
  const { checkout, git } = place;
  if (!git || checkout !== profile.checkout) return;
  const stamp = ["HEAD", "reftable/tables.list"].map((file) => stampOf(statOf(join(git.folder, file)))).join();
  const before = journal.memo.branch as Seen | undefined;
  // A worktree that was removed has no HEAD at all.
  if (before?.stamp === stamp || !statOf(join(git.folder, "HEAD"))) return;
  const branch = branchOf(place);
  if (before?.checkout === checkout && before.branch !== branch && !commands.some((line) => SWITCHES.test(line))) {
    warn(session, { key: `branch ${stamp}`, ...switchWords(before.branch, branch) });
  }
  journal.add({ memo: { branch: { checkout, branch, stamp } satisfies Seen } });
}
