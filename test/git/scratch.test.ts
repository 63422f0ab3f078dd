import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { treeOf } from "../../src/git/edit-tree.ts";
import { mergeConflicts } from "../../src/git/merge-tree.ts";
import { openScratch } from "../../src/git/scratch.ts";
import { takeSnapshot } from "../../src/git/snapshot.ts";
import { repository } from "../collisions/repository.ts";
import { requireProgram } from "../support/fixture.ts";

const filesIn = (folder) => readdirSync(folder, { recursive: true });

test("a snapshot that ends leaves alone the LFS copy that another is still making", async (context) => {
  requireProgram(context, "git-lfs");
  const { a, b, box, main, git } = repository({ ".gitattributes": "*.psd filter=lfs -text\n" });
  const gate = join(box.dir, "gate");
  const waitAtGate = `while [ -d '${box.dir}' ] && [ ! -e '${gate}' ]; do sleep 0.05; done`;
  git(main, "config", "filter.lfs.clean", `{ cat; ${waitAtGate}; } | git-lfs clean -- %f`);
  git(main, "config", "filter.lfs.required", "true");
  // The machine's own settings may name a long-running filter, which git would prefer.
  vi.stubEnv("GIT_CONFIG_NOSYSTEM", "1");
  vi.stubEnv("HOME", box.home);
  onTestFinished(() => void vi.unstubAllEnvs());
  const scratch = await openScratch(box.folder("state"), main);
  box.write(b, { "art.psd": randomBytes(1 << 16) });

  const slow = takeSnapshot(scratch, b);
  await expect.poll(() => filesIn(scratch.dir).join("\n"), { timeout: 60_000 }).toMatch(/\/tmp\/\d+/);
  await takeSnapshot(scratch, a);
  scratch.sweep(new Set());
  writeFileSync(gate, "");
  expect((await slow).files).toMatchObject([{ name: "art.psd" }]);
  expect(filesIn(scratch.dir).filter((name) => statSync(join(scratch.dir, name)).size >= 1 << 16)).toEqual([]);
});

test("a sweep removes only what no git can still be using", async () => {
  const { a, box, main, edit } = repository();
  const scratch = await openScratch(box.folder("state"), main);
  edit(a, 5, "a");
  const { tree } = await takeSnapshot(scratch, a);
  const leftOver = await scratch.withIndex(async (index) => {
    await scratch.git(["read-tree", tree], { env: { GIT_INDEX_FILE: index } });
    scratch.sweep(new Set());
    expect((await scratch.git(["write-tree"], { env: { GIT_INDEX_FILE: index } })).trim()).toBe(tree);
    return index;
  });

  mkdirSync(leftOver, { recursive: true });
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60 * 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  scratch.sweep(new Set());
  expect(existsSync(leftOver)).toBe(false);
  await expect(scratch.git(["cat-file", "-e", tree])).rejects.toThrow();
});

test("a merge does not take info/attributes away from one that is under way", async () => {
  const { a, b, box, main, edit } = repository();
  box.write(main, { ".git/info/attributes": "app.txt merge=union\n" });
  const scratch = await openScratch(box.folder("state"), main);
  for (const checkout of [a, b]) edit(checkout, 5, checkout);
  const [ours, theirs] = await Promise.all([a, b].map((checkout) => takeSnapshot(scratch, checkout)));
  const trees = [await treeOf(scratch, ours.head), ours.tree, theirs.tree];
  const written = () => statSync(join(scratch.dir, "info/attributes"), { bigint: true }).ctimeNs;
  expect(await mergeConflicts(scratch, trees, a)).toEqual([]);
  const first = written();
  expect(await mergeConflicts(scratch, trees, a)).toEqual([]);
  expect(written()).toBe(first);
});
