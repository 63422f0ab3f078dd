import { messageOf } from "../errors.ts";
import { counted } from "../format/words.ts";
import { gitChecks } from "../git/health.ts";
import { locate } from "../git/locate.ts";
import { gitIn } from "../git/run.ts";
import { requireRecentGit } from "../git/scratch.ts";
import { storeChecks } from "../recovery/health.ts";
import type { Check } from "../store/check.ts";
import { loggedErrors } from "../store/error-log.ts";
import type { Place } from "../store/place.ts";
import { Project } from "../store/project.ts";
import { describeSync, syncStatus } from "../sync/status.ts";
import { ago } from "../text/age.ts";
import { copyState } from "./app-copy.ts";
import { pathAdvice } from "./command-link.ts";
import { isExecutable } from "./disk.ts";
import { checkHost } from "./host-checks.ts";
import { launcherNode } from "./launcher.ts";
import { findProgram, type Layout, thisMachine } from "./machine.ts";
import { probeServer } from "./probe.ts";
import { readReceipt } from "./receipt.ts";
import type { NamedSetup } from "./setup.ts";

const REINSTALL = "Run `khala install`, or `npm run setup` in Khala's clone.";

const ok = (message: string): Check => ({ status: "ok", message });
const warn = (message: string, fix: string): Check => ({ status: "warn", message, fix });
const fail = (message: string, fix?: string): Check => ({ status: "fail", message, fix });

/** Follows the chain that a host follows: its settings, the launcher, Node, the copy, the server. Changes nothing. */
export async function diagnose(setups: readonly NamedSetup[]): Promise<Check[]> {
  const machine = thisMachine();
  const receipt = readReceipt(machine);
  const checks = [checkCopy(machine), checkLauncher(machine)];
  const isSound = (): boolean => checks.every(({ status }) => status !== "fail");
  if (isSound()) {
    const fault = await probeServer(machine.launch("mcp"));
    checks.push(fault ? fail(`The server does not start: ${fault}`, REINSTALL) : ok("The server starts and answers."));
    const command = findProgram(machine, "khala");
    checks.push(command ? ok(`The khala command is ${command}.`) : warn("khala is not on PATH.", pathAdvice(machine)));
  }
  const hosts = await Promise.all(setups.map((setup) => checkHost(machine, setup, receipt, isSound())));
  return [...checks, ...hosts.flat(), await checkGit(), ...checkProject()];
}

/** Without it, sessions still share insights. */
async function checkGit(): Promise<Check> {
  try {
    return ok(`git ${await requireRecentGit(gitIn(process.cwd()))} is new enough.`);
  } catch (error) {
    return warn("Khala cannot compare the work of sessions in different checkouts.", messageOf(error));
  }
}

function checkProject(): Check[] {
  try {
    const project = new Project(locate(process.cwd()));
    return [...storeChecks(project), ...gitChecks(project.place), ...checkSync(project), ...checkErrors(project.place)];
  } catch (error) {
    return [fail(messageOf(error)), ...checkErrors(undefined)];
  }
}

/** What hooks and background work could not say on the spot. */
function checkErrors(place: Place | undefined): Check[] {
  return loggedErrors(place).map(({ job, message, count, lastAt }) => ({
    status: "warn",
    message: `Khala could not ${job} (${counted(count, "time")}, last ${ago(lastAt)}): ${message}`,
  }));
}

function checkSync(project: Project): Check[] {
  try {
    const status = syncStatus(project);
    if (!status.enabled) return [];
    const message = ["Sync is on.", ...describeSync(status)].join("\n  ");
    if (status.connection === "retired") return [fail(message, "Run `khala sync join` with the project's new invite.")];
    if (status.full) return [fail(message, "Raise the storage limit at the server. The backlog then goes out.")];
    if (status.connection === "stopped" && status.backlog > 0) return [warn(message, "Run `khala sync run --once`.")];
    if (status.connection !== "disconnected") return [ok(message)];
    return [fail(message, "Check that the server is up and can be reached. The backlog goes out once it is.")];
  } catch (error) {
    return [fail(messageOf(error))];
  }
}

function checkCopy(machine: Layout): Check {
  switch (copyState(machine)) {
    case "current":
      return ok(`Khala is installed in ${machine.data}.`);
    case "other":
      return warn("The hosts run another build of Khala than this command.", "Run `khala install` to use this one.");
    case "damaged":
      return fail(`Files in ${machine.app} are missing or changed.`, "Run `npm run setup` in Khala's clone.");
    case "missing":
      return fail(`Khala is not installed in ${machine.data}.`, REINSTALL);
  }
}

function checkLauncher(machine: Layout): Check {
  const node = isExecutable(machine.launcher) ? launcherNode(machine) : undefined;
  if (!node) return fail(`The launcher ${machine.launcher} is missing or cannot be run.`, REINSTALL);
  if (isExecutable(node)) return ok(`The launcher uses ${node}.`);
  return warn(`${node} is gone, so the launcher looks for another Node at every start.`, "Run `khala install`.");
}
