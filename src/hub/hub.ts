import { existsSync } from "node:fs";
import { toName } from "../format/limits.ts";
import { locate } from "../git/locate.ts";
import { openProject } from "../recovery/backup.ts";
import { importHandWritten } from "../recovery/import.ts";
import { isAutoJoinOn } from "../sessions/auto-join.ts";
import type { Step } from "../sessions/feature.ts";
import { startHeartbeat } from "../sessions/heartbeat.ts";
import { end, type Newcomer, pickName, resume, succeed } from "../sessions/membership.ts";
import { rosterOf, whereabouts } from "../sessions/roster.ts";
import { Session, sessionKey } from "../sessions/session.ts";
import { followSubagent } from "../sessions/workers.ts";
import { tryOrLog } from "../store/error-log.ts";
import type { Place } from "../store/place.ts";
import { isRunning, markProcess, type ProcessMark } from "../store/process.ts";
import type { Project } from "../store/project.ts";
import { Background, type Service } from "./background.ts";
import { runCommand } from "./command.ts";
import { followConversation, routeOf } from "./conversation.ts";
import { openDelegation } from "./delegation.ts";
import type { Caller, Handle, Reply, SessionEvent } from "./events.ts";
import { replyOf } from "./events.ts";
import { reportFailure } from "./failures.ts";
import { joinSession, welcome } from "./joining.ts";
import { respond } from "./respond.ts";

export interface HubOptions {
  /** This process lives as long as its sessions: an MCP server or a plugin, not a spawned hook. */
  readonly longLived: boolean;
  /** Background work from the layers above, such as sync. */
  readonly services?: readonly Service[];
  readonly startCheck?: Step["startCheck"];
}

/** A session that this process has heard from. */
interface OpenSession {
  readonly session: Session;
  /** Empty until its main thread has acted here. */
  cwd: string;
  seenAt: number;
}

const TOUCH_EVERY_MS = 5000;
/** Where its process cannot be seen, a long silence counts as gone, and its name may have been taken. */
const RECHECK_AFTER_MS = 60_000;

/** Where hosts' events and tool calls find their sessions. One per process. */
export class Hub {
  readonly #isLongLived: boolean;
  readonly #startCheck: Step["startCheck"];
  readonly #background: Background;
  readonly #projects = new Map<string, Project>();
  #hostProjects: Project[] = [];
  readonly #open = new Map<string, OpenSession>();

  constructor({ longLived, services = [], startCheck }: HubOptions) {
    this.#isLongLived = longLived;
    this.#startCheck = startCheck;
    this.#background = new Background([startHeartbeat, ...services]);
  }

  readonly handle: Handle = (caller, event) => {
    try {
      return this.#handle(caller, event);
    } catch (error) {
      // A hook must never cost the user a prompt.
      const place = this.#open.get(sessionKey(caller.host, caller.id))?.session.place;
      return { notice: reportFailure(caller, error, place) };
    } finally {
      if (event.kind === "command" || event.kind === "end") this.#updateBackground();
    }
  };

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

  /** Whoever is calling tools under this id: the session, or the subagent of an open delegation. */
  actor(caller: Caller): Session | undefined {
    const session = this.session(caller);
    const delegate = session && !session.parent && openDelegation(session);
    return delegate ? session.subagent(delegate) : session;
  }

  join(caller: Caller, name: string, task?: string): Session {
    const place = this.#find(caller)?.session.place ?? locate(caller.cwd);
    importHandWritten(this.project(place));
    return this.#keepOpen(joinSession(this.project(place), this.#newcomer(caller, place), name, task), caller);
  }

  project(place: Place): Project {
    const project = this.#projects.get(place.state) ?? openProject(place);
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
    this.#updateBackground();
  }

  /** Ends the sessions that live in this process. Never rejects. */
  async close(): Promise<void> {
    for (const { session } of this.#open.values()) {
      tryOrLog(session.place, "end a session", () => {
        if (session.reload() && session.profile.process?.pid === process.pid) end(session);
      });
    }
    this.#open.clear();
    await this.#background.serve([]);
  }

