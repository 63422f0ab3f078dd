import assert from "node:assert/strict";
import type { Figures } from "./figures.ts";
import { GeminiHooks } from "./gemini.ts";
import { NOTES, type Site } from "./site.ts";
import { Spawner } from "./spawned.ts";
import type { Cases } from "./timing.ts";

/** What reads or rewrites both files whole, a session's first hook after that, and what sets up the sandbox's home. */
export function measureUpkeep(site: Site, figures: Figures): Promise<void> {
  const spawner = new Spawner(site.box, site.cwd);
  const { run } = spawner;
  const hooks = new GeminiHooks("upkeep", site.cwd, (payload) => spawner.hook(payload));
  const step = (): string => hooks.afterRead(NOTES[0] as string);
  const cases: Cases = {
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
