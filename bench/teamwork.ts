import assert from "node:assert/strict";
import { join } from "node:path";
import { Sandbox } from "../test/support/sandbox.ts";
import type { Corpus } from "./corpus.ts";
import { type Figures, TABLES } from "./figures.ts";
import { GeminiHooks } from "./gemini.ts";
import { withServer } from "./hosted.ts";
import { startSession, timesToWarning } from "./overlap-cost.ts";
import { nameOf, textOf } from "./overlap-project.ts";
import { Spawner } from "./spawned.ts";
import { type Cases, median, time } from "./timing.ts";

const SIZES = [100, 10_000];
const EDITED = 20;

/** Two sessions in worktrees, each with 20 changed files, of which one conflicts. */
async function measureProject(box: Sandbox, files: number, figures: Figures): Promise<void> {
  const column = `${files.toLocaleString("en")} files`;
  const filesFrom = (first: number, count: number, middle?: string): Record<string, string> =>
    Object.fromEntries(Array.from({ length: count }, (_, n) => [nameOf(first + n), textOf(first + n, middle)]));
  const main = box.repo("project", filesFrom(0, files));
  const [a, b] = [box.worktree(main, "a"), box.worktree(main, "b")];
  const spawner = new Spawner(box, b);
  const { run } = spawner;
  const hooksOf = (name: string, cwd: string): GeminiHooks => {
    const hooks = new GeminiHooks(name, cwd, (payload) => spawner.hook(payload));
    hooks.command(name);
    return hooks;
  };
  const [hooksOfA, hooksOfB] = [hooksOf("a", a), hooksOf("b", b)];
  const work = (): void => {
    box.write(a, filesFrom(0, EDITED, "a"));
    hooksOfA.afterEdit(nameOf(0));
    run(["overlaps"]);
  };
  box.write(b, filesFrom(EDITED - 1, EDITED, "b"));
  hooksOfB.afterEdit(nameOf(EDITED));
  work();

  await withServer({ box, cwd: b }, async (server) => {
    await server.command("reviewer");
    const tools: Cases = {
      changes: { run: async () => assert.match(await server.tool("changes", { session: "a" }), /file-0/), most: 5 },
      "resolve, and abort": {
        run: () => server.tool("resolve", {}).then(() => server.tool("resolve", { abort: true })),
        most: 1,
      },
    };
    for (const [row, tool] of Object.entries(tools)) figures.set(TABLES.tools, row, column, await time(tool));
  });

  const commitBoth = (): void => {
    for (const checkout of [a, b]) box.git(checkout, "commit", "-qam", "Work");
    box.git(main, "merge", "-q", "a");
  };
  await spawner.measure(figures, column, {
    overlaps: { run: () => assert.match(run(["overlaps"]), /file-19/) },
    changes: { run: () => assert.match(run(["changes", "a"]), /file-0/) },
    digest: { run: () => run(["digest"]) },
    "news, none": { run: () => run(["news", "--as", "b"]) },
    "hook: the guard lets a commit pass": { run: () => assert.equal(hooksOfB.beforeShell("git commit -am Work"), "") },
    "hook: the guard stops a reset": {
      run: () => assert.match(hooksOfB.beforeShell(`git -C ${a} reset --hard`), /deny/),
      most: 1,
    },
    recover: {
      before: () => {
        box.git(a, "reset", "-q", "--hard");
        hooksOfB.afterShell(`git -C ${a} reset --hard`, "");
        hooksOfA.afterRead(nameOf(0));
      },
      run: () => assert.match(run(["recover", "a"]), /file-0/),
      most: 1,
    },
    resolve: { before: work, run: () => run(["resolve", "--as", "b"]), most: 1 },
    "resolve --done": {
      before: () => box.write(join(b, ".khala-resolve/merged"), filesFrom(EDITED - 1, 1, "both")),
      run: () => run(["resolve", "--done", "--as", "b"]),
      most: 1,
    },
    merge: { before: commitBoth, run: () => assert.match(run(["merge", "b"], { cwd: main }), /Resolved/), most: 1 },
  });
  if (files >= 10_000) figures.set(TABLES.warning, "median", column, await timeWarning(box, main));
}

async function timeWarning(box: Sandbox, main: string): Promise<number> {
  const start = (name: string): ReturnType<typeof startSession> => startSession(box, box.worktree(main, name), name);
  const sessions = [await start("c"), await start("d")] as const;
  try {
    return median(await timesToWarning(...sessions));
  } finally {
    await Promise.all(sessions.map(({ client }) => client.close()));
  }
}

/** What depends on the size of the checkout, and not on that of the store. */
export async function measureTeamwork(_corpus: Corpus, figures: Figures): Promise<void> {
  for (const files of SIZES) {
    const box = new Sandbox();
    await measureProject(box, files, figures).finally(() => box.remove());
  }
}
