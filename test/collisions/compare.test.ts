import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { compared } from "./compared.ts";
import { numbered } from "./repository.ts";

function stubEnv(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

const contents = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => !name.includes("khala/") && statSync(join(folder, name)).isFile())
    .map((name) => [name, readFileSync(join(folder, name), "latin1")]);

test("the repository is left as it was, whatever its settings, hooks, locks and GIT_ variables", async () => {
  const { a, b, box, main, edit, git, compare } = compared({ ".gitattributes": "*.txt merge=mine diff=mine\n" });
  const trace = `touch "${join(box.dir, "ran")}"`;
  edit(a, 5, "a");
  edit(b, 5, "b");
  git(a, "update-index", "--split-index");
  box.write(main, { ".git/hooks/post-index-change": `#!/bin/sh\n${trace}\n`, ".git/worktrees/b/index.lock": "x" });
  chmodSync(join(main, ".git/hooks/post-index-change"), 0o755);
  const settings = {
    "merge.mine.driver": trace,
    "diff.mine.textconv": trace,
    "diff.external": trace,
    "core.fsmonitor": trace,
    "core.splitIndex": "true",
    "color.ui": "always",
    "commit.gpgSign": "true",
    "diff.noprefix": "true",
    "status.showUntrackedFiles": "no",
  };
  for (const setting of Object.entries(settings)) git(main, "config", ...setting);
  stubEnv({ GIT_DIR: join(main, ".git"), GIT_INDEX_FILE: join(main, ".git/index"), GIT_WORK_TREE: main });
  const before = contents(box.dir);
  expect(await compare()).toEqual(["conflict edit app.txt:5-5 app.txt:5-5"]);
  expect(contents(box.dir)).toEqual(before);
});

test("secret and huge files are compared without being copied", async () => {
  const { a, b, box, git, home, compare, keepScans } = compared();
  keepScans();
  const huge = Buffer.alloc(9 << 20, "huge\n");
  box.write(a, { ".env": "KEY=a\n", "dump.sql": huge, "plain.txt": "copied\n" });
  box.write(b, { ".env": "KEY=b\n", "dump.sql": huge });
  expect(await compare()).toEqual(["conflict add .env .env", "clean add dump.sql dump.sql"]);
  const scratch = readdirSync(home).find((name) => name.startsWith("scratch"));
  const isStored = (file) => {
    const id = git(a, "hash-object", file);
    return existsSync(join(home, scratch, "objects", id.slice(0, 2), id.slice(2)));
  };
  expect([".env", "dump.sql", "plain.txt"].map(isStored)).toEqual([false, false, true]);
  expect(statSync(home).mode & 0o077).toBe(0);
});

test("old copies are removed", async () => {
  const { box, home, compare, keepScans } = compared();
  keepScans();
  box.write(home, { "scratch-1/objects/old": "" });
  await compare();
  expect(existsSync(join(home, "scratch-1"))).toBe(false);
});

test("ignored files, .khala and nested worktrees do not count", async () => {
  const { a, b, box, git, commit, compare } = compared({ ".gitignore": "*.log\n", ".khala/insights.md": "" });
  for (const checkout of [a, b]) {
    box.write(checkout, { ".khala/insights.md": checkout });
    commit(checkout);
    box.write(checkout, { "out.log": checkout, ".khala/stream.jsonl": checkout });
    git(checkout, "worktree", "add", "--detach", "nested");
  }
  expect(await compare()).toEqual([]);
});

test("odd file names", async () => {
  const names = ["--all", ":(top)x", "[id]/*.txt", 'a "b"\tc\nd', "한글 파일.txt"];
  const { a, b, edit, compare } = compared(Object.fromEntries(names.map((name) => [name, numbered(5, name[0])])));
  for (const checkout of [a, b]) {
    for (const name of names) edit(checkout, 2, checkout, name);
    if (process.platform === "linux") writeFileSync(Buffer.from(`${checkout}/\xff`, "latin1"), checkout, "utf8");
  }
  const lines = await compare();
  expect(lines.slice(0, 5)).toEqual(names.map((name) => `conflict edit ${name}:2-2 ${name}:2-2`));
  if (process.platform === "linux") expect(lines[5]).toBe("conflict add \ufffd:1-1 \ufffd:1-1");
});

test("a folder that became a link, and a sparse checkout", async () => {
  const { a, b, edit, git, compare } = compared({ "lib/x.txt": numbered(5), "docs/y.txt": numbered(5, "y") });
  git(a, "sparse-checkout", "set", "lib");
  rmSync(join(a, "lib"), { recursive: true });
  symlinkSync("..", join(a, "lib"));
  edit(b, 2, "b", "docs/y.txt");
  expect(await compare()).toEqual([]);
  edit(b, 2, "b", "lib/x.txt");
  expect(await compare()).toContain("conflict delete lib/x.txt lib/x.txt:2-2");
});

test("submodules count by their uncommitted edits and their commit", async () => {
  const { a, b, box, main, git, commit, compare } = compared();
  const allow = ["-c", "protocol.file.allow=always"];
  git(main, ...allow, "submodule", "add", box.repo("library"), "library");
  commit(main);
  for (const checkout of [a, b]) {
    git(checkout, "merge", "main");
    git(checkout, ...allow, "submodule", "update", "--init");
    box.write(checkout, { "library/README.md": checkout });
  }
  expect(await compare()).toEqual(["conflict edit library/README.md:1-1 library/README.md:1-1"]);
  box.write(b, { "library/README.md": "A project\n", "library/new.txt": "new\n" });
  expect(await compare()).toEqual([]);
  box.write(b, { "library/README.md": "committed\n" });
  commit(join(b, "library"));
  expect(await compare()).toEqual(["conflict edit library/README.md:1-1 library/README.md:1-1"]);
  commit(join(a, "library"));
  expect(await compare()).toEqual(["conflict binary library library"]);
});

test("an edit that keeps the size and second of the checkout is seen", async () => {
  const { a, b, edit, compare } = compared();
  edit(a, 5, "aaaa 5");
  edit(b, 5, "bbbb 5");
  await new Promise((resolve) => setTimeout(resolve, 1100));
  expect(await compare()).toEqual(["conflict edit app.txt:5-5 app.txt:5-5"]);
});

test("a checkout in a rebase, a missing one and an unborn one leave the others compared", async () => {
  const { a, b, box, main, edit, git, commit, findings } = compared();
  const [rebasing, unborn, gone] = ["rebasing", "unborn", "gone"].map((name) => box.worktree(main, name));
  box.json(gone, "join", "gone");
  rmSync(gone, { recursive: true });
  for (const checkout of [a, b, rebasing, main]) {
    edit(checkout, 5, checkout);
    commit(checkout);
  }
  expect(() => git(rebasing, "rebase", "main")).toThrow();
  git(unborn, "checkout", "--orphan", "fresh");
  const { sides: work, comparisons } = await findings();
  expect(work.flatMap(({ problem }) => problem ?? [])).toEqual(["its folder is gone", "a rebase is in progress"]);
  expect(comparisons.filter(({ overlaps }) => overlaps.length > 0).map(({ sides }) => sides)).toEqual([
    [a, b],
    [a, "refs/heads/main"],
    [b, "refs/heads/main"],
  ]);
});

test("checks at the same time agree", async () => {
  const { a, b, edit, compare } = compared();
  edit(a, 5, "a");
  edit(b, 5, "b");
  const results = await Promise.all([compare(), compare(), compare(), compare()]);
  expect(results.flat()).toEqual(Array(4).fill("conflict edit app.txt:5-5 app.txt:5-5"));
});
