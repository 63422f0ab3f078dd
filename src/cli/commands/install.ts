import { KhalaError } from "../../errors.ts";
import type { NamedSetup } from "../../install/setup.ts";
import { command } from "../command.ts";
import { output, warn } from "../output.ts";
import { checkLines, outcomeLines } from "../screens/install-lines.ts";

async function setupsOf(name?: string): Promise<NamedSetup[]> {
  const { hosts, noSuchHost } = await import("../../hosts/registry.ts");
  const chosen = hosts.filter((host) => name === undefined || host.name === name);
  if (chosen.length === 0) throw new KhalaError("bad-input", noSuchHost(name));
  return Promise.all(chosen.map(async (host) => ({ ...(await host.setup()), name: host.name })));
}

async function run(
  verb: "install" | "uninstall",
  host: string | undefined,
  options: { json?: true; dryRun?: true },
): Promise<void> {
  const request = { setups: await setupsOf(host), named: host !== undefined, dryRun: options.dryRun ?? false };
  const { thisMachine } = await import("../../install/machine.ts");
  const outcome =
    verb === "install"
      ? await (await import("../../install/install.ts")).install(thisMachine(), request)
      : (await import("../../install/uninstall.ts")).uninstall(thisMachine(), request);
  output(options, outcome, () => outcomeLines(outcome, verb === "install" ? "not found" : "not installed"));
  for (const { title, error } of outcome.hosts.filter(({ status }) => status === "refused")) {
    warn(`${title}: ${error}`);
    process.exitCode = 1;
  }
}

export const installCommands = [
  command("install", "add Khala to your agents, or upgrade it", ["install", "install --dry-run"])
    .argument("[host]", "one agent (default: all that are found)")
    .option("--dry-run", "show what would change")
    .action((host, options) => run("install", host, options)),

  command("uninstall", "take Khala out of your agents; projects keep their .khala", ["uninstall"])
    .argument("[host]", "one agent (default: all, and Khala itself)")
    .option("--dry-run", "show what would change")
    .action((host, options) => run("uninstall", host, options)),

  command("doctor", "check the installation and this project, and say how to mend faults", ["doctor"]).action(
    async (options) => {
      const { diagnose } = await import("../../install/doctor.ts");
      const checks = await diagnose(await setupsOf());
      const ok = checks.every(({ status }) => status !== "fail");
      output(options, { ok, checks }, () => checks.map(checkLines).join("\n"));
      if (!ok) process.exitCode = 1;
    },
  ),
];
