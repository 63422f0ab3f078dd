import { cpSync } from "node:fs";
import { KhalaError, messageOf } from "../errors.ts";
import { foldLines } from "../format/harmless.ts";
import { LIMITS, shorten } from "../format/limits.ts";
import { redact } from "../format/secrets.ts";
import { checkName, toName } from "../format/session-name.ts";
import { NO_TASK, WORKING_ON } from "../format/words.ts";
import { branchOf } from "../git/head.ts";
import { prepareStore } from "../store/append.ts";
import { randomToken, statOf } from "../store/files.ts";
import { writeMessage } from "../store/messages.ts";
import type { Place } from "../store/place.ts";
import type { ProcessMark } from "../store/process.ts";
import type { Project } from "../store/project.ts";
import { postNote } from "./inbox.ts";
import { sessionNames } from "./names.ts";
import type { Profile } from "./roster.ts";
import { rosterOf, whereabouts } from "./roster.ts";
import { deleteSubagentFiles, Session } from "./session.ts";

export interface Newcomer {
  readonly key: string;
  readonly host: string;
  readonly place: Place;
  readonly process?: ProcessMark | undefined;
  readonly client?: ProcessMark | undefined;
}

const MOVE_MS = 60_000;
const JOINED = `Session joined. ${WORKING_ON}`;

/** Joins, or for a session that already has, takes the new name and task. It may get a suffix: see `name`. */
export function join(project: Project, newcomer: Newcomer, wanted: string, givenTask = ""): Session {
  const { key, host, place } = newcomer;
  const checked = checkName(wanted);
  prepareStore(project);
  const before = rosterOf(project).profile(key);
  let session: Session;
  try {
    rosterOf(project).sweep();
    const name = sessionNames(project).take(checked, key);
    const task = shorten(cleanTask(givenTask), LIMITS.message - JOINED.length);
    const { process, client } = (newcomer.process ? newcomer : before) ?? newcomer;
    const firstProcess = before?.state === "left" ? undefined : before?.firstProcess;
    const author = before?.author ?? randomToken();
    const profile = {
      key,
      author,
      name,
      task,
      host,
      ...whereabouts(place),
      process,
      client,
      firstProcess,
      joinedAt: Date.now(),
    };
    session = new Session(project, { ...profile, state: "working" }, place);
    session.update(session.profile);
    if (before && before.name.toLowerCase() !== name.toLowerCase()) sessionNames(project).release(before.name, key);
  } catch (cause) {
    const message = `Could not record the session in ${place.state}: ${messageOf(cause)}. Make that folder writable.`;
    throw new KhalaError("write-failed", message, { cause });
  }
  try {
    writeMessage(project, session.author, JOINED + (session.profile.task || NO_TASK), { kind: "join" });
  } catch (error) {
    depart(session, "left");
    throw error;
  }
  return session;
}

export function leave(session: Session): void {
  depart(session, "left");
  writeMessage(session.project, session.author, "Session left.", { kind: "leave" });
}

/** The host has let go of the session, and may resume it. */
export function end(session: Session): void {
  if (session.profile.state === "ended") return;
  depart(session, "ended");
  if (statOf(session.place.store)) writeMessage(session.project, session.author, "Session ended.", { kind: "leave" });
}

/** Brings a session that was gone back to life. If its name has been taken meanwhile, it gets a suffix. */
export function resume(session: Session, process: ProcessMark | undefined, client?: ProcessMark): void {
  const { name: before, state, task, author } = session.profile;
  // The conversation that took over from this one may be live too, and the two must be told apart.
  const hasTwin = rosterOf(session.project)
    .live()
    .some((member) => member.author === author && member.key !== session.key);
  session.update({
    state: "waiting",
    process,
    client,
    firstProcess: undefined,
    author: hasTwin ? randomToken() : author,
  });
  const name = sessionNames(session.project).take(before, session.key);
  if (name !== before) {
    session.update({ name });
    const words = suffixRemark(before, name);
    postNote(session, { key: randomToken(), context: words, notice: `Khala: ${words}` });
  }
  if (state === "ended" && statOf(session.place.store)) {
    const message = shorten(`Session resumed. ${WORKING_ON}${task || NO_TASK}`, LIMITS.message);
    writeMessage(session.project, session.author, message, { kind: "resume" });
  }
}

/** Carries a session over to the id that its host gave it after clearing the conversation. */
export function succeed(project: Project, old: Profile, { key, place, process, client }: Newcomer): Session {
  const [roster, names] = [rosterOf(project), sessionNames(project)];
  deleteSubagentFiles(project, old.key);
  cpSync(roster.folderOf(old.key), roster.folderOf(key), { recursive: true });
  const session = new Session(project, { ...old, key, process, client, state: "waiting" }, place);
  roster.save(session.profile);
  names.handOver(old.name, old.key, key);
  roster.save({ ...old, state: "ended" });
  roster.unlist(old.key);
  return session;
}

/** The same for a conversation that goes on under a new id, maybe in another process. */
export function carryOn(project: Project, old: Profile, newcomer: Newcomer, movedAt = 0): Session {
  const wasGone = rosterOf(project).member(old.key)?.presence === "gone";
  const session = succeed(project, { ...old, firstProcess: old.firstProcess ?? old.client ?? old.process }, newcomer);
  if (wasGone) {
    session.update({ state: old.state });
    const { firstProcess } = session.profile;
    resume(session, newcomer.process, newcomer.client);
    // One process has ended just before the other began, which is no break.
    if (old.state !== "ended" && Date.now() - movedAt < MOVE_MS) session.update({ firstProcess });
  }
  return session;
}

/** Takes another name, or that name with a suffix, and tells the session and its user. */
export function rename(session: Session, wanted: string): void {
  const [names, before] = [sessionNames(session.project), session.name];
  const name = names.take(wanted, session.key);
  session.update({ name, isNameProvisional: undefined });
  if (name.toLowerCase() === before.toLowerCase()) return;
  names.release(before, session.key);
  postNote(session, {
    key: randomToken(),
    advice: `This session is now named "${name}", after its task.`,
    notice: `Khala: ${before} is now named ${name}, after its task.`,
  });
}

export function pickName(place: Place, title?: string): string {
  return toName(title ?? "") ?? toName(branchOf(place) ?? "") ?? "session";
}

export function suffixRemark(wanted: string, name: string): string {
  return `A live session has the name "${wanted}", so this one is "${name}".`;
}

/** Redacted before it is shortened, since half a secret is no longer recognized. */
function cleanTask(task: string): string {
  return redact(foldLines(redact(task.slice(0, LIMITS.recordBytes).toWellFormed()).text)).text.trim();
}

function depart(session: Session, state: "left" | "ended"): void {
  session.update({ state });
  deleteSubagentFiles(session.project, session.key);
  if (state === "left") sessionNames(session.project).release(session.name, session.key);
}
