import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join, win32 } from "node:path";
import { expect, test } from "vitest";
import { pathBelow } from "../../src/store/paths.ts";
import { sandbox } from "../support/fixture.ts";

/** Writes from a folder, and returns those of the candidates that then hold a stream. */
function storesAfterWriting(box, cwd, candidates, env = {}) {
  expect(box.khala(cwd, ["log", "Hello", "--as", "a"], { env }).stderr).toBe("");
  return candidates.filter((folder) => existsSync(join(folder, ".khala/stream.jsonl")));
}

test("subfolders, links and linked worktrees share the main checkout's store, which git ignores", () => {
  const box = sandbox();
  const root = box.repo("my 프로젝트", { "deep/er/file": "" });
  const worktree = box.worktree(root, "feature/x");
  symlinkSync(root, join(box.dir, "link"), "junction");
  for (const cwd of [join(root, "deep/er"), join(worktree, "deep"), join(box.dir, "link")]) {
    expect(storesAfterWriting(box, cwd, [root, worktree, join(root, "deep/er")])).toEqual([root]);
  }
  expect(box.json(root, "stream").stream).toHaveLength(3);
  expect(box.git(root, "status", "--porcelain")).toBe("");
  expect(box.json(worktree, "share", "Title", "Body.", "--as", "a").branch).toBe("feature/x");
});

test("a bare repository's worktrees share its git folder", () => {
  const box = sandbox();
  const bare = join(box.dir, "bare.git");
  box.git(box.dir, "clone", "--bare", box.repo(), bare);
  const worktrees = [box.worktree(bare, "a"), box.worktree(bare, "b")];
  for (const cwd of [...worktrees, bare])
    expect(storesAfterWriting(box, cwd, [bare, box.dir, ...worktrees])).toEqual([bare]);
});

test("a submodule is a project of its own, shared with its worktrees", () => {
  const box = sandbox();
  const outer = box.repo("outer");
  box.git(outer, "-c", "protocol.file.allow=always", "submodule", "add", box.repo("inner"), "inner");
  const inner = join(outer, "inner");
  const worktree = box.worktree(inner, "a");
  for (const cwd of [inner, worktree]) expect(storesAfterWriting(box, cwd, [outer, inner, worktree])).toEqual([inner]);
});

test("without git it is the folder where work started, found again from below", () => {
  const box = sandbox();
  const [root, below] = [box.folder("plain"), box.folder("plain/sub")];
  for (const cwd of [root, below]) expect(storesAfterWriting(box, cwd, [root, below])).toEqual([root]);
});

test("the home folder is never reached by walking up", () => {
  const box = sandbox();
  box.git(box.home, "init");
  mkdirSync(join(box.home, ".khala"));
  const folder = box.folder("home/notes");
  expect(storesAfterWriting(box, folder, [box.home, folder])).toEqual([folder]);
});

test("KHALA_DIR names the store", () => {
  const box = sandbox();
  const [root, elsewhere] = [box.repo(), join(box.dir, "else/where")];
  expect(storesAfterWriting(box, root, [root, elsewhere], { KHALA_DIR: join(elsewhere, ".khala") })).toEqual([
    elsewhere,
  ]);
});

test("reading creates nothing", () => {
  const box = sandbox();
  const root = box.repo();
  for (const command of ["insights", "stream", "search", "auto"]) box.json(root, command);
  expect([".khala", ".git/khala"].filter((path) => existsSync(join(root, path)))).toEqual([]);
});

test.each([
  ["c:\\Work\\app\\src\\a.ts", "src/a.ts"],
  ["C:/work/app/..b/a.ts", "..b/a.ts"],
  ["C:\\work\\app\\결제.ts".normalize("NFD"), "결제.ts"],
  ["C:\\work\\application\\a.ts", undefined],
  ["D:\\work\\app\\a.ts", undefined],
  ["\\\\server\\share\\a.ts", undefined],
])("the Windows path %s is stored as %s", (given, stored) => {
  expect(pathBelow("C:\\work\\app", given, win32)).toBe(stored);
});

test("status compares separate clones that share a store", () => {
  const box = sandbox();
  const first = box.repo("first", { "notes.txt": "one\n" });
  box.git(box.dir, "clone", "-q", first, "second");
  const env = { KHALA_DIR: join(box.dir, "shared") };
  for (const name of ["first", "second"]) {
    box.khala(join(box.dir, name), ["join", name], { env });
    box.write(join(box.dir, name), { "notes.txt": `${name}\n` });
  }
  const { conflicts } = JSON.parse(box.khala(first, ["status", "--json"], { env }).stdout);
  expect(conflicts).toMatchObject([{ path: "notes.txt", sessions: ["first", "second"] }]);
});
