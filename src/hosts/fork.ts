import { joinLines } from "../delivery/delivery.ts";
import { locate } from "../git/locate.ts";
import type { Caller, Handle } from "../hub/events.ts";
import { rosterOf } from "../sessions/roster.ts";
import { sessionKey } from "../sessions/session.ts";
import { tryOrLog } from "../store/error-log.ts";
import { Project } from "../store/project.ts";

/**
 * A fork has a new id, and its model believes that it has joined. So at its first event it joins with its parent's name
 * and task. The parent may go on too, so the fork is a session of its own, and gets a suffix if the name is held.
 */
export function joiningForks(handle: Handle, parentId: () => string | undefined): Handle {
  return (caller, event) => {
    const args = caller.agent
      ? undefined
      : tryOrLog(undefined, "follow a fork", () => joinArguments(caller, parentId()));
    if (!args) return handle(caller, event);
    const { notice } = handle(caller, { kind: "command", args });
    // The command's own answer would take over the user's turn. This brings a plain briefing in its place.
    handle(caller, { kind: "cleared", silent: true });
    const reply = handle(caller, event);
    return { ...reply, notice: joinLines(notice, reply.notice) };
  };
}

function joinArguments({ host, id, cwd }: Caller, parentId: string | undefined): string | undefined {
  if (!parentId) return undefined;
  const roster = rosterOf(new Project(locate(cwd)));
  const parent = roster.profile(sessionKey(host, parentId));
  const isDue = parent && parent.state !== "left" && !roster.profile(sessionKey(host, id));
  return isDue ? `${parent.name} ${parent.task}` : undefined;
}
