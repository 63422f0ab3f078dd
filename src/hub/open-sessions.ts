import { existsSync } from "node:fs";
import { locate } from "../git/locate.ts";
import { KnownHosts } from "../insights/promote/instruction-files.ts";
import { openProject } from "../recovery/backup.ts";
import { importHandWritten } from "../recovery/import.ts";
import { startHeartbeat } from "../sessions/heartbeat.ts";
import { end, type Newcomer, resume } from "../sessions/membership.ts";
import { rosterOf, whereabouts } from "../sessions/roster.ts";
import { Session, sessionKey } from "../sessions/session.ts";
import { followSubagent } from "../sessions/workers.ts";
import { tryOrLog } from "../store/error-log.ts";
import type { Place } from "../store/place.ts";
import { isRunning, markProcess } from "../store/process.ts";
import type { Project } from "../store/project.ts";
import { Background, type Service } from "./background.ts";
import type { Caller, Conversation } from "./events.ts";

/** A session that this process has heard from. */
interface OpenSession {
  readonly session: Session;
  /** Empty until its main thread has acted here. */
  cwd: string;
  seenAt: number;
  hasMoved?: Conversation["hasMoved"];
}

const TOUCH_EVERY_MS = 5000;
/** Where its process cannot be seen, a long silence counts as gone, and its name may have been taken. */
const RECHECK_AFTER_MS = 60_000;

/** The projects and sessions that one process has open, and the background work for them. */
export class OpenSessions {
  readonly #isLongLived: boolean;
  readonly #hosts: KnownHosts["all"];
  readonly #background: Background;
  readonly #projects = new Map<string, Project>();
  #hostProjects: Project[] = [];
  readonly #open = new Map<string, OpenSession>();

  constructor(isLongLived: boolean, services: readonly Service[], hosts: KnownHosts["all"]) {
    this.#hosts = hosts;
    this.#isLongLived = isLongLived;
    this.#background = new Background([startHeartbeat, ...services]);
  }

  /** The caller's session, or its subagent, if it has joined. Counts as a sign of life. */
  session(caller: Caller): Session | undefined {
    const open = this.#find(caller);
    if (!open) return undefined;
    const { session } = open;
    importHandWritten(session.project);
    if (caller.agent === undefined) this.#follow(open, caller);
    if (Date.now() - open.seenAt > TOUCH_EVERY_MS) {
      open.seenAt = Date.now();
      rosterOf(session.project).touch(session.key);
    }
    if (caller.agent === undefined) return session;
    const subagent = session.subagent(caller.agent);
    subagent.place = caller.cwd === open.cwd ? session.place : placeWithin(session, caller.cwd);
    followSubagent(subagent, caller.agent);
    return subagent;
  }

  /** The same for the main thread, without that sign. */
  peek(caller: Caller): Session | undefined {
    return this.#find(caller)?.session;
  }

  /** As they are in memory. Reads nothing, and so cannot fail. */
  held(): Session[] {
    return [...this.#open.values()].map(({ session }) => session);
  }

  project(place: Place): Project {
    const project = this.#projects.get(place.state) ?? openProject(place);
    project.state(KnownHosts).all = this.#hosts;
    this.#projects.set(place.state, project);
    return project;
  }

  /** Where hooks are processes of their own, the server hears of no session. It runs the background work while its host has one. */
  serveHost(cwd: string, hostPid: number): void {
    const project = this.project(locate(cwd));
    this.#hostProjects = rosterOf(project)
      .live()
      .some(({ process }) => process?.pid === hostPid && isRunning(process))
      ? [project]
      : [];
    this.updateBackground();
  }

  /** Ends the sessions that live in this process. Never rejects. */
  async close(): Promise<void> {
    for (const { session, hasMoved } of this.#open.values()) {
      tryOrLog(session.place, "end a session", () => {
        if (session.reload() && session.profile.process?.pid === process.pid && !hasMoved?.()) end(session);
      });
    }
    this.#open.clear();
    await this.#background.serve([]);
  }

  #find(caller: Caller): OpenSession | undefined {
    const key = sessionKey(caller.host, caller.id);
    let open = this.#open.get(key);
    if (!open || hasGainedGit(open.session.place)) {
      const place = locate(caller.cwd);
      const project = this.project(place);
      const profile = rosterOf(project).profile(key);
      if (!profile) return undefined;
      open = { session: new Session(project, profile, place), cwd: "", seenAt: 0 };
      this.#open.set(key, open);
    }
    if (open.session.reload()) return open;
    this.#open.delete(key);
    this.updateBackground();
    return undefined;
  }

  /** Notices that the session has come back, or has moved to another checkout. */
  #follow(open: OpenSession, caller: Caller): void {
    const { session } = open;
    const { state, process: holder } = session.profile;
    open.hasMoved = caller.conversation?.hasMoved ?? open.hasMoved;
    if (open.cwd === caller.cwd && state !== "ended" && Date.now() - open.seenAt < RECHECK_AFTER_MS) return;
    const { process: own, client } = this.newcomer(caller, session.place);
    const isGone = rosterOf(session.project).member(session.key)?.presence === "gone";
    if (isGone) resume(session, own, client);
    else if (own && !(holder && isRunning(holder) && holder.pid !== client?.pid)) {
      const isSameLife = client !== undefined && client.pid === session.profile.client?.pid;
      session.update({ process: own, client, ...(!isSameLife && { firstProcess: undefined }) });
    }

    if (open.cwd !== "") session.place = placeWithin(session, caller.cwd);
    const here = whereabouts(session.place);
    if (here.checkout !== session.profile.checkout || here.gitFolder !== session.profile.gitFolder)
      session.update(here);
    open.cwd = caller.cwd;
    this.updateBackground();
  }

  keep(session: Session, caller: Caller): Session {
    // One that has handed over to this one is dropped with the next update of the background work.
    for (const held of this.held()) if (held.profile.state === "clearing") held.reload();
    session.prompts.push(...(this.#open.get(session.key)?.session.prompts ?? []));
    session.reload();
    this.#open.set(session.key, {
      session,
      cwd: caller.cwd,
      seenAt: Date.now(),
      hasMoved: caller.conversation?.hasMoved,
    });
    this.updateBackground();
    return session;
  }

  /** Background work runs for the projects that have a live session in this process, and no others. */
  updateBackground(): void {
    if (!this.#isLongLived) return;
    for (const [key, { session }] of this.#open) {
      if (session.profile.state === "ended" || session.profile.state === "left") this.#open.delete(key);
    }
    const active = [...this.#open.values()].filter(({ cwd }) => cwd !== "");
    void this.#background.serve([...active.map(({ session }) => session.project), ...this.#hostProjects]);
  }

  newcomer(caller: Caller, place: Place): Newcomer {
    const { host, id, pid = this.#isLongLived ? process.pid : undefined, clientPid } = caller;
    const [own, client] = [pid, clientPid].map((each) => (each === undefined ? undefined : markProcess(each)));
    return { key: sessionKey(host, id), host, place, process: own, client };
  }
}

function hasGainedGit({ git, root }: Place): boolean {
  return !git && existsSync(root) && locate(root).git !== undefined;
}

/** A session stays with its project when its shell wanders into another. */
function placeWithin({ place }: Session, cwd: string): Place {
  // The folder may have been deleted under the shell.
  const there = existsSync(cwd) ? tryOrLog(place, "find a session's checkout", () => locate(cwd)) : undefined;
  return there?.git && there.store === place.store && there.git.common === place.git?.common ? there : place;
}
