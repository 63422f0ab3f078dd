import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { removeStoredIndex } from "../src/insights/stored-index.ts";
import { type Figures, TABLES } from "./figures.ts";
import { GeminiHooks } from "./gemini.ts";
import { idle, withServer } from "./hosted.ts";
import { NOTES, type Site } from "./site.ts";
import { Spawner } from "./spawned.ts";
import { type Cases, peakMegabytes } from "./timing.ts";

function weighIndexing(site: Site, figures: Figures): Promise<void> {
  removeStoredIndex(site.khala.project);
  return withServer(site, async (server) => {
    await server.command(`indexer ${site.corpus.query()}`);
    await idle(site.size);
    figures.set(TABLES.memory, "mcp, building the index", site.label, peakMegabytes(server.rpc.child.pid));
  });
}

/** What reads or rewrites both files whole, a session's first hook after that, and what sets up the sandbox's home. */
export async function measureUpkeep(site: Site, figures: Figures): Promise<void> {
  await weighIndexing(site, figures);
  const spawner = new Spawner(site.box, site.cwd);
  const { run } = spawner;
  const hooks = new GeminiHooks("upkeep", site.cwd, (payload) => spawner.hook(payload));
  const step = (): string => hooks.afterRead(NOTES[0] as string);
  const { path } = site.khala.project.insights;
  const rewrite = (change: (text: string) => string) => (): void =>
    writeFileSync(path, change(readFileSync(path, "utf8")));
  const cases: Cases = {
    "hook: the first after an insight was cut by hand": {
      before: rewrite((text) => text.replace(/^### .*?\n---\n/ms, "")),
      run: step,
      most: 1,
    },
    "hook: the second after that": { run: step, most: 1 },
    "hook: the first after every line end changed": {
      before: rewrite((text) => text.replaceAll("\n", "\r\n")),
      run: step,
      most: 1,
    },
    install: { run: () => run(["install", "claude"]) },
    // It exits with 1 where it finds no client on the PATH.
    doctor: { run: () => assert.ok(JSON.parse(run(["doctor", "--json"], { mayFail: true }))) },
    uninstall: { before: () => run(["install", "claude"]), run: () => run(["uninstall"]) },
    "restore, nothing lost": { run: () => run(["restore"]) },
    purge: { before: () => site.makeNews(), run: (id) => run(["purge", id, "--yes"]) },
    "hook: the first after a purge": { run: step, most: 1 },
    "hook: the first after git clean": {
      before: () => site.box.git(site.cwd, "clean", "-fdxq"),
      run: () => assert.match(step(), /vanished/),
      most: 1,
    },
    "hook: the second after git clean": { run: step, most: 1 },
  };
  hooks.command("upkeep");
  return spawner.measure(figures, site.label, cases, site.size > 10_000 ? 1 : 3);
}