  #handle(caller: Caller, event: SessionEvent): Reply {
    if (event.kind === "command") {
      return runCommand(event.args, () => {
        const session = this.session(caller);
        const place = session?.place ?? locate(caller.cwd);
        const defaultName = pickName(place, caller.title);
        return {
          project: this.project(place),
          place,
          session,
          defaultName,
          route: session ? followConversation(session, caller, event) : routeOf(caller),
          join: (name, task) => this.join(caller, name, task),
        };
      });
    }
    if (event.kind === "cleared") this.#inherit(caller);

    const session = this.#sessionFor(caller, event);
    if (!session) return event.kind === "prompt" ? this.#autoJoin(caller, event.text) : {};
    const route = followConversation(session, caller, event);
    return respond(session, event, { cwd: caller.cwd, route, startCheck: this.#startCheck });
  }

  #sessionFor(caller: Caller, { kind }: SessionEvent): Session | undefined {
    const isSignOfLife = kind !== "glance" && kind !== "rewound" && kind !== "end";
    if (!isSignOfLife && caller.agent === undefined) return this.#find(caller)?.session;
    return kind === "after-tools" ? this.actor(caller) : this.session(caller);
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
    this.#updateBackground();
    return undefined;
  }

  /** Notices that the session has come back, or has moved to another checkout. */
  #follow(open: OpenSession, caller: Caller): void {
    const { session } = open;
    const { state, process: holder } = session.profile;
    if (open.cwd === caller.cwd && state !== "ended" && Date.now() - open.seenAt < RECHECK_AFTER_MS) return;
    const own = this.#processOf(caller);
    const isGone = rosterOf(session.project).member(session.key)?.presence === "gone";
    if (isGone) resume(session, own);
    else if (own && !(holder && isRunning(holder))) session.update({ process: own });

    if (open.cwd !== "") session.place = placeWithin(session, caller.cwd);
    const here = whereabouts(session.place);
    if (here.checkout !== session.profile.checkout || here.gitFolder !== session.profile.gitFolder)
      session.update(here);
    open.cwd = caller.cwd;
    this.#updateBackground();
  }

  #inherit(caller: Caller): void {
    const pid = this.#processOf(caller)?.pid;
    const clearing = [...this.#open.values()].find(({ session }) => session.profile.state === "clearing");
    const place = clearing?.session.place ?? locate(caller.cwd);
    const project = this.project(place);
    const newcomer = this.#newcomer(caller, place);
    const old = rosterOf(project)
      .live()
      .find((member) => member.state === "clearing" && member.process?.pid === pid);
    const profile = old && old.key !== newcomer.key && rosterOf(project).profile(old.key);
    if (!profile) return;
    this.#open.delete(profile.key);
    this.#keepOpen(succeed(project, profile, newcomer), caller);
  }

  #autoJoin(caller: Caller, prompt: string): Reply {
    const place = locate(caller.cwd);
    if (caller.agent !== undefined || !isAutoJoinOn(place)) return {};
    // One that has left stays out.
    if (rosterOf(this.project(place)).profile(sessionKey(caller.host, caller.id))) return {};
    const name = pickName(place, caller.title);
    const session = this.join(caller, name);
    if (!toName(caller.title ?? "")) session.update({ isNameProvisional: true });
    session.prompts.push(prompt);
    return replyOf(welcome(session, name, routeOf(caller), "auto-join"));
  }

  #keepOpen(session: Session, caller: Caller): Session {
    session.prompts.push(...(this.#open.get(session.key)?.session.prompts ?? []));
    session.reload();
    this.#open.set(session.key, { session, cwd: caller.cwd, seenAt: Date.now() });
    this.#updateBackground();
    return session;
  }

  /** Background work runs for the projects that have a live session in this process, and no others. */
  #updateBackground(): void {
    if (!this.#isLongLived) return;
    for (const [key, { session }] of this.#open) {
      if (session.profile.state === "ended" || session.profile.state === "left") this.#open.delete(key);
    }
    const active = [...this.#open.values()].filter(({ cwd }) => cwd !== "");
    void this.#background.serve([...active.map(({ session }) => session.project), ...this.#hostProjects]);
  }

  #newcomer(caller: Caller, place: Place): Newcomer {
    return { key: sessionKey(caller.host, caller.id), host: caller.host, place, process: this.#processOf(caller) };
  }

  #processOf(caller: Caller): ProcessMark | undefined {
    const pid = caller.pid ?? (this.#isLongLived ? process.pid : undefined);
    return pid === undefined ? undefined : markProcess(pid);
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
