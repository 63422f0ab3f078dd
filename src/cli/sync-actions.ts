import { text as readAll } from "node:stream/consumers";
import { KhalaError, messageOf } from "../errors.ts";
import { oneLine } from "../format/harmless.ts";
import { Khala } from "../library/khala.ts";
import type { Project } from "../store/project.ts";
import { changeKey, type EnrolOptions, inviteTo, joinSync, startSync, stopSync } from "../sync/enrol.ts";
import { isStuck, isUpToDate, syncInForeground, syncOnce } from "../sync/foreground.ts";
import type { Report } from "../sync/report.ts";
import { describeServer } from "../sync/server.ts";
import { machineName, requireSettings, type Settings } from "../sync/settings.ts";
import { color, isTerminal, output, print, warn } from "./output.ts";

interface Options {
  readonly json?: true;
}

const UPLOAD =
  "This project's existing entries are uploaded, and new ones from now on: encrypted, with secrets redacted.";
const SECRET = "The invite is a secret. Whoever has it can read and write all of the project's entries.";
const WHEN_IT_RUNS = "Sync runs while a session is live here. Without one, use `khala sync run`.";
const BAR_WIDTH = 24;

export async function init(url: string, options: Options & EnrolOptions & { replicas?: number }): Promise<void> {
  const { project } = new Khala();
  await uploadAndInvite(project, await startSync(project, url, options), options, UPLOAD);
}

export async function rekey(options: Options): Promise<void> {
  const { project } = new Khala();
  requireSettings(project.place);
  // What only the old stream holds would be lost with it.
  await catchUp(project);
  const notice = "The key is changed. The other machines stop syncing until they join with the new invite.";
  await uploadAndInvite(project, await changeKey(project), options, notice);
}

export async function invite(options: Options): Promise<void> {
  const { project } = new Khala();
  await showInvite(project, requireSettings(project.place), options, []);
}

export async function join(given: string, options: Options & EnrolOptions & { server?: string }): Promise<void> {
  const { project } = new Khala();
  const settings = await joinSync(project, given === "-" ? await readAll(process.stdin) : given, options);
  if (!options.json) print(UPLOAD);
  await catchUp(project).catch((error) => {
    throw new KhalaError("sync-failed", `Sync is on, but has not caught up. ${messageOf(error)} ${WHEN_IT_RUNS}`);
  });
  const names = namesOf(project, settings);
  const text = `Up to date with ${names.server}, as ${names.machine}. ${WHEN_IT_RUNS}`;
  output(options, { ...names, notice: UPLOAD }, () => oneLine(text));
}

export async function run(options: Options & { once?: true }): Promise<void> {
  const { project } = new Khala();
  const server = describeServer(requireSettings(project.place).server);
  let last = "";
  const say = (event: string, message: string): void => {
    if (message !== last) output(options, { event, message }, () => oneLine(message));
    last = message;
  };
  const upToDate = (): void => say("level", `Up to date with ${server}.`);
  if (options.once) return catchUp(project).then(upToDate);

  let isInterrupted = false;
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.once(signal, () => {
      isInterrupted = true;
    });
  }
  const drawBar = progressBar();
  let isCatchingUp = true;
  const everyMs = (): number => (isCatchingUp ? 100 : 500);
  const isStillOn = await syncInForeground(project, everyMs, (report) => {
    if (report && isStuck(report)) isCatchingUp = true;
    if (report && isCatchingUp) {
      isCatchingUp = !isUpToDate(report);
      drawBar(isCatchingUp ? report : undefined);
      if (!isCatchingUp) upToDate();
      else if (report.lastError && isStuck(report)) say("error", report.lastError.message);
    }
    return isInterrupted;
  });
  if (!isStillOn) say("off", "Sync was turned off.");
}

export function off(options: Options): void {
  const wasOn = stopSync(new Khala().project);
  const done =
    "Sync is off, and this clone no longer has the key. The files in .khala/ stay, as does the server's copy.";
  output(options, { enabled: false }, () => (wasOn ? done : "Sync is already off."));
}

/** The invite is printed even if the upload breaks off, since sync is on by then. */
async function uploadAndInvite(project: Project, settings: Settings, options: Options, notice: string): Promise<void> {
  if (!options.json) print(notice);
  await catchUp(project).catch((error) => warn(`The upload is not finished. ${messageOf(error)}`));
  await showInvite(project, settings, options, [notice]);
}

async function showInvite(project: Project, settings: Settings, options: Options, notices: string[]): Promise<void> {
  const invite = await inviteTo(project, settings);
  const value = { invite, ...namesOf(project, settings), notice: [...notices, SECRET].join(" ") };
  const lines = ["On each other clone, run:", `  khala sync join ${invite}`, `${color.bold(SECRET)}\n${WHEN_IT_RUNS}`];
  output(options, value, () => lines.join("\n\n"));
}

function namesOf({ place }: Project, settings: Settings): { server: string; machine: string } {
  return { server: describeServer(settings.server), machine: machineName(place, settings) };
}

async function catchUp(project: Project): Promise<void> {
  const drawBar = progressBar();
  await syncOnce(project, drawBar).finally(() => drawBar(undefined));
}

/** Returns the function that draws it. Without a report, or with nothing under way, the bar is wiped. */
function progressBar(): (report: Report | undefined) => void {
  let drawn = "";
  return (report) => {
    const total = report?.connected ? report.done + report.behind + report.backlog : 0;
    const filled = "█".repeat(Math.floor((BAR_WIDTH * (report?.done ?? 0)) / (total || Infinity)));
    const bar = total > 0 ? `${filled.padEnd(BAR_WIDTH, "░")} ${report?.done}/${total}` : "";
    if (bar !== drawn && isTerminal(2)) process.stderr.write(`\r\x1b[K${bar}`);
    drawn = bar;
  };
}
