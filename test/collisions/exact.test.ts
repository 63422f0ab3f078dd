import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, chmodSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { requireProgram, sandbox } from "../support/fixture.ts";
import { useRecentGit } from "../support/recent-git.ts";
import { compared } from "./compared.ts";
import { numbered, repository } from "./repository.ts";
import { joinedByCommand, session } from "./sessions.ts";

const bytesIn = (folder) =>
  (existsSync(folder) ? readdirSync(folder, { recursive: true }) : [])
    .map((name) => statSync(join(folder, name)))
    .reduce((sum, stat) => sum + (stat.isFile() ? stat.size : 0), 0);

function bloblessClone(option = "--filter=blob:none") {
  const repo = repository({ "third.txt": numbered(40, "third"), "moves.txt": numbered(40, "moves") });
  const { box, main, git } = repo;
  git(main, "config", "uploadpack.allowFilter", "true");
  const clone = box.folder("clone");
  git(main, "clone", "-q", option, `file://${main}`, clone);
  const [c, d] = ["c", "d"].map((name) => box.worktree(clone, name));
  box.json(c, "join", "auth");
  box.json(d, "join", "db");
  return { ...repo, clone, c, d };
}

test("in a blobless clone, changes shows the files that git has and names the others", () => {
  const { box, main, clone, c, d, edit, git, commit } = bloblessClone();
  edit(c, 20, "by auth");
  git(main, "mv", "moves.txt", "moved.txt");
  edit(main, 2, "upstream", "moved.txt");
  commit(main);
  git(clone, "fetch");
  expect(box.json(d, "changes", "auth").changes).toMatchObject([{ paths: ["app.txt"], problem: null }]);
  expect(box.json(c, "changes", "origin/main").changes).toMatchObject([
    {
      paths: ["moved.txt", "moves.txt"],
      diff: expect.stringContaining("deleted file"),
      problem: "this partial clone has not fetched moved.txt",
    },
  ]);
});

test("a blobless clone after a fetch: siblings are compared, and what was not fetched is said once", () => {
  const { box, main, clone, c, d, edit, git, commit } = bloblessClone();
  for (const checkout of [c, d]) edit(checkout, 20, checkout);
  commit(c);
  edit(main, 2, "upstream");
  git(main, "mv", "moves.txt", "moved.txt");
  edit(main, 2, "upstream", "moved.txt");
  git(main, "rm", "third.txt");
  commit(main);
  git(clone, "fetch");
  const before = bytesIn(join(clone, ".git/objects"));

  const { text } = box.json(c, "news", "--as", "auth");
  expect(text).toContain("Merge conflict ahead with db");
  expect(text).toContain("- origin/main: both change app.txt, which this partial clone has not fetched.");
  expect(box.json(c, "news", "--as", "auth").text).toBe("");
  expect(bytesIn(join(clone, ".git/objects"))).toBe(before);
  edit(d, 20, "line 20");
  const { stdout, stderr } = box.khala(c, ["overlaps"]);
  expect(stdout).not.toContain("No overlaps");
  expect(box.khala(c, ["status"]).stdout).toContain("Not all work could be compared");
  expect(stderr).toContain("was not fully compared with [origin/main]");
  expect(existsSync(join(clone, ".git/khala/errors.json"))).toBe(false);
});

test("a blobless clone needs no content to know that a file was deleted", () => {
  const { box, main, clone, c, edit, git, commit } = bloblessClone();
  for (const file of ["app.txt", "third.txt"]) edit(c, 20, "c", file);
  edit(main, 2, "upstream");
  git(main, "rm", "third.txt");
  commit(main);
  git(clone, "fetch");
  expect(box.json(c, "overlaps").overlaps).toMatchObject([{ path: "third.txt", conflict: true, kind: "delete" }]);
});

test.each([
  ["--filter=tree:0", [], "this partial clone has not fetched"],
  ["--depth=1", ["--depth=1"], "they have no commit in common"],
])("a clone with %s compares siblings, and says that it cannot compare what it fetched", (option, fetch, reason) => {
  const { box, main, clone, c, d, edit, git, commit } = bloblessClone(option);
  for (const checkout of [c, d, main]) edit(checkout, 20, checkout);
  for (const checkout of [c, main]) commit(checkout);
  git(clone, "fetch", ...fetch);
  const { text } = box.json(c, "news", "--as", "auth");
  expect(text).toContain("Merge conflict ahead with db");
  expect(text).toContain(`- origin/main: ${reason}`);
  expect(existsSync(join(clone, ".git/khala/errors.json"))).toBe(false);
});

