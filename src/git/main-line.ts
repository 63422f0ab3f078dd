import { join } from "node:path";
import { namesIn, readJson } from "../store/files.ts";
import type { Place } from "../store/place.ts";
import { DAY_MS } from "../text/duration.ts";
import { Answers, stampOfFiles } from "./answers.ts";
import { commitOf } from "./head.ts";
import { askGit, linesOf } from "./run.ts";
import type { Scratch } from "./scratch.ts";

export interface Branch {
  /** Such as `refs/remotes/origin/main`. */
  readonly ref: string;
  /** Such as `origin/main`. */
  readonly name: string;
  readonly commit: string;
  /** Of that commit, in ms. */
  readonly time: number;
}

/** The commits that are no session's own work. */
export interface MainLine {
  readonly tips: readonly string[];
  /** The main checkout's branch, whatever its name. Worktrees are cut from it, yet a session there may work on it. */
  readonly checkedOut: string | undefined;
  /** The branches that work is going to be merged with, local ones first. */
  readonly targets: readonly Branch[];
  /** The local branches that belong to it. */
  readonly names: readonly string[];
}

export interface Refs {
  readonly mainLine: MainLine;
  /** The local ones, by name. */
  readonly branches: ReadonlyMap<string, Branch>;
}

const USUAL_NAMES = ["main", "master", "trunk", "develop"];
/** Beside a usual name, one of these is as often a person's own branch. */
const OTHER_NAMES = ["dev", "development", "default"];
/** Other remotes are mostly other people's forks. */
const USUAL_REMOTES = ["origin", "upstream"];
/** A branch this far behind the others, such as a `master` that was renamed, is no longer merged with. */
const ABANDONED_MS = 90 * DAY_MS;

const behind = new Answers<boolean | null>();

export const MAIN_LINE_REFS = [
  ...USUAL_NAMES.map((name) => `refs/heads/${name}`),
  ...[...USUAL_NAMES, "HEAD"].map((name) => `refs/remotes/*/${name}`),
];

/** With `mayBeOld`, as the last call of any process found them. */
export async function readRefs(scratch: Scratch, mayBeOld = false): Promise<Refs> {
  const fields = ["objectname", "refname", "symref", "committerdate:unix", "upstream:remotename", "HEAD"];
  const format = `--format=${fields.map((field) => `%(${field})`).join("%09")}`;
  const file = join(scratch.dir, "refs.json");
  const known = readJson<{ listing: string }>(file)?.listing;
  const args = ["for-each-ref", format, "refs/heads", ...MAIN_LINE_REFS];
  const listing = mayBeOld && known !== undefined ? known : await scratch.projectGit(args);
  if (listing !== known) scratch.save(file, { listing });
  const refs = linesOf(listing).map((line) => {
    const [commit = "", own = "", target, time, upstream, mark] = line.split("\t");
    const ref = target || own;
    const [, kind, ...name] = ref.split("/");
    const remote = kind === "remotes" ? name[0] : undefined;
    return { ref, name: name.join("/"), commit, time: Number(time) * 1000, remote, upstream, isHead: mark === "*" };
  });
  const [local, remotes] = [refs.filter(({ remote }) => !remote), refs.filter(({ remote }) => remote)];
  const names = [...USUAL_NAMES, ...remotes.map(({ name }) => name.slice(name.indexOf("/") + 1))];
  const usual = local.filter(({ name }) => names.includes(name));
  const isUnnamed = usual.length + remotes.length === 0;
  const own = isUnnamed && local.length > 1 ? await unusualMainLine(scratch, local) : usual;
  const followed = [...USUAL_REMOTES, ...own.map(({ upstream }) => upstream)];
  const ours = remotes.filter(({ remote }) => followed.includes(remote));
  const head = local.find(({ isHead }) => isHead);
  const all = [...own, ...(ours.length > 0 ? ours : remotes)];
  const latest = Math.max(...all.map(({ time }) => time));
  const inUse = all.filter(({ time, isHead }) => isHead || latest - time < ABANDONED_MS);
  const targets = isUnnamed && head ? [...inUse, head] : inUse;
  const mainLine = {
    tips: [...new Set([...own, ...remotes].map(({ commit }) => commit))],
    checkedOut: head?.commit,
    targets: targets.filter(({ commit }, index) => targets.findIndex((each) => each.commit === commit) === index),
    names: [...new Set([...own, ...(isUnnamed && head ? [head] : [])].map(({ name }) => name))],
  };
  return { mainLine, branches: new Map(local.map((branch) => [branch.name, branch])) };
}

/** Where no name or remote tells: the branch that the repository began on, which reflogs know for some months. */
async function unusualMainLine<T extends Branch>(scratch: Scratch, local: readonly T[]): Promise<T[]> {
  const args = ["log", "--walk-reflogs", "--grep-reflog=^commit (initial)", "--format=%gD", "--branches"];
  const logged = await scratch.stored([...args, ...local.map(({ name }) => name)], () => scratch.projectGit(args));
  const first = linesOf(logged).map((entry) => entry.replace(/^refs\/heads\/|@\{\d+\}$/g, ""));
  const name = [...OTHER_NAMES, ...first].find((wanted) => local.some((branch) => branch.name === wanted));
  return local.filter((branch) => branch.name === name);
}

/** The main line as it counts between checkouts. If one is the main checkout, it ends before the `ownCommits` there. */
export function tipsFor({ tips, checkedOut }: MainLine, withMainCheckout: boolean, own: string[] = []): string[] {
  const all = checkedOut && (!withMainCheckout || tips.length === 0) ? [...tips, checkedOut] : tips;
  return [...new Set(all.map((tip) => (withMainCheckout ? beforeOwn(tip, own) : tip)))];
}

export function beforeOwn(tip: string, own: readonly string[]): string {
  return own.includes(tip) ? (own.at(-1) as string) : tip;
}

/** Whether the main line has commits that the checkout lacks. False where git cannot tell, as before the first commit. */
export function isBehindMainLine(place: Place): boolean {
  const { git, checkout } = place;
  const head = commitOf(place);
  if (!git || !head) return false;
  // Git moves a ref by renaming a file, which changes its folder.
  const remotes = namesIn(join(git.common, "refs/remotes")).map((name) => `refs/remotes/${name}`);
  const files = ["refs/heads", ...remotes, "FETCH_HEAD", "packed-refs", "reftable/tables.list"];
  const stamp = head + stampOfFiles(files.map((name) => join(git.common, name)));
  const ask = (): boolean | null => {
    const listed = askGit(checkout, ["for-each-ref", "--count=1", `--no-merged=${head}`, ...MAIN_LINE_REFS]);
    return listed === undefined ? null : listed !== "";
  };
  return behind.get(`behind ${checkout}`, stamp, ask, git.common) ?? false;
}

/** In ms. */
export function commitTime(scratch: Scratch, commit: string): Promise<number> {
  const args = ["log", "-1", "--format=%ct", commit, "--"];
  return scratch.stored(args, async () => Number(await scratch.projectGit(args)) * 1000);
}

/** Whether `other` has `commit` and more. */
export async function isBehind(scratch: Scratch, commit: string, other: string): Promise<boolean> {
  const args = ["rev-list", "-1", commit, `^${other}`, "--"];
  return commit !== other && scratch.stored(args, async () => (await scratch.projectGit(args)) === "");
}
