import { existsSync, rmSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";
import { hash } from "../format/hash.ts";
import { toName } from "../format/session-name.ts";
import { namesIn, readJson, replaceFile, statOf } from "../store/files.ts";
import type { Project } from "../store/project.ts";
import { type Member, type Profile, rosterOf, whereabouts } from "./roster.ts";
import type { Session } from "./session.ts";

// A worker is whoever changes a checkout: a session, or a subagent in a worktree other than its parent's.

/** What is stored of such a subagent. The rest of its profile follows from its parent's. */
type Subagent = Required<Pick<Profile, "subagent">> &
  Pick<Profile, "checkout" | "checkoutId" | "gitFolder" | "joinedAt">;

const IDLE_AFTER_MS = 5 * 60_000;
/** Hosts do not say when a subagent has finished. After this silence, what it left counts as finished work. */
const GONE_AFTER_MS = 60 * 60_000;

/** The live sessions, and then their subagents that have worktrees of their own. */
export function workers(project: Project): Member[] {
  return [...rosterOf(project).live(), ...subagentWorkers(project)];
}

export function subagentWorkers(project: Project): Member[] {
  const roster = rosterOf(project);
  const found = namesIn(folderOf(project)).flatMap((name): Member | [] => {
    const file = join(folderOf(project), name);
    const stored = name.endsWith(".json") ? readJson<Subagent>(file) : undefined;
    const parent = stored && roster.member(stored.subagent.parentKey);
    const lastSeen = statOf(file)?.mtimeMs ?? 0;
    const silence = Date.now() - lastSeen;
    if (!stored || !parent || parent.presence === "gone" || silence > GONE_AFTER_MS) return [];
    const profile = roster.asSeenHere(profileOf(parent, stored));
    // A host removes the worktree of a subagent that changed nothing.
    if (!existsSync(profile.gitFolder ?? profile.checkout)) return [];
    return { ...profile, lastSeen, presence: silence < IDLE_AFTER_MS ? "active" : "idle" };
  });
  return found.sort((a, b) => a.joinedAt - b.joinedAt);
}

/** Makes a subagent a worker of its own if it acts outside its parent's checkout. Call it with each of its events. */
export function followSubagent(session: Session, id: string): void {
  const { project, profile: parent, place } = session;
  const here = whereabouts(place);
  const subagent = { parentKey: parent.key, id };
  const file = join(folderOf(project), `${parent.key}-${hash(id)}.json`);
  let stored = readJson<Subagent>(file);
  if (stored?.checkoutId === here.checkoutId) utimesSync(file, new Date(), new Date());
  else if (here.checkoutId === parent.checkoutId) stored = undefined;
  else {
    stored = { subagent, ...here, joinedAt: Date.now() };
    removeSilent(project);
    replaceFile(file, JSON.stringify(stored));
  }
  session.ownProfile = stored && profileOf(parent, { ...stored, ...here });
}

function profileOf(parent: Profile, stored: Subagent): Profile {
  const suffix = hash(stored.subagent.id);
  return {
    ...parent,
    ...stored,
    key: `${parent.key}-${suffix}`,
    author: `${parent.author}-${suffix}`,
    name: `${parent.name}/${toName(basename(stored.checkout)) ?? suffix}`,
  };
}

function removeSilent(project: Project): void {
  for (const name of namesIn(folderOf(project))) {
    const file = join(folderOf(project), name);
    if (Date.now() - (statOf(file)?.mtimeMs ?? Infinity) > GONE_AFTER_MS) rmSync(file, { force: true });
  }
}

function folderOf({ place }: Project): string {
  return join(place.state, "subagents");
}