test("a same-size edit far into a large file", async () => {
  const large = Buffer.alloc(9 << 20, "\0large");
  const changed = (at: number) => Buffer.from(large).fill("x", at, at + 1);
  const { a, b, box, compare } = compared({ "tracked.bin": large });
  box.write(a, { "tracked.bin": changed(5 << 20), "new.bin": changed(5 << 20) });
  box.write(b, { "tracked.bin": changed(6 << 20), "new.bin": changed(6 << 20) });
  expect(await compare()).toEqual(["conflict add new.bin new.bin", "conflict binary tracked.bin tracked.bin"]);
});

test("merge=union counts in a nested .gitattributes and in info/attributes", async () => {
  const files = { "docs/.gitattributes": "NEWS merge=union\n", "docs/NEWS": numbered(5), NEWS: numbered(5, "top") };
  const { a, b, box, main, edit, compare } = compared(files);
  for (const checkout of [a, b]) for (const file of ["docs/NEWS", "NEWS"]) edit(checkout, 2, checkout, file);
  expect(await compare()).toEqual(["conflict edit NEWS:2-2 NEWS:2-2", "clean edit docs/NEWS:2-2 docs/NEWS:2-2"]);
  box.write(main, { ".git/info/attributes": "/NEWS merge=union\n" });
  expect((await compare())[0]).toBe("clean edit NEWS:2-2 NEWS:2-2");
});

test.each([".env.example", ".env"])("one identical new %s is clean, staged or committed on one side", async (name) => {
  const { a, b, box, git, commit, compare } = compared();
  for (const checkout of [a, b]) box.write(checkout, { [name]: "KEY=\n" });
  git(a, "add", name);
  expect(await compare()).toEqual([expect.stringMatching(/^clean add/)]);
  commit(a);
  expect(await compare()).toEqual([expect.stringMatching(/^clean add/)]);
  box.write(b, { [name]: "KEY=b\n" });
  expect(await compare()).toEqual([expect.stringMatching(/^conflict add/)]);
});

test("a file with CRLF in the repository keeps it under text=auto", async () => {
  const { a, b, box, main, edit, compare } = compared({ "dos.txt": numbered(20).replaceAll("\n", "\r\n") });
  box.write(main, { ".git/info/attributes": "* text=auto\n" });
  edit(a, 2, "a\r", "dos.txt");
  edit(b, 15, "b\r", "dos.txt");
  expect(await compare()).toEqual(["clean edit dos.txt:2-2 dos.txt:15-15"]);
});

test("files named like secrets are not copied", async () => {
  const { a, box, git, home, findings, keepScans } = compared();
  const names = [".envrc", "credentials.json", "infra/terraform.tfstate", "prod.tfvars", "config/secrets.yml"];
  box.write(a, Object.fromEntries([...names, "src/secrets.ts"].map((name) => [name, name])));
  keepScans();
  expect((await findings()).sides.flatMap(({ uncopied }) => uncopied).sort()).toEqual(names.sort());
  const isStored = (name) =>
    existsSync(join(home, "scratch/objects", git(a, "hash-object", name).replace(/^../, "$&/")));
  expect([...names, "src/secrets.ts"].filter(isStored)).toEqual(["src/secrets.ts"]);
});

