import { LIMITS, shorten } from "../../format/limits.ts";
import { checkoutOf, commitsMade, isOnMainLine } from "../../git/commits-made.ts";
import { branchOf } from "../../git/head.ts";
import { workingFiles } from "../../git/working-files.ts";
import { activityOf } from "../../sessions/activity.ts";
import { postNote } from "../../sessions/inbox.ts";
import { rosterOf } from "../../sessions/roster.ts";
import type { Session } from "../../sessions/session.ts";
import { sessionOf } from "../../sessions/siblings.ts";
import { tryOrLog } from "../../store/error-log.ts";
import { statOf } from "../../store/files.ts";
import { writeMessage } from "../../store/messages.ts";
import type { Project } from "../../store/project.ts";
import { pathList } from "../../text/lists.ts";
import { hasNoHooks, sharesOf } from "../guard/owners.ts";
import { liveClaims } from "./current.ts";
import { covers } from "./patterns.ts";
import type { Claim } from "./records.ts";
import { landedText } from "./wording.ts";

/**
 * The claims in force, after ending those whose work has landed. Only claims that pass `isWanted` are looked into, since
 * that starts git. Another machine ends its own.
 */
export function claimsAfterLandings(project: Project, isWanted: (claim: Claim) => boolean = () => true): Claim[] {
  const all = liveClaims(project);
  const own = all.filter((claim) => project.place.git && claim.record.meta.machine === undefined && isWanted(claim));
  const ended = [...new Set(own.map(({ record }) => record))].filter((record) =>
    tryOrLog(project.place, "end a claim whose work has landed", () =>
      endIfLanded(
        project,
        all.filter((claim) => claim.record === record),
      ),
    ),
  );
  return ended.length > 0 ? liveClaims(project) : all;
}

/** The paths of one claim are one piece of work, and end together. */
function endIfLanded(project: Project, claims: readonly Claim[]): boolean {
  const [{ record, name }] = claims as [Claim];
  const member = rosterOf(project)
    .live()
    .find(({ author }) => author === record.meta.by);
  const holder = member && sessionOf(project, member);
  if (!hasLanded(project, holder, claims)) return false;
  const paths = claims.map(({ pattern }) => pattern);
  const message = shorten(`Released, since the work has landed: ${pathList(paths)}`, LIMITS.message);
  writeMessage(project, holder?.author ?? { name, place: project.place }, message, { kind: "release", paths });
  if (holder) postNote(holder, { key: `claim landed ${record.id}`, advice: landedText(paths) });
  return true;
}

/** The holder has committed there since it claimed, the main line has the latest such commit, and nothing more is under way. */
function hasLanded(project: Project, holder: Session | undefined, claims: readonly Claim[]): boolean {
  const { root } = project.place;
  const [{ record }] = claims as [Claim];
  const claimedOn = typeof record.meta.branch === "string" ? record.meta.branch : null;
  const found = holder ? holder.place.checkout : claimedOn && checkoutOf(root, claimedOn);
  const checkout = found && statOf(found) ? found : undefined;
  if (!checkout && !claimedOn) return false;

  const isClaimed = (path: string): boolean => claims.some(({ pattern }) => covers(pattern, path));
  const live = rosterOf(project).live();
  const isShared = live.some((other) => other.checkout === checkout && other.author !== record.meta.by);
  // A sibling's commit in the same checkout is not the holder's work.
  const edits = holder && isShared && !hasNoHooks(holder.profile) ? activityOf(holder).edits : undefined;
  const ref = holder && checkout ? "HEAD" : `refs/heads/${claimedOn}`;
  const latest = commitsMade(checkout ?? root, ref, Date.parse(record.at ?? ""), record.meta.commit)
    .map((commit) => ({
      ...commit,
      paths: commit.paths.filter((path) => isClaimed(path) && (edits?.has(path) ?? true)),
    }))
    .find(({ paths }) => paths.length > 0);
  const branch = holder && checkout ? branchOf(holder.place) : claimedOn;
  if (!latest || !isOnMainLine(root, checkout ?? "", branch, latest)) return false;
  if (!checkout) return true;

  const paths = workingFiles(checkout)
    .map(({ path }) => path)
    .filter(isClaimed);
  if (!edits) return paths.length === 0;
  return !sharesOf(project, live, { checkout, paths }).some(({ owner }) => owner.author === record.meta.by);
}
