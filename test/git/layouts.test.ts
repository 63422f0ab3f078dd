import { chmodSync, existsSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Khala } from "../../src/index.ts";
import { Agent } from "../support/agents.ts";
import { requireProgram, sandbox } from "../support/fixture.ts";
import { useRecentGit } from "../support/recent-git.ts";

const share = (box, cwd) => box.json(cwd, "share", `From ${cwd.slice(-12)}`, "Body.", "--as", "a");
const storesIn = (box) =>
  readdirSync(box.dir, { recursive: true })
    .filter((path) => path.endsWith(".khala/insights.md"))
    .map((path) => join(box.dir, path, "../.."));

/** Writes from each checkout, and expects one store, whose entries name the branch and commit that git names. */
function expectOneStore(box, root, checkouts) {
  for (const cwd of checkouts) {
    const commit = box.git(cwd, "rev-parse", "--short=12", "HEAD");
    expect(share(box, cwd)).toMatchObject({ branch: box.git(cwd, "branch", "--show-current") });
    expect(readFileSync(join(root, ".khala/insights.md"), "utf8").split("###").at(-1)).toContain(commit);
  }
  expect(storesIn(box)).toEqual([root]);
}

test("settings that only look like core.worktree or core.bare move nothing", () => {
  const box = sandbox();
  const root = box.repo();
  box.git(root, "config", "color.branch.worktree", "cyan");
  box.git(root, "config", "alias.bare", "true");
  expectOneStore(box, root, [root, box.worktree(root, "a")]);
});

test("a sparse submodule keeps its store", () => {
  const box = sandbox();
  const outer = box.repo("outer");
  box.git(outer, "-c", "protocol.file.allow=always", "submodule", "add", box.repo("source"), "inner");
  const inner = join(outer, "inner");
  box.git(inner, "switch", "-q", "-C", "work");
  box.git(inner, "sparse-checkout", "set", "docs");
  expectOneStore(box, inner, [inner, box.worktree(inner, "a")]);
});

test.each(["store.git", "project/.bare", "project/.git"])(
  "the bare repository %s holds the store, also when sparse",
  (name) => {
    const box = sandbox();
    const bare = join(box.dir, name);
    box.git(box.dir, "clone", "-q", "--bare", box.repo("source"), bare);
    const [a, b] = [box.worktree(bare, "a"), box.worktree(bare, "b")];
    share(box, a);
    box.git(b, "sparse-checkout", "set", "docs");
    expectOneStore(box, bare, [b, bare]);
  },
);

test("a separate git folder holds the store, since it does not know its main checkout", () => {
  const box = sandbox();
  const [root, folder] = [box.repo(), join(box.dir, "apart")];
  box.git(root, "init", "-q", "--separate-git-dir", folder);
  expectOneStore(box, folder, [root, box.worktree(root, "a")]);
});

test.for(["--object-format=sha256", "--ref-format=reftable"])(
  "a repository made with %s is read and compared",
  (option, context) => {
    const box = sandbox();
    if (option.includes("reftable")) useRecentGit(context, box);
    const root = box.folder("project");
    box.git(root, "init", "-q", "-b", "main", option);
    box.write(root, { "notes.txt": "one\n" });
    box.git(root, "add", "-A");
    box.git(root, "commit", "-m", "Start");
    const checkouts = [root, box.worktree(root, "a")];
    for (const [number, cwd] of checkouts.entries()) {
      box.json(cwd, "join", `s${number}`);
      box.write(cwd, { "notes.txt": `${number}\n` });
    }
    expectOneStore(box, root, checkouts);
    expect(box.json(root, "status").conflicts).toMatchObject([{ path: "notes.txt" }]);
  },
);

test("a repository that git refuses as another user's keeps its store, and doctor says what to do", (context) => {
  const box = sandbox();
  const root = box.repo();
  const worktree = box.worktree(root, "a");
  const script = `#!/bin/sh\nGIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec ${requireProgram(context, "git")} "$@"\n`;
  box.write(box.dir, { "bin/git": script });
  chmodSync(join(box.dir, "bin/git"), 0o755);
  box.env.PATH = `${join(box.dir, "bin")}:${box.env.PATH}`;
  expect([share(box, root).branch, share(box, worktree).branch, storesIn(box)]).toEqual(["main", "a", [root]]);
  expect(box.khala(worktree, ["doctor"]).stdout).toMatch(/dubious ownership[\s\S]*safe\.directory/);
});

test("without git, a checkout and its worktrees keep their store and their sessions", () => {
  const box = sandbox();
  const root = box.repo("project", { "deep/file": "" });
  const worktree = box.worktree(root, "a");
  box.json(root, "join", "early");
  box.env.PATH = box.folder("empty");
  share(box, join(root, "deep"));
  expect(box.json(root, "news", "--as", "early").text).toContain("Body.");
  expect(box.khala(root, ["doctor"]).stdout).toContain("git is not on the PATH");
  share(box, worktree);
  expect(storesIn(box)).toEqual([root]);
});

test.for(["the system's", "a recent"])(
  "with %s git, a worktree whose repository is not mounted is refused by name",
  async (which, context) => {
    const box = sandbox();
    if (which === "a recent") useRecentGit(context, box);
    const root = box.repo();
    const worktree = box.worktree(root, "a");
    const mounted = join(box.dir, "mounted");
    renameSync(root, mounted);
    const missing = join(root, ".git/worktrees/worktree-a");
    for (const args of [
      ["status"],
      ["insights"],
      ["join", "a"],
      ["log", "Hi", "--as", "a"],
      ["ui", "--no-open"],
      ["doctor"],
    ]) {
      const { status, stdout, stderr } = box.khala(worktree, args);
      expect([args, status, stdout + stderr]).toEqual([args, 1, expect.stringContaining(missing)]);
    }
    expect(() => new Khala(worktree)).toThrow(missing);
    const agent = new Agent(worktree, "id");
    expect(JSON.stringify(agent.command("a"))).toContain(missing);
    expect((await agent.tool("share", { message: "Hi" })).text).toContain(missing);
    expect(existsSync(join(worktree, ".khala"))).toBe(false);

    const env = { KHALA_DIR: join(mounted, ".khala") };
    expect(box.khala(worktree, ["log", "Hi", "--as", "a"], { env }).status).toBe(0);
    expect(box.json(mounted, "stream").stream).toHaveLength(1);
  },
);

test("without git, a submodule's store is found if it has one, and never guessed", () => {
  const box = sandbox();
  const outer = box.repo("outer");
  box.git(outer, "-c", "protocol.file.allow=always", "submodule", "add", box.repo("source"), "inner");
  const inner = join(outer, "inner");
  const log = () => box.khala(inner, ["log", "Hi", "--as", "a"], { env: { PATH: box.folder("empty") } });
  expect(log().stderr).toContain("git is not on the PATH");
  share(box, inner);
  expect([log().status, box.json(inner, "stream").stream.at(-1).m]).toEqual([0, "Hi"]);
});

test("an empty .git is no repository", () => {
  const box = sandbox();
  const root = box.repo();
  box.write(root, { "cache/.git": "" });
  for (const cwd of [join(root, "cache"), join(box.folder("project/other/.git"), "..")]) share(box, cwd);
  expect(storesIn(box)).toEqual([root]);
});
