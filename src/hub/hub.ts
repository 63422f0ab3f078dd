import { replyOf } from "../delivery/delivery.ts";
import { quietly } from "../errors.ts";
import { locate } from "../git/locate.ts";
import { openProject } from "../recovery/backup.ts";
import { importHandWritten } from "../recovery/import.ts";
import { isAutoJoinOn } from "../sessions/auto-join.ts";
import { end, join, type Newcomer, pickName, resume, succeed, whereabouts } from "../sessions/membership.ts";
import { rosterOf } from "../sessions/roster.ts";
import { Session, sessionKey } from "../sessions/session.ts";
import type { Place } from "../store/place.ts";
import { isRunning, markProcess, type ProcessMark } from "../store/process.ts";
import type { Project } from "../store/project.ts";
import { Background, type Service } from "./background.ts";
import { runCommand, welcome } from "./command.ts";
import type { Caller, Handle, Reply, SessionEvent } from "./events.ts";
import { openDelegation, step } from "./step.ts";

export interface HubOptions {
  /** This process lives as long as its sessions: an MCP server or a plugin, not a spawned hook. */
  readonly longLived: boolean;
  /** Background work from the layers above, such as sync. */
  readonly services?: readonly Service[];
  readonly startCheck?: Session["startCheck"];
}

interface Seat {
  readonly session: Session;
  cwd: string;
  seenAt: number;
}

const TOUCH_EVERY_MS = 5000;
/** Where its process cannot be seen, a long silence counts as gone, and its name may have been taken. */
const RECHECK_AFTER_MS = 60_000;

/** Where hosts' events and tool calls find their sessions. One per process. */
export class Hub {
  readonly #isLongLived: boolean;
  readonly #startCheck: Session["startCheck"];
  readonly #background: Background;
  readonly #projects = new Map<string, Project>();
  #standingBy: Project[] = [];
  readonly #seats = new Map<string, Seat>();

  constructor({ longLived, services = [], startCheck }: HubOptions) {
    this.#isLongLived = longLived;
    this.#startCheck = startCheck;
    this.#background = new Background(services);
  }

  readonly handle: Handle = (caller, event) => {
    try {
      return this.#handle(caller, event);
    } catch {
      // A hook must never cost the user a prompt. `khala doctor` finds what is wrong.
      return {};
    } finally {
      if (event.kind === "command" || event.kind === "end") this.#tidy();
    }
  };

  /** The caller's session, or its subagent, if it has joined. Counts as a sign of life. */
  session(caller: Caller): Session | undefined {
    const seat = this.#seatOf(caller);
    if (!seat) return undefined;
    const { session } = seat;
    importHandWritten(session.project);
    if (caller.agent === undefined) this.#attend(seat, caller);
    if (Date.now() - seat.seenAt > TOUCH_EVERY_MS) {
      seat.seenAt = Date.now();
      rosterOf(session.project).touch(session.key);
    }
    if (caller.agent === undefined) return session;
    const subagent = session.subagent(caller.agent);
    subagent.place = caller.cwd === seat.cwd ? session.place : placeWithin(session, caller.cwd);
    return subagent;
  }

  /** Whoever is calling tools under this id: the session, or the subagent of an open delegation. */
  actor(caller: Caller): Session | undefined {
    const session = this.session(caller);
    const delegate = session && !session.parent && openDelegation(session);
    return delegate ? session.subagent(delegate) : session;
  }

  join(caller: Caller, name: string, task?: string): Session {
    const place = this.#seatOf(caller)?.session.place ?? locate(caller.cwd);
    importHandWritten(this.project(place));
    return this.#seat(join(this.project(place), this.#newcomer(caller, place), name, task), caller);
  }

  project(place: Place): Project {
    const project = this.#projects.get(place.store) ?? openProject(place);
    this.#projects.set(place.store, project);
    return project;
  }

  /** Where hooks are processes of their own, this one never hears of the session, and looks for its host's instead. */
  standBy(cwd: string, hostPid: number): void {
    const project = this.project(locate(cwd));
    this.#standingBy = rosterOf(project)
      .live()
      .some((member) => member.process?.pid === hostPid)
      ? [project]
      : [];
    this.#tidy();
  }