test.each([
  ["LF", "\n"],
  ["CRLF that git converts", "\r\n"],
])("a tracked file named like a secret is merged by its lines, which are not copied (%s)", async (_, end) => {
  const { a, b, box, main, git, home, commit, compare, keepScans } = compared({ ".envrc": numbered(20) });
  box.write(main, { ".git/info/attributes": "* text=auto\n" });
  keepScans();
  const write = (checkout, changes) => {
    const text = numbered(20).replace(/line (\d+)/g, (line, number) => changes[number] ?? line);
    box.write(checkout, { ".envrc": text.replaceAll("\n", end) });
  };
  write(a, { 2: "private-a", 10: "both" });
  write(b, { 18: "private-b", 10: "both" });
  expect(await compare()).toEqual(["clean edit .envrc:2-2:10-10 .envrc:10-10:18-18"]);
  write(b, { 3: "private-b" });
  git(b, "add", "-A");
  expect(await compare()).toEqual(["conflict edit .envrc:2-2 .envrc:3-3"]);

  const scratch = join(home, "scratch");
  const files = readdirSync(join(home, ".."), { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
  const stored = files.map(({ parentPath, name }) => {
    const id = `${basename(parentPath)}${name}`;
    return /^\w{40}$/.test(id) ? git(scratch, "cat-file", "-p", id) : readFileSync(join(parentPath, name), "utf8");
  });
  expect(stored.join()).toContain("line 1\nmasked ");
  expect(stored.join()).not.toContain("private-");

  write(b, { 10: "both" });
  commit(b);
  expect(await compare()).toEqual(["clean edit .envrc:2-2:10-10 .envrc:10-10"]);
  write(a, { 10: "another" });
  expect(await compare()).toEqual(["conflict edit .envrc:10-10 .envrc:10-10"]);
});

test("a tracked key that is binary, or only gets another mode, is compared without a copy", async () => {
  const { a, b, box, git, home, compare, keepScans } = compared({ "site.p12": "\0old", id_rsa: "old" });
  keepScans();
  chmodSync(join(a, "id_rsa"), 0o700);
  box.write(a, { "site.p12": "\0a" });
  box.write(b, { "site.p12": "\0b", id_rsa: "new" });
  expect(await compare()).toEqual(["clean edit id_rsa id_rsa:1-1", "conflict binary site.p12 site.p12"]);
  const id = git(a, "hash-object", "site.p12");
  expect(existsSync(join(home, "scratch/objects", id.replace(/^../, "$&/")))).toBe(false);
});

test("a large file that grows is kept twice at most", async () => {
  const { a, box, home, findings, keepScans } = compared();
  keepScans();
  box.write(a, { "data.bin": randomBytes(1 << 20) });
  for (let round = 0; round < 6; round++) {
    appendFileSync(join(a, "data.bin"), "more");
    await findings();
  }
  expect(bytesIn(home)).toBeLessThan(2.5 * (1 << 20));
});

test("the hourly sweep drops old copies and keeps the latest two", async () => {
  const { a, b, git, edit, home, compare, keepScans } = compared();
  keepScans();
  edit(b, 5, "b");
  const ids = [];
  for (const text of ["first", "second", "third"]) {
    edit(a, 5, text);
    ids.push(git(a, "hash-object", "app.txt"));
    await compare();
  }
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 2 * 60 * 60_000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  // Without a process, a session that is silent for an hour is gone.
  session(a, "lead");
  expect(await compare()).toEqual(["conflict edit app.txt:5-5 app.txt:5-5"]);
  const isStored = (id) => existsSync(join(home, "scratch/objects", id.replace(/^../, "$&/")));
  expect(ids.map(isStored)).toEqual([false, true, true]);
});

test("git LFS keeps no copy for a check", async (context) => {
  requireProgram(context, "git-lfs");
  const { a, b, box, main, home, git, commit, compare, keepScans } = compared();
  git(main, "lfs", "install", "--local");
  git(main, "lfs", "track", "*.psd");
  box.write(main, { "art.psd": randomBytes(1 << 20) });
  commit(main);
  for (const checkout of [a, b]) git(checkout, "merge", "main");
  keepScans();
  const before = bytesIn(join(main, ".git/lfs"));
  for (const checkout of [a, b]) box.write(checkout, { "art.psd": randomBytes(1 << 20) });
  expect(await compare()).toEqual([expect.stringMatching(/^conflict \w+ art.psd/)]);
  // The second version is also looked at for lost work, and a join lists the changed files.
  box.write(a, { "art.psd": randomBytes(1 << 20) });
  await compare();
  box.json(b, "join", "db");
  expect(bytesIn(join(main, ".git/lfs"))).toBe(before);
  expect(bytesIn(home) + bytesIn(box.env.TMPDIR)).toBeLessThan(1 << 19);
});

test("a merged copy can be made beside an uncommitted LFS file", (context) => {
  requireProgram(context, "git-lfs");
  const { a, b, box, main, git, edit, commit } = joinedByCommand();
  git(main, "lfs", "install", "--local");
  git(main, "lfs", "track", "*.psd");
  box.write(main, { "old.psd": "committed" });
  commit(main);
  for (const checkout of [a, b]) {
    git(checkout, "merge", "main");
    edit(checkout, 20, checkout);
  }
  box.write(b, { "new.psd": "uncommitted" });
  const { folder, conflicts } = box.json(a, "resolve");
  expect([conflicts, readFileSync(join(folder, "old.psd"), "utf8")]).toEqual([["app.txt"], "committed"]);
  box.write(folder, { "app.txt": "settled\n" });
  expect(box.json(a, "resolve", "--done").recorded).toEqual(["app.txt"]);
});

test("no conflict is missed while git gc runs", async () => {
  const { a, b, box, main, edit, git, commit, compare, keepScans } = compared();
  keepScans();
  edit(b, 5, "b");
  commit(b);
  for (let round = 0; round < 8; round++) {
    // The snapshot borrows this version from the project, where nothing refers to it.
    edit(a, 5, `a ${round}`);
    git(a, "hash-object", "-w", "app.txt");
    edit(b, 30, `b ${round}`);
    commit(b);
    const pruned = once(spawn("git", ["gc", "-q", "--prune=now"], { cwd: main, env: box.env }), "exit");
    for (const _ of [1, 2]) expect(await compare()).toEqual(["conflict edit app.txt:5-5 app.txt:5-5"]);
    await pruned;
    edit(b, 32, `b ${round}`);
    expect(await compare()).toEqual(["conflict edit app.txt:5-5 app.txt:5-5"]);
  }
});

test("a folder of dependencies that nobody has ignored is left out alone, and that is said", () => {
  const { a, b, box } = joinedByCommand();
  box.write(a, Object.fromEntries(Array.from({ length: 5001 }, (_, n) => [`vendor/${n % 50}/${n}`, ""])));
  for (const checkout of [a, b]) box.write(checkout, { "src/new.txt": checkout });
  const { text } = box.json(b, "news", "--as", "db");
  expect(text).toContain("Merge conflict ahead with auth");
  expect(text).toContain("- auth: it has over 5000 untracked files, so those in vendor/ were left out.");
});

test("a sibling's stopped rebase is said once, and not to the sibling", async () => {
  const { a, b, main, edit, commit, git } = repository();
  for (const checkout of [b, main]) {
    edit(checkout, 20, checkout);
    commit(checkout);
  }
  expect(() => git(b, "rebase", "main")).toThrow();
  const [auth, db] = [session(a, "auth"), session(b, "db")];
  expect(await auth.afterCheck()).toContain("- db: a rebase is in progress.");
  expect([await auth.afterCheck(), await db.afterCheck()]).toEqual([undefined, undefined]);
});

test("where git cannot list the worktrees, that is said in place of No overlaps", (context) => {
  const { a, b, box, edit } = repository();
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  const failing = `case "$*" in *"worktree list"*) echo broken >&2; exit 128;; esac`;
  box.write(box.dir, { "bin/git": `#!/bin/sh\n${failing}\nexec ${requireProgram(context, "git")} "$@"\n` });
  chmodSync(join(box.dir, "bin/git"), 0o755);
  const { stdout, stderr } = box.khala(a, ["overlaps"], { env: { PATH: `${box.dir}/bin:${box.env.PATH}` } });
  expect(stdout).not.toContain("No overlaps");
  expect(stderr).toContain("git cannot list the worktrees: broken");
});

test("a clock that steps back delays no warning", async () => {
  const { a, b, edit } = repository();
  const [auth, db] = [session(a, "auth"), session(b, "db")];
  await auth.afterCheck();
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() - 60 * 60_000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  db.edited("app.txt");
  expect((await auth.hears()).context).toContain("Merge conflict ahead with db");
});

test("with reftables, conflicts are found, and a stopped cherry-pick is known", (context) => {
  const box = sandbox();
  useRecentGit(context, box);
  box.env.GIT_DEFAULT_REF_FORMAT = "reftable";
  const main = box.repo();
  const [a, b] = ["a", "b"].map((name) => box.worktree(main, name));
  for (const [checkout, name] of [
    [a, "auth"],
    [b, "db"],
  ]) {
    box.json(checkout, "join", name);
    box.write(checkout, { "README.md": `${name}\n` });
    box.git(checkout, "commit", "-qam", name);
  }
  expect(box.json(a, "overlaps")).toMatchObject({
    overlaps: [{ sessions: ["auth", "db"], conflict: true }],
    skipped: [],
  });
  expect(() => box.git(b, "cherry-pick", "a")).toThrow();
  expect(box.json(a, "overlaps").skipped).toEqual([{ checkout: b, reason: "a cherry-pick is in progress" }]);
  const { status, stdout } = box.khala(b, ["merge", "--json"]);
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ operation: "cherry-pick", conflicts: ["README.md"] });
});
