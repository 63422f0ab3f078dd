import { resolve } from "node:path";
import { KhalaError } from "../../errors.ts";
import { foldLines } from "../../format/harmless.ts";
import { LIMITS, lengthOf, shorten } from "../../format/limits.ts";
import { redact } from "../../format/secrets.ts";
import { checkedOut } from "../../git/head.ts";
import { rosterOf } from "../../sessions/roster.ts";
import { sessionOf } from "../../sessions/siblings.ts";
import { tryOrLog } from "../../store/error-log.ts";
import type { Author } from "../../store/messages.ts";
import { writeMessage } from "../../store/messages.ts";
import { givenPath, pathBelow } from "../../store/paths.ts";
import type { Place } from "../../store/place.ts";
import type { Project } from "../../store/project.ts";
import { pathList } from "../../text/lists.ts";
import { quoted } from "../../text/quote.ts";
import { type ClaimView, claimView, isHeldBy, lifeOf, liveClaims } from "./current.ts";
import { noteHolding } from "./edits.ts";
import { claimsAfterLandings } from "./landing.ts";
import { countWildcards, covers, MAX_WILDCARDS } from "./patterns.ts";
import { type Claim, claimOn, DEFAULT_MINUTES, MOST_MINUTES } from "./records.ts";
import { claimText } from "./wording.ts";

export interface ClaimOptions {
  readonly reason?: string | undefined;
  /** An hour unless given, and at most a day. */
  readonly minutes?: number | undefined;
}

export interface Granted {
  readonly claims: ClaimView[];
  /** Earlier claims of others within these paths. Their holders keep them. */
  readonly except: ClaimView[];
  /** The kinds of secret that were taken out of the reason. */
  readonly redacted: readonly string[];
}

const MOST_PATHS = 100;
const REASON_LENGTH = 150;

/** Claims all of the paths or none. Claiming one again renews it. */
export function claim(
  project: Project,
  author: Author,
  cwd: string,
  paths: readonly string[],
  options: ClaimOptions,
): Granted {
  const patterns = patternsOf(author.place, cwd, paths);
  if (patterns.length === 0)
    throw new KhalaError("bad-input", "There is nothing to claim. Give a file, folder or glob.");
  const member = rosterOf(project)
    .live()
    .find((each) => each.author === author.by);
  const { text, found } = redact(options.reason ?? "");
  const reason = foldLines(text).trim();
  const why = checkReason(reason) || shorten(member?.task ?? "", REASON_LENGTH);
  const until = new Date(Date.now() + checkMinutes(options.minutes) * 60_000).toISOString();
  const rivalIn = (claims: Claim[]): Claim | undefined =>
    patterns.map((pattern) => claimOn(claims, pattern)).find((first) => first && !isHeldBy(first, author));

  const before = claimsAfterLandings(project, (other) =>
    patterns.some((own) => covers(own, other.pattern) || covers(other.pattern, own)),
  );
  refuseFor(rivalIn(before));
  const ending = why && `: ${why}`;
  const message = shorten(`Claimed ${pathList(patterns)}`, LIMITS.message - lengthOf(ending)) + ending;
  const { branch, commit } = checkedOut(author.place);
  const start = { branch: branch ?? undefined, commit: commit ?? undefined };
  const meta = { kind: "claim", paths: patterns, reason: why, until, run: member && lifeOf(member), ...start };
  const { entry, redacted } = writeMessage(project, author, message, meta);
  if (member) tryOrLog(project.place, "record a claim", () => noteHolding(sessionOf(project, member), until));

  // Two writers may both have found the paths free. The order of their records decides.
  const after = liveClaims(project);
  const rival = rivalIn(after);
  const added = patterns.filter((path) => !before.some((old) => old.pattern === path && isHeldBy(old, author)));
  if (rival && added.length > 0) writeRelease(project, author, added);
  refuseFor(rival);
  const claims = after.filter(({ record }) => record.id === entry.id).map(claimView);
  const within = (other: Claim): boolean =>
    !isHeldBy(other, author) && patterns.some((own) => covers(own, other.pattern));
  const secrets = new Set([...found, ...redacted]);
  return { claims, except: before.filter(within).map(claimView), redacted: [...secrets] };
}

/** Ends the writer's claims within these paths, or all of them if none is given. Returns those ended. */
export function release(project: Project, author: Author, cwd: string, paths: readonly string[]): ClaimView[] {
  const patterns = patternsOf(author.place, cwd, paths);
  const held = liveClaims(project).filter((each) => isHeldBy(each, author));
  const ended = held.filter(({ pattern }) => patterns.length === 0 || patterns.some((path) => covers(path, pattern)));
  const patternsIn = (claims: Claim[]): string[] => claims.map(({ pattern }) => pattern);
  if (ended.length > 0) writeRelease(project, author, patternsIn(ended));
  else if (patterns.length > 0 && held.length > 0) {
    const cause = `${author.name} has no claim within ${pathList(patterns)}`;
    throw new KhalaError("not-found", `${cause}. Release one of these whole: ${pathList(patternsIn(held))}.`);
  }
  return ended.map(claimView);
}

function writeRelease(project: Project, author: Author, paths: string[]): void {
  writeMessage(project, author, shorten(`Released ${pathList(paths)}`, LIMITS.message), { kind: "release", paths });
}

function refuseFor(rival: Claim | undefined): void {
  if (!rival) return;
  throw new KhalaError("unavailable", `${claimText(claimView(rival))} Claim other paths, or wait for its release.`);
}

function patternsOf(place: Place, cwd: string, paths: readonly string[]): string[] {
  if (paths.length > MOST_PATHS) {
    const cause = `${paths.length} paths were given and the limit is ${MOST_PATHS}.`;
    throw new KhalaError("too-large", `${cause} Give their folder, or a glob in quotes.`);
  }
  const patterns = paths.map((given) => {
    if (given !== "" && [place.checkout, place.root].includes(resolve(cwd, given))) return ".";
    const pattern = pathBelow(place.checkout, resolve(place.checkout, givenPath(place, cwd, given)));
    if (!pattern)
      throw new KhalaError("bad-input", `${quoted(given)} is not a path in ${place.checkout}. Give one that is.`);
    if (countWildcards(pattern) <= MAX_WILDCARDS) return pattern;
    throw new KhalaError(
      "bad-input",
      `${quoted(given)} has over ${MAX_WILDCARDS} wildcards. Give several simpler globs.`,
    );
  });
  return [...new Set(patterns)];
}

function checkReason(reason: string): string {
  if (lengthOf(reason) <= REASON_LENGTH) return reason;
  const cause = `The reason is ${lengthOf(reason)} characters long and the limit is ${REASON_LENGTH}.`;
  throw new KhalaError("too-long", `${cause} Shorten it.`);
}

function checkMinutes(minutes = DEFAULT_MINUTES): number {
  if (minutes > 0 && minutes <= MOST_MINUTES) return minutes;
  throw new KhalaError(
    "bad-input",
    `A claim cannot last ${minutes} minutes. Give more than 0 and at most ${MOST_MINUTES}.`,
  );
}
