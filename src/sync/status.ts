import { oneLine } from "../format/harmless.ts";
import { remoteSessions } from "../sessions/remote.ts";
import { Lock } from "../store/lock.ts";
import type { Project } from "../store/project.ts";
import { leaderLock } from "./folder.ts";
import { Replica } from "./replica.ts";
import { readReport } from "./report.ts";
import { describeServer } from "./server.ts";
import { loadSettings, settingsFile } from "./settings.ts";

export type SyncStatus =
  | { readonly enabled: false }
  | {
      readonly enabled: true;
      readonly server: string;
      readonly machine: string;
      readonly stream: string;
      readonly keyFile: string;
      /** `stopped`: no process runs the sync. `retired`: the project has moved to another key. */
      readonly connection: "connected" | "disconnected" | "stopped" | "retired";
      /** The server has no room for the backlog. */
      readonly full: boolean;
      /** The id of the leader's process. */
      readonly carrier: number | null;
      /** Entries and purges still to upload, and messages still to download. */
      readonly backlog: number;
      readonly behind: number;
      readonly dropped: number;
      readonly unsendable: number;
      readonly remoteSessions: string[];
      readonly lastError: { readonly message: string; readonly at: string } | null;
    };

/** Reads local files only. */
export function syncStatus(project: Project): SyncStatus {
  const { place } = project;
  const settings = loadSettings(place);
  if (!settings) return { enabled: false };
  const replica = new Replica(project, settings);
  replica.refresh();
  const report = readReport(place, settings);
  const leader = Lock.holder(leaderLock(place)) ?? null;
  const current = report?.pid === leader ? report : undefined;
  const link = current?.connected ? "connected" : "disconnected";
  return {
    enabled: true,
    server: describeServer(settings.server),
    machine: replica.machine,
    stream: replica.keyring.streamName,
    keyFile: settingsFile(place),
    connection: replica.isRetired ? "retired" : leader === null ? "stopped" : link,
    full: report?.isFull === true && replica.backlog > 0,
    carrier: leader,
    backlog: Math.max(0, replica.backlog - (report?.unsendable ?? 0)),
    behind: current?.behind ?? 0,
    dropped: replica.ledger.dropped + (report?.dropped ?? 0),
    unsendable: report?.unsendable ?? 0,
    remoteSessions: remoteSessions(place).map(({ name, machine }) => `${name}@${machine}`),
    lastError: report?.lastError ? { ...report.lastError, at: new Date(report.lastError.at).toISOString() } : null,
  };
}

export function describeSync(status: SyncStatus): string[] {
  if (!status.enabled) return ["Sync is off. `khala sync init URL` or `khala sync join INVITE` turns it on."];
  const { server, machine, connection, carrier: leader, backlog, behind, dropped, unsendable, lastError } = status;
  const connections = {
    connected: `connected, through process ${leader}`,
    disconnected: `disconnected, through process ${leader}`,
    stopped: "stopped; it runs while a session is live, or with `khala sync run`",
    retired: "none, since the project's key was changed",
  };
  const rows = {
    Server: server,
    Machine: machine,
    Connection: connections[connection],
    Backlog: `${backlog} to upload${status.full ? " once the server has room" : ""}${behind > 0 ? `, ${behind} to download` : ""}`,
    Elsewhere: status.remoteSessions.join(", "),
    Dropped: dropped > 0 ? `${dropped} tampered, foreign or oversized` : "",
    "Kept here": unsendable > 0 ? `${unsendable} too large to send` : "",
    "Last error": lastError ? `${lastError.message} (${lastError.at})` : "none",
  };
  return Object.entries(rows).flatMap(([label, text]) => (text ? `${label.padEnd(11)} ${oneLine(text)}` : []));
}
