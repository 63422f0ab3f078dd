import { locate } from "../git/locate.ts";
import type { KnownHosts } from "../insights/promote/instruction-files.ts";
import { importHandWritten } from "../recovery/import.ts";
import type { Step } from "../sessions/feature.ts";
import { pickName } from "../sessions/membership.ts";
import { rosterOf } from "../sessions/roster.ts";
import { type Session, sessionKey } from "../sessions/session.ts";
import type { Place } from "../store/place.ts";
import type { Project } from "../store/project.ts";
import { adopt, autoJoin, endReplaced, inherit, Origins } from "./arrivals.ts";
import type { Service } from "./background.ts";
import { runCommand } from "./command.ts";
import { followConversation, routeOf } from "./conversation.ts";
import { openDelegation } from "./delegation.ts";
import { deliver } from "./deliver.ts";
import type { Caller, Handle, Reply, SessionEvent } from "./events.ts";
import { replyOf } from "./events.ts";
import { reportFailure } from "./failures.ts";
import { joinSession, welcome } from "./joining.ts";
import { OpenSessions } from "./open-sessions.ts";
import { respond } from "./respond.ts";

export interface HubOptions {
  /** This process lives as long as its sessions: an MCP server or a plugin, not a spawned hook. */
  readonly longLived: boolean;
  /** The hosts whose sessions this process may serve. */
  readonly hosts?: KnownHosts["all"] | undefined;
  /** Background work from the layers above, such as sync. */
  readonly services?: readonly Service[];
  readonly startCheck?: Step["startCheck"];
}

/** Where hosts' events and tool calls find their sessions. One per process. */
export class Hub {
  readonly #startCheck: Step["startCheck"];
  readonly #open: OpenSessions;

  constructor({ longLived, hosts = [], services = [], startCheck }: HubOptions) {
    this.#startCheck = startCheck;
    this.#open = new OpenSessions(longLived, services, hosts);
  }

  readonly handle: Handle = (caller, event) => {
    try {
      return this.#handle(caller, event);
    } catch (error) {
      // An error becomes a notice, since a hook that fails could block the user's prompt.
      const place = this.#open.held().find(({ key }) => key === sessionKey(caller.host, caller.id))?.place;
      return { notice: reportFailure(caller, error, place) };
    } finally {
      if (event.kind === "command" || event.kind === "end") this.#open.updateBackground();
    }
  };

  /** The caller's session, or its subagent, if it has joined. Counts as a sign of life. */
  session(caller: Caller): Session | undefined {
    return this.#open.session(caller);
  }

  /** Whoever is calling tools under this id: the session, or the subagent of an open delegation. */
  actor(caller: Caller): Session | undefined {
    const session = this.session(caller);
    const delegate = session && !session.parent && openDelegation(session);
    return delegate ? session.subagent(delegate) : session;
  }

  join(caller: Caller, name: string, task?: string): Session {
    const place = this.#open.peek(caller)?.place ?? locate(caller.cwd);
    importHandWritten(this.project(place));
    return this.#open.keep(joinSession(this.project(place), this.#open.newcomer(caller, place), name, task), caller);
  }

  project(place: Place): Project {
    return this.#open.project(place);
  }

  serveHost(cwd: string, hostPid: number): void {
    this.#open.serveHost(cwd, hostPid);
  }

  close(): Promise<void> {
    return this.#open.close();
  }

  #handle(caller: Caller, event: SessionEvent): Reply {
    if (caller.isFresh && !this.#open.peek(caller)) {
      this.#handle({ ...caller, isFresh: false }, { kind: "cleared", silent: true });
    }
    if (event.kind === "command") {
      return runCommand(event.args, () => {
        const session = this.session(caller) ?? this.#adopt(caller);
        const place = session?.place ?? locate(caller.cwd);
        return {
          project: this.project(place),
          place,
          session,
          defaultName: () => pickName(place, caller.title),
          route: session ? followConversation(session, caller, event) : routeOf(caller),
          join: (name, task) => this.join(caller, name, task),
        };
      });
    }
    if (event.kind === "start") return this.#start(caller);
    if (event.kind === "cleared") this.#inherit(caller);

    const session = this.#sessionFor(caller, event);
    if (!session) return event.kind === "prompt" ? this.#autoJoin(caller, event.text) : {};
    const route = followConversation(session, caller, event);
    return respond(session, event, { cwd: caller.cwd, route, startCheck: this.#startCheck });
  }

  #sessionFor(caller: Caller, { kind }: SessionEvent): Session | undefined {
    const isSignOfLife = kind !== "glance" && kind !== "rewound" && kind !== "end";
    if (!isSignOfLife && caller.agent === undefined) return this.#open.peek(caller);
    // The last word of a conversation that has moved elsewhere must not bring it back.
    if (kind === "turn-end" && this.#open.peek(caller)?.profile.state === "ended") return undefined;
    return (kind === "after-tools" ? this.actor(caller) : this.session(caller)) ?? this.#adopt(caller);
  }

  #inherit(caller: Caller): void {
    const clearing = this.#open.held().find(({ profile }) => profile.state === "clearing");
    const place = clearing?.place ?? locate(caller.cwd);
    const session = inherit(this.project(place), this.#open.newcomer(caller, place));
    if (session) this.#open.keep(session, caller);
  }

  /** The session of a conversation that comes from one which had joined. */
  #adopt(caller: Caller): Session | undefined {
    if (!caller.origin || caller.agent !== undefined) return undefined;
    const place = locate(caller.cwd);
    const project = this.project(place);
    if (!rosterOf(project).isInUse()) return undefined;
    const origin = project.state(Origins).of(caller);
    const session = origin && adopt(project, this.#open.newcomer(caller, place), origin);
    return session && this.#open.keep(session, caller);
  }

  #start(caller: Caller): Reply {
    const session = this.#open.peek(caller) ? undefined : this.#adopt(caller);
    const place = locate(caller.cwd);
    endReplaced(this.project(place), this.#open.newcomer(caller, place));
    // No prompt's hook comes before a teammate's first request.
    const isTeammate = session && session.project.state(Origins).of(caller)?.teammate !== undefined;
    return isTeammate ? replyOf(deliver(session, { route: { ...routeOf(caller), awaitsPrompt: true } })) : {};
  }

  #autoJoin(caller: Caller, prompt: string): Reply {
    if (caller.agent !== undefined) return {};
    const place = locate(caller.cwd);
    const session = autoJoin(this.project(place), this.#open.newcomer(caller, place), caller.title);
    if (!session) return {};
    importHandWritten(session.project);
    this.#open.keep(session, caller).prompts.push(prompt);
    return replyOf(welcome(session, session.name, routeOf(caller), "auto-join"));
  }
}
