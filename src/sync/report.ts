import { join } from "node:path";
import { readJson, replaceFile } from "../store/files.ts";
import type { Place } from "../store/place.ts";
import { syncFolder } from "./folder.ts";
import type { Settings } from "./settings.ts";

/** How the leader tells other processes of its progress. */
export interface Report {
  readonly enrolment: string;
  readonly pid: number;
  /** Whatever was written to the files before this time is counted. */
  readonly at: number;
  readonly connected: boolean;
  /** Messages read and acknowledged over this connection, and those still to download and to upload. */
  readonly done: number;
  readonly behind: number;
  readonly backlog: number;
  /** The server has no room for the backlog. */
  readonly isFull: boolean;
  readonly unsendable: number;
  /** Presence messages that were dropped. The ledger counts the stored ones. */
  readonly dropped: number;
  readonly lastError: { readonly message: string; readonly at: number } | null;
}

export function readReport(place: Place, { enrolment }: Settings): Report | undefined {
  const report = readJson<Report>(join(syncFolder(place), "report.json"));
  return report?.enrolment === enrolment ? report : undefined;
}

export function writeReport(place: Place, report: Report): void {
  replaceFile(join(syncFolder(place), "report.json"), JSON.stringify(report));
}