  /** Ends the sessions that live in this process. Never rejects. */
  async close(): Promise<void> {
    for (const { session } of this.#seats.values()) {
      quietly(() => session.reload() && session.profile.process?.pid === process.pid && end(session));
    }
    this.#seats.clear();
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
          session,
          defaultName,
          join: (name, task) => this.join(caller, name, task),
        };
      });
    }
    if (event.kind === "cleared") this.#inherit(caller);

    const session = this.#sessionFor(caller, event);
    if (session) return step(session, caller.cwd, event);
    return event.kind === "prompt" ? this.#autoJoin(caller, event.text) : {};
  }

  #sessionFor(caller: Caller, { kind }: SessionEvent): Session | undefined {
    // Neither is a sign of life.
    if ((kind === "glance" || kind === "end") && caller.agent === undefined) return this.#seatOf(caller)?.session;
    return kind === "after-tools" ? this.actor(caller) : this.session(caller);
  }

  #seatOf(caller: Caller): Seat | undefined {
    const key = sessionKey(caller.host, caller.id);
    let seat = this.#seats.get(key);
    if (!seat) {
      const place = locate(caller.cwd);
      const project = this.project(place);
      const profile = rosterOf(project).profile(key);
      if (!profile) return undefined;
      seat = { session: this.#equip(new Session(project, profile, place)), cwd: "", seenAt: 0 };
      this.#seats.set(key, seat);
    }
    if (seat.session.reload()) return seat;
    this.#seats.delete(key);
    this.#tidy();
    return undefined;
  }

  /** Notices that the session has come back, or has moved to another checkout. */
  #attend(seat: Seat, caller: Caller): void {
    const { session } = seat;
    const { state, process: holder } = session.profile;
    if (seat.cwd === caller.cwd && state !== "ended" && Date.now() - seat.seenAt < RECHECK_AFTER_MS) return;
    const own = this.#processOf(caller);
    const isGone = rosterOf(session.project).member(session.key)?.presence === "gone";
    if (isGone) resume(session, own);
    else if (own && !(holder && isRunning(holder))) session.update({ process: own });

    if (seat.cwd !== "") session.place = placeWithin(session, caller.cwd);
    if (session.place.checkout !== session.profile.checkout) session.update(whereabouts(session.place));
    seat.cwd = caller.cwd;
    this.#tidy();
  }

  #inherit(caller: Caller): void {
    const pid = this.#processOf(caller)?.pid;
    const seated = [...this.#seats.values()].find(({ session }) => session.profile.state === "clearing");
    const place = seated?.session.place ?? locate(caller.cwd);
    const project = this.project(place);
    const newcomer = this.#newcomer(caller, place);
    const old = rosterOf(project)
      .live()
      .find((member) => member.state === "clearing" && member.process?.pid === pid);
    const profile = old && old.key !== newcomer.key && rosterOf(project).profile(old.key);
    if (!profile) return;
    this.#seats.delete(profile.key);
    this.#seat(succeed(project, profile, newcomer), caller);
  }

  #autoJoin(caller: Caller, prompt: string): Reply {
    const place = locate(caller.cwd);
    if (caller.agent !== undefined || !isAutoJoinOn(place)) return {};
    // One that has left stays out.
    if (rosterOf(this.project(place)).profile(sessionKey(caller.host, caller.id))) return {};
    const name = pickName(place, caller.title);
    const session = this.join(caller, name);
    session.prompts.push(prompt);
    return replyOf(welcome(session, name));
  }

  #seat(session: Session, caller: Caller): Session {
    this.#equip(session);
    session.prompts.push(...(this.#seats.get(session.key)?.session.prompts ?? []));
    session.reload();
    this.#seats.set(session.key, { session, cwd: caller.cwd, seenAt: Date.now() });
    this.#tidy();
    return session;
  }

  #equip(session: Session): Session {
    return Object.assign(session, { isLongLived: this.#isLongLived, startCheck: this.#startCheck });
  }

  /** Background work runs for the projects that have a live session in this process, and no others. */
  #tidy(): void {
    if (!this.#isLongLived) return;
    for (const [key, { session }] of this.#seats) {
      if (session.profile.state === "ended" || session.profile.state === "left") this.#seats.delete(key);
    }
    const attended = [...this.#seats.values()].filter(({ cwd }) => cwd !== "");
    void this.#background.serve([...attended.map(({ session }) => session.project), ...this.#standingBy]);
  }

  #newcomer(caller: Caller, place: Place): Newcomer {
    return { key: sessionKey(caller.host, caller.id), host: caller.host, place, process: this.#processOf(caller) };
  }

  #processOf(caller: Caller): ProcessMark | undefined {
    const pid = caller.pid ?? (this.#isLongLived ? process.pid : undefined);
    return pid === undefined ? undefined : markProcess(pid);
  }
}

/** A session stays with its project when its shell wanders into another. */
function placeWithin({ place }: Session, cwd: string): Place {
  try {
    const there = locate(cwd);
    return there.store === place.store && there.git?.common === place.git?.common && there.git ? there : place;
  } catch {
    return place;
  }
}
