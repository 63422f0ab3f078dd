import { knownOverlaps, type Overlap, type OverlapReport } from "../../collisions/find-overlaps.ts";
import { openLosses } from "../../collisions/losses/recover.ts";
import { counted } from "../../format/words.ts";
import type { Project } from "../../store/project.ts";
import { ago } from "../../text/age.ts";
import { shortList } from "../../text/lists.ts";
import { conflictsByFile } from "../overview.ts";
import { type SessionDigest, sessionDigests } from "./sessions.ts";

/** Something that will not go on without the person. */
export interface Need {
  /** `unchecked`: some work could not be compared, so there may be conflicts that are not listed. */
  readonly kind: "loss" | "conflict" | "uncommitted" | "ready" | "waiting" | "unchecked";
  readonly sessions: readonly string[];
  readonly paths: readonly string[];
  /** One line, which holds sessions' words as they are. */
  readonly text: string;
  /** The command that deals with it or shows more. */
  readonly command: string | null;
}

export interface NeedSources {
  /** By default the live ones and those that may have left work behind, for which git is asked for up to a second. */
  readonly sessions?: readonly SessionDigest[];
  /** A check of all work. By default the latest check's, which covers only what live sessions change. */
  readonly report?: OverlapReport | undefined;
}

const GIT_MS = 1000;

/** What needs the person now, the most urgent first. */
export function currentNeeds(project: Project, sources: NeedSources = {}): Need[] {
  const { sessions = sessionDigests(project, { since: Infinity, gitMs: GIT_MS }), report = knownOverlaps(project) } =
    sources;
  const conflicts = report.overlaps.filter(({ conflict }) => conflict);
  const unchecked = report.skipped.map(({ checkout, reason }) =>
    need("unchecked", `Not compared, since ${reason}: ${checkout}`, { command: "khala overlaps" }),
  );
  const late = sessions.flatMap(({ name, state }) => (state === "unchecked" ? name : []));
  if (late.length > 0) {
    const text = `Git had no time for the work of ${shortList(late, 3)}`;
    unchecked.push(need("unchecked", text, { sessions: late, command: "khala digest" }));
  }
  const isCompared = (session: SessionDigest): boolean => sources.report !== undefined || covers(report, session);
  const ofSessions = sessions.flatMap((session) => needOf(session, sessions, conflicts, isCompared(session)) ?? []);
  const byKind = (...kinds: Need["kind"][]): Need[] =>
    kinds.flatMap((kind) => ofSessions.filter((each) => each.kind === kind));
  return [
    ...lossNeeds(project),
    ...conflictNeeds(conflicts),
    ...byKind("uncommitted", "ready", "waiting", "unchecked"),
    ...unchecked,
  ];
}

function covers({ changes }: OverlapReport, { name, files }: SessionDigest): boolean {
  const compared = new Set(changes.find(({ session }) => session === name)?.paths);
  return files.every((path) => compared.has(path));
}

function lossNeeds(project: Project): Need[] {
  return openLosses(project).map(({ id, sessions, at, by, paths }) => {
    const text = `${sessions.join(" or ")} lost uncommitted work${by ? ` to ${by}` : ""} ${ago(Date.parse(at))}: ${shortList(paths, 2)}`;
    return need("loss", text, { sessions: [...sessions], paths, command: `khala recover ${id}` });
  });
}

function conflictNeeds(conflicts: readonly Overlap[]): Need[] {
  const open = conflicts.filter(({ resolved }) => !resolved);
  return conflictsByFile(open).map(({ path, text }) => {
    const sessions = [...new Set(open.flatMap((each) => (each.path === path ? each.sessions : [])))];
    return need("conflict", `Conflict in ${path}: ${text}`, { sessions, paths: [path], command: "khala overlaps" });
  });
}

function needOf(
  session: SessionDigest,
  all: readonly SessionDigest[],
  conflicts: readonly Overlap[],
  isCompared: boolean,
): Need | undefined {
  const { name, branch, files: paths, state, presence, isWaiting, lastSeen } = session;
  const about = { sessions: [name], paths };
  const own = conflicts.filter(({ sessions }) => sessions.includes(name) || sessions.includes(`[${branch}]`));
  const isCarriedOn = all.some((other) => other !== session && carriesOn(other, session));
  const isOver = (presence === "gone" || isWaiting) && !isCarriedOn;
  if (isOver && state === "committed" && own.every(({ resolved }) => resolved)) {
    const [work, where] = [`${name} has ${counted(paths.length, "file")}`, branch ? ` on branch ${branch}` : ""];
    if (!isCompared) {
      return need("unchecked", `${work}${where}, not checked for conflicts`, { ...about, command: "khala digest" });
    }
    // A branch's name may hold what a shell would act on.
    return need("ready", `${work} ready to land${where}`, {
      ...about,
      command: branch && /^[\w./-]+$/.test(branch) ? `khala merge ${branch}` : null,
    });
  }
  if (isWaiting) return need("waiting", `${name} waits for you: its turn ended ${ago(Date.parse(lastSeen))}`, about);
  if (!isOver || state !== "uncommitted") return undefined;
  return need("uncommitted", `${name} ended with uncommitted work: ${shortList(paths, 2)}`, {
    ...about,
    command: `khala changes ${name}`,
  });
}

/** Whether `other` has the session's work in hand: it was on the branch later, or is still at work on the same files. */
function carriesOn(other: SessionDigest, { branch, lastSeen, files }: SessionDigest): boolean {
  if (other.branch !== branch || other.files.length === 0) return false;
  if (other.lastSeen > lastSeen) return true;
  const theirs = new Set(other.files);
  return other.presence === "active" && files.every((path) => theirs.has(path));
}

function need(kind: Need["kind"], text: string, rest: Partial<Need>): Need {
  return { kind, sessions: [], paths: [], text, command: null, ...rest };
}
