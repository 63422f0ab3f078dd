import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Sandbox } from "../test/support/sandbox.ts";
import { elapsed } from "./timing.ts";

const FILES = 20_000;
const ROUNDS = 3;

const nameOf = (file: number): string => `src/part-${file % 400}/file-${file}.ts`;
const textOf = (file: number, middle = "base"): string =>
  Array.from({ length: 30 }, (_, line) => `// ${file} ${line === 15 ? middle : line}\n`).join("");

/** The time that `run` takes, and the CPU time of the processes that it starts, which Linux counts in hundredths of a second. */
async function timed(run: () => unknown): Promise<string> {
  const cpuMs = (): number => {
    const fields = readFileSync("/proc/self/stat", "utf8").split(") ")[1]?.split(" ") ?? [];
    return 10 * (Number(fields[13]) + Number(fields[14]));
  };
  const before = cpuMs();
  return `${Math.round(await elapsed(run))} ms, ${cpuMs() - before} ms of CPU`;
}

/** Times the built commands beside git's own checkout of as many files. */
export async function measureCost(box: Sandbox): Promise<void> {
  const main = box.repo("large", Object.fromEntries(Array.from({ length: FILES }, (_, n) => [nameOf(n), textOf(n)])));
  const [a, b] = [box.worktree(main, "a"), box.worktree(main, "b")];
  box.json(a, "join", "a");
  box.json(b, "join", "b");
  const rows = [];
  for (let round = 0; round < ROUNDS; round++) {
    for (const checkout of [a, b]) box.write(checkout, { [nameOf(round)]: textOf(round, checkout) });
    box.json(main, "overlaps");
    const plain = join(box.dir, `plain-${round}`);
    rows.push({
      "git worktree add": await timed(() => box.git(main, "worktree", "add", "--detach", plain)),
      resolve: await timed(() => box.json(b, "resolve", "--as", "b")),
      "resolve --done": await timed(() => {
        box.write(join(b, ".khala-resolve/merged"), { [nameOf(round)]: textOf(round, "both") });
        box.json(b, "resolve", "--done", "--as", "b");
      }),
    });
  }
  console.table(rows);
}
