// npm run bench:breaks -- [--merges N] [--renames N] [--show] REPO...
// How often real merges are falsely alarmed, and how many breaks made from real renames are found.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import type { Break } from "../src/collisions/breaks/break.ts";
import { findBreaks } from "../src/collisions/breaks/find.ts";
import { gitIn, linesOf } from "../src/git/run.ts";
import { openScratch, type Scratch } from "../src/git/scratch.ts";
import { renamePairs } from "./breaks-renames.ts";
import { printTable } from "./table.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    merges: { type: "string", default: "150" },
    renames: { type: "string", default: "30" },
    show: { type: "boolean" },
  },
});
if (positionals.length === 0) {
  console.error("Give the paths of git repositories with their history. See docs/breaks.md.");
  process.exit(1);
}

async function breaksBetween(scratch: Scratch, ...revisions: string[]): Promise<Break[]> {
  const trees = await scratch.git(["rev-parse", ...revisions.map((revision) => `${revision}^{tree}`)]);
  const [baseline = "", ours = "", theirs = ""] = linesOf(trees);
  return findBreaks(scratch, { baseline, tree: ours }, { baseline, tree: theirs });
}

/** A partial clone may lack a file that one side changes. */
function skipMissingFile(error: Error): undefined {
  if (!error.message.includes("unable to read")) throw error;
  console.error(`Skipped: ${error.message}`);
}

/** The latest merges that git makes without a conflict and in which both sides changed something. Every alarm counts. */
async function replayMerges(scratch: Scratch): Promise<[alarmed: number, merges: number]> {
  let [alarmed, merges] = [0, 0];
  for (const line of linesOf(
    await scratch.projectGit(["rev-list", "--parents", "--min-parents=2", "--max-parents=2", "HEAD"]),
  )) {
    if (merges >= Number(values.merges)) break;
    const [merge, ours = "", theirs = ""] = line.split(" ");
    const [baseline, ...more] = linesOf(
      await scratch.projectGit(["merge-base", "--all", ours, theirs], { mayDiffer: true }),
    );
    if (!baseline || more.length > 0 || baseline === ours || baseline === theirs) continue;
    // Git fails at a conflict, and where a partial clone lacks a file that the merge needs.
    const isClean = await scratch.git(["merge-tree", "--write-tree", ours, theirs]).then(Boolean, () => false);
    if (!isClean) continue;
    const breaks = await breaksBetween(scratch, baseline, ours, theirs).catch(skipMissingFile);
    if (!breaks) continue;
    merges++;
    if (breaks.length > 0) alarmed++;
    if (values.show) for (const found of breaks) console.log(`Alarm at ${merge}: ${JSON.stringify(found)}`);
  }
  return [alarmed, merges];
}

async function replayRenames(scratch: Scratch): Promise<[found: number, renames: number]> {
  let [found, renames] = [0, 0];
  for await (const { baseline, renamed, used, name, description } of renamePairs(scratch, Number(values.renames))) {
    const breaks = await breaksBetween(scratch, baseline, renamed, used).catch(skipMissingFile);
    if (!breaks) continue;
    renames++;
    // A name that is renamed with its file is reported as that file.
    if (breaks.some((other) => other.name === name || /moves|deletes/.test(other.parts[0].does))) found++;
    else if (values.show) console.log(`Missed at ${renamed}: ${description}`);
  }
  return [found, renames];
}

const results: [name: string, ...counts: number[]][] = [];
for (const repository of positionals) {
  const folder = mkdtempSync(join(tmpdir(), "khala-breaks-"));
  try {
    await gitIn(folder)(["clone", "-q", "--shared", "--no-checkout", resolve(repository), "clone"]);
    const scratch = await openScratch(join(folder, "overlap"), join(folder, "clone"));
    results.push([repository, ...(await replayMerges(scratch)), ...(await replayRenames(scratch))]);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
const sum = (column: number): number => results.reduce((total, row) => total + Number(row[column]), 0);
const share = (part = 0, all = 0): string =>
  `${part} of ${all}${all > 0 ? ` (${((100 * part) / all).toFixed(1)}%)` : ""}`;
results.push(["All", sum(1), sum(2), sum(3), sum(4)]);
printTable(
  ["Repository", "Clean merges alarmed", "Breaks found"],
  results.map(([name, alarmed, merges, found, renames]) => [name, share(alarmed, merges), share(found, renames)]),
);
