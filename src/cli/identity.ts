import { userInfo } from "node:os";
import { KhalaError } from "../errors.ts";
import { toName } from "../format/session-name.ts";
import { hosts } from "../hosts/registry.ts";
import type { Khala } from "../library/khala.ts";
import type { Writer } from "../library/writer.ts";
import { sessionKey } from "../sessions/session.ts";
import { isTerminal } from "./output.ts";

/** The agent sessions that this command runs in. One agent can start another, so there may be several. */
export function hostSessions(): { host: string; id: string }[] {
  return hosts.flatMap(({ name, sessionVariable }) => {
    const id = sessionVariable && process.env[sessionVariable];
    return id ? [{ host: name, id }] : [];
  });
}

export function hostWriter(khala: Khala): Writer | undefined {
  return hostSessions()
    .map(({ host, id }) => khala.writerOf(sessionKey(host, id)))
    .find(Boolean);
}

/** `--as`, else the host session that runs the command, else the person at the terminal. */
export function writerFor(khala: Khala, as: string | undefined): Writer {
  const writer = as === undefined ? hostWriter(khala) : khala.as(as);
  if (writer) return writer;
  if ([0, 1, 2].some(isTerminal)) return khala.as(loginName());
  const cause =
    hostSessions().length > 0 ? "this agent session has not joined" : "this is no terminal or agent session";
  throw new KhalaError("no-writer", `There is no name to act under: ${cause}. Add --as NAME.`);
}

export function loginName(): string {
  return toName(process.env.LOGNAME || process.env.USER || accountName()) ?? "user";
}

function accountName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under a user id that has no name.
    return "";
  }
}
