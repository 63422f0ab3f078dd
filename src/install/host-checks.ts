import { messageOf } from "../errors.ts";
import type { Check } from "../store/check.ts";
import { clientVersion, tooOld } from "./client-version.ts";
import type { Layout } from "./machine.ts";
import { plan } from "./plan.ts";
import { installedEdits, isPresent } from "./presence.ts";
import { probeHook } from "./probe.ts";
import type { Receipt } from "./receipt.ts";
import type { NamedSetup } from "./setup.ts";

/** What `doctor` says of one host. A hook is sent only if Khala itself `runs`, or one fault would be told many times. */
export async function checkHost(machine: Layout, setup: NamedSetup, receipt: Receipt, runs: boolean): Promise<Check[]> {
  const { title } = setup;
  const fix = `Run \`khala install ${setup.name}\`.`;
  try {
    const had = installedEdits(machine, setup, receipt);
    if (had.length === 0) {
      return isPresent(machine, setup) ? [{ status: "warn", message: `${title} does not have Khala.`, fix }] : [];
    }
    const checks = plan(had, setup.edits(machine), receipt).map(({ action, file }): Check => {
      const state = action === "create" ? "missing" : "not as Khala needs it";
      return { status: "fail", message: `${title}: ${file} is ${state}.`, fix };
    });
    const [version, hook] = await Promise.all([
      checkVersion(machine, setup),
      runs && checks.length === 0 ? checkHook(machine, setup) : [],
    ]);
    return [...checks, ...hook, ...version, ...(setup.checks?.(machine) ?? [])];
  } catch (error) {
    return [{ status: "fail", message: `${title}: ${messageOf(error)}` }];
  }
}

/** The host's files are as `edits` has them, so the sample goes through the very command that the host runs. */
async function checkHook(machine: Layout, setup: NamedSetup): Promise<Check[]> {
  const fault = await probeHook(setup.sampleHook(machine, { id: "khala-doctor", cwd: process.cwd() }));
  if (!fault) return [{ status: "ok", message: `${setup.title} has Khala, which answered a test hook.` }];
  const fix = "Mend the cause that it names. If it names none, run `npm run setup` in Khala's clone.";
  return [{ status: "fail", message: `${setup.title}: a test hook failed: ${fault}`, fix }];
}

async function checkVersion(machine: Layout, setup: NamedSetup): Promise<Check[]> {
  const { title, program, leastVersion } = setup;
  const version = await clientVersion(machine, setup);
  if (!version) {
    const message = `Cannot tell the version of ${title}: \`${program} --version\` gives none here.`;
    return [{ status: "warn", message, fix: `Check that it is ${leastVersion} or newer.` }];
  }
  const fault = tooOld(setup, version);
  if (!fault) return [{ status: "ok", message: `${title} ${version} is new enough.` }];
  const fix = `Upgrade it, or run \`khala uninstall ${setup.name}\`.`;
  return [{ status: "fail", message: `${title}: ${fault}`, fix }];
}
