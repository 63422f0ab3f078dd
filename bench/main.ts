import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Command, InvalidArgumentError, Option } from "@commander-js/extra-typings";
import { BIN, ROOT } from "../test/support/sandbox.ts";
import { measureCommands } from "./cli.ts";
import { measureCodex } from "./codex.ts";
import { Corpus } from "./corpus.ts";
import { Figures } from "./figures.ts";
import { measureEndurance, measureFootprint } from "./footprint.ts";
import { measureHooks } from "./hooks.ts";
import { measureClaude, measureHosts } from "./hosts.ts";
import { measureLibrary } from "./library.ts";
import { measureOpenCode } from "./opencode.ts";
import { measurePeers } from "./peers.ts";
import { measureProtocol } from "./protocol.ts";
import { measureServer } from "./server.ts";
import { Site } from "./site.ts";
import { printTargets } from "./targets.ts";
import { measureTeamwork } from "./teamwork.ts";
import { measureUpkeep } from "./upkeep.ts";
import { measureWeb } from "./web.ts";

/** Run for each size and each number of sessions. */
const BY_SIZE = {
  cli: measureCommands,
  hooks: measureHooks,
  library: measureLibrary,
  web: measureWeb,
  codex: measureCodex,
  opencode: measureOpenCode,
  server: measureServer,
  upkeep: measureUpkeep,
};
const ONCE = {
  teamwork: measureTeamwork,
  footprint: measureFootprint,
  endurance: measureEndurance,
  claude: measureClaude,
  hosts: measureHosts,
  protocol: measureProtocol,
  peers: measurePeers,
};
const SECTIONS = Object.keys({ ...BY_SIZE, ...ONCE });

function numbers(least: number): (text: string) => number[] {
  return (text) => {
    const values = text.split(",").map(Number);
    if (values.every((value) => Number.isInteger(value) && value >= least)) return values.sort((a, b) => a - b);
    throw new InvalidArgumentError(`Give whole numbers of ${least} or more, with commas between them.`);
  };
}

const program = new Command("npm run bench --")
  .argument("[repositories...]", "git histories to take the text from (default: Khala's own)")
  .addOption(new Option("--only <sections...>", "what to measure").choices(SECTIONS).default(SECTIONS, "all"))
  .option("--sizes <counts>", "how many insights", numbers(100), [100, 10_000, 100_000])
  .option("--sessions <counts>", "how many live sessions", numbers(2), [2, 50])
  .option("--peers <folder>", "install the peers here, and keep them for the next run")
  .parse();
const { only, sizes, sessions, peers } = program.opts();
if (!existsSync(BIN)) program.error("There is no build to measure. Run: npm run build");
// It would send the benchmark's entries to a real store.
delete process.env.KHALA_DIR;
// The stores take hundreds of megabytes, which an interrupted run must not leave behind.
const scratch = mkdtempSync(join(tmpdir(), "khala-bench-"));
process.env.TMPDIR = scratch;
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

const fromCaller = (path: string): string => resolve(process.env.INIT_CWD ?? "", path);
const repositories = program.args.length > 0 ? program.args.map(fromCaller) : [ROOT];
const corpus = new Corpus(repositories);
const figures = new Figures();

// An interrupted run still shows what it has.
process.on("exit", () => {
  console.log(`\nNode ${process.version} on ${process.platform}, ${cpus().length} × ${cpus()[0]?.model}.`);
  console.log(
    `Text from ${corpus.commits.length} commits of ${repositories.join(", ")}, recombined for larger stores.`,
  );
  console.log("Times are medians. A column is insights × live sessions, with ten stream lines to an insight.");
  figures.print();
  printTargets(figures);
});

/** One section's failure loses no other's figures. */
async function attempt(label: string, measure: () => Promise<void>): Promise<void> {
  console.error(`${Math.round(process.uptime())} s: ${label}`);
  await measure().catch((error) => {
    console.error(error);
    process.exitCode = 1;
  });
}

for (const size of sizes) {
  let site: Site | undefined;
  for (const count of sessions) {
    for (const [name, measure] of Object.entries(BY_SIZE)) {
      // Upkeep does not depend on the sessions, and comes last because it rewrites the files under them.
      if (!only.includes(name) || (name === "upkeep" && count !== sessions.at(-1))) continue;
      await attempt(`${name}, ${size} insights, ${count} sessions`, async () => {
        if (!site || site.isWorn) {
          site?.box.remove();
          site = new Site(corpus, size);
        }
        site.populate(count);
        await measure(site, figures);
      });
    }
  }
  site?.box.remove();
}
for (const [name, measure] of Object.entries(ONCE)) {
  if (only.includes(name)) await attempt(name, () => measure(corpus, figures, peers && fromCaller(peers)));
}
