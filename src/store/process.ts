import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { hasCode } from "../errors.ts";

/** Enough to tell later whether this very process still runs, though its id may be given to another. */
export interface ProcessMark {
  readonly pid: number;
  /** Ids mean something only on one machine and in one namespace; containers and sandboxes have their own. */
  readonly space: string;
  readonly started?: string | undefined;
}

let ownSpace: string | undefined;

export function markProcess(pid: number): ProcessMark {
  return { pid, space: space(), started: linuxStatus(pid)?.started };
}

/** Undefined when it cannot be seen from here. */
export function isRunning(mark: ProcessMark): boolean | undefined {
  if (mark.space !== space()) return undefined;
  if (mark.started !== undefined) {
    const status = linuxStatus(mark.pid);
    return status?.started === mark.started && !status.isZombie;
  }
  try {
    return process.kill(mark.pid, 0);
  } catch (error) {
    return hasCode(error, "EPERM");
  }
}

function space(): string {
  // A Mac changes its host name with the network.
  ownSpace ??= process.platform === "linux" ? `${hostname()} ${namespace()}` : process.platform;
  return ownSpace;
}

function namespace(): string {
  try {
    return readlinkSync("/proc/self/ns/pid");
  } catch {
    // A sandbox may have no /proc.
    return "";
  }
}

function linuxStatus(pid: number): { started: string | undefined; isZombie: boolean } | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return { started: fields[19], isZombie: fields[0] === "Z" };
  } catch {
    // The process has ended, or this is not Linux.
    return undefined;
  }
}
