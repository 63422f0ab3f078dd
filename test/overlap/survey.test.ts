import { spawnSync } from "node:child_process";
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
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { survey } from "../../src/overlap/survey.ts";
import { numbered, repository } from "./repository.ts";

function setUp(files = {}) {
  const repo = repository(files);
  const home = join(repo.box.folder("project/.git/khala"), "overlap");
  /** Each overlap as "conflict edit app.txt:5-5 app.txt:5-5", with the sides in the order given. */
  async function compare(first = repo.a, second = repo.b) {
    const { work, comparisons } = await survey(home, [first, second]);
    expect(work.map(({ problem }) => problem)).toEqual([undefined, undefined]);
    return comparisons.flatMap(({ checkouts, overlaps }) =>
      overlaps.map(({ conflict, kind, sides }) => {
        const places = sides.map(({ path, lines }) => [path, ...lines.map((range) => range.join("-"))].join(":"));
        return [conflict ? "conflict" : "clean", kind, ...(checkouts[0] === first ? places : places.reverse())].join(
          " ",
        );
      }),
    );
  }
  return { ...repo, home, compare };
}

function stubEnv(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

describe("kinds of overlap", () => {
  test.each(["unstaged", "staged", "committed"])("%s edits conflict, at each side's own lines", async (state) => {
    const { a, b, edit, git, commit, compare } = setUp();
    edit(a, 35, "far from b");
    edit(a, 20, "a");
    edit(a, 2, "one\ntwo\nthree");
    edit(b, 20, "b\nand more");
    if (state === "staged") git(a, "add", "-A");
    if (state === "committed") commit(a);
    expect(await compare()).toEqual(["conflict edit app.txt:22-22 app.txt:20-21"]);
  });

  test("distant and identical edits are clean, and other files are not listed", async () => {
    const { a, b, edit, compare } = setUp();
    edit(a, 5, "a", "other.txt");
    edit(b, 7, "b");
    expect(await compare()).toEqual([]);
    edit(a, 5, "a");
    expect(await compare()).toEqual(["clean edit app.txt:5-5 app.txt:7-7"]);
    for (const checkout of [a, b]) edit(checkout, 30, "same");
    expect(await compare()).toEqual(["clean edit app.txt:5-5:30-30 app.txt:7-7:30-30"]);
    edit(b, 7, "line 7");
    edit(b, 6, "b");
    expect(await compare()).toEqual(["conflict edit app.txt:5-5 app.txt:6-6"]);
  });

  test("a deletion conflicts with an edit, but not with a deletion", async () => {
    const { a, b, edit, compare } = setUp();
    rmSync(join(a, "app.txt"));
    edit(b, 5, "b");
    expect(await compare()).toEqual(["conflict delete app.txt app.txt:5-5"]);
    rmSync(join(b, "app.txt"));
    expect(await compare()).toEqual(["clean delete app.txt app.txt"]);
  });

  test("edits follow a rename", async () => {
    const { a, b, edit, git, compare } = setUp();
    git(a, "mv", "app.txt", "moved.txt");
    edit(b, 5, "b");
    expect(await compare()).toEqual(["clean rename moved.txt app.txt:5-5"]);
    edit(a, 5, "a", "moved.txt");
    expect(await compare()).toEqual(["conflict rename moved.txt:5-5 app.txt:5-5"]);
    git(b, "mv", "app.txt", "elsewhere.txt");
    expect(await compare()).toEqual(["conflict rename moved.txt:5-5 elsewhere.txt:5-5"]);
    git(b, "rm", "-f", "elsewhere.txt");
    expect(await compare()).toEqual(["conflict delete moved.txt:5-5 app.txt"]);
  });

  test("a new file conflicts with the renaming of its folder", async () => {
    const { a, b, box, git, compare } = setUp({ "lib/x.txt": numbered(9, "x") });
    git(a, "mv", "lib", "src");
    box.write(b, { "lib/new.txt": "new\n" });
    expect(await compare()).toEqual(["conflict rename src/x.txt lib/new.txt:1-1"]);
  });

  test("both add one file", async () => {
    const { a, b, box, compare } = setUp();
    box.write(a, { "new/x.txt": "a\n", "same.txt": "same\n", thing: "a file\n" });
    box.write(b, { "new/x.txt": "b\nb\n", "same.txt": "same\n", "thing/inside": "a folder\n" });
    expect(await compare()).toEqual([
      "conflict add new/x.txt:1-1 new/x.txt:1-2",
      "clean add same.txt:1-1 same.txt:1-1",
      "conflict type thing:1-1 thing/inside:1-1",
    ]);
  });

  test("binary files", async () => {
    const { a, b, box, compare } = setUp({ "logo.png": "\0base" });
    box.write(a, { "logo.png": "\0a" });
    box.write(b, { "logo.png": "\0b" });
    expect(await compare()).toEqual(["conflict binary logo.png logo.png"]);
  });

  test("a union merge attribute is honoured", async () => {
    const { a, b, edit, compare } = setUp({ ".gitattributes": "app.txt merge=union\n" });
    edit(a, 5, "a");
    edit(b, 5, "b");
    expect(await compare()).toEqual(["clean edit app.txt:5-5 app.txt:5-5"]);
  });

  test("random edits get the verdict of git merge", async () => {
    const base = Array.from({ length: 14 }, (_, index) => `line ${index % 5}\n`);
    const { a, b, box, git, compare } = setUp({ "app.txt": base.join("") });
    const splice = fc.tuple(
      fc.nat(14),
      fc.nat(2),
      fc.array(fc.constantFrom("x\n", "y\n", "line 1\n"), { maxLength: 2 }),
    );
    const text = fc
      .array(splice, { minLength: 1, maxLength: 2 })
      .map((edits) => edits.reduce((lines, [at, cut, add]) => lines.toSpliced(at, cut, ...add), base).join(""));
    const property = fc.asyncProperty(text, text, async (ours, theirs) => {
      box.write(a, { "app.txt": ours });
      box.write(b, { "app.txt": theirs });
      const warned = (await compare()).some((line) => line.startsWith("conflict"));
      for (const checkout of [a, b]) git(checkout, "commit", "-qam", "Work", "--allow-empty");
      expect(warned).toBe(spawnSync("git", ["merge", "b"], { cwd: a, env: box.env }).status !== 0);
      for (const checkout of [a, b]) git(checkout, "reset", "--hard", "main");
    });
    await fc.assert(property, { seed: 5, numRuns: 25 });
  });
});

describe("commits from the main line are nobody's work", () => {
  function cutLater(change) {
    const repo = setUp();
    change(repo);
    repo.commit(repo.main);
    return { ...repo, late: repo.box.worktree(repo.main, "late") };
  }

  test("worktrees cut at different points", async () => {
    const { a, late, edit, compare } = cutLater(({ main, edit }) => edit(main, 5, "main\nmain\nmain"));
    edit(a, 5, "a conflicts with main");
    edit(late, 1, "late", "other.txt");
    expect(await compare(a, late)).toEqual([]);
    edit(late, 32, "late");
    expect(await compare(a, late)).toEqual(["clean edit app.txt:5-5 app.txt:32-32"]);
    edit(a, 30, "a");
    expect(await compare(a, late)).toEqual(["conflict edit app.txt:30-30 app.txt:32-32"]);
    edit(late, 6, "late");
    expect(await compare(a, late)).toEqual(["conflict edit app.txt:5-5:30-30 app.txt:6-6:32-32"]);
  });

  test("an edit within lines that only the main line has", async () => {
    const { a, late, edit, compare } = cutLater(({ main, edit }) => edit(main, 41, numbered(9, "main")));
    edit(a, 41, "a appends too\n");
    edit(late, 45, "late");
    expect(await compare(a, late)).toEqual(["clean edit app.txt:41-41 app.txt:45-45"]);
  });

  test("the main line deleted or renamed the file", async () => {
    const { a, late, edit, compare } = cutLater(({ main, git }) => {
      git(main, "rm", "other.txt");
      git(main, "mv", "app.txt", "moved.txt");
    });
    edit(a, 5, "a", "other.txt");
    edit(a, 5, "a");
    edit(late, 5, "late", "moved.txt");
    expect(await compare(a, late)).toEqual(["conflict edit app.txt:5-5 moved.txt:5-5"]);
  });

  test.each(["main", "next"])("a session in the main checkout, on %s", async (branch) => {
    const { a, main, edit, git, commit, compare } = setUp();
    git(main, "branch", "-M", branch);
    edit(main, 5, "main");
    commit(main);
    edit(a, 5, "a");
    expect(await compare(a, main)).toEqual([]);
    edit(main, 5, "uncommitted");
    expect(await compare(a, main)).toEqual(["conflict edit app.txt:5-5 app.txt:5-5"]);
  });

  test("another branch in the main checkout is work there, and the main line for worktrees cut from it", async () => {
    const { a, main, late, edit, compare } = cutLater(({ main, git, edit }) => {
      git(main, "switch", "-c", "feature");
      edit(main, 5, "feature");
    });
    edit(a, 5, "a");
    expect(await compare(a, main)).toEqual(["conflict edit app.txt:5-5 app.txt:5-5"]);
    expect(await compare(a, late)).toEqual([]);
  });

  test("commits that only the remote has", async () => {
    const { a, b, main, edit, git, commit, compare } = setUp();
    edit(b, 5, "from upstream");
    commit(b);
    git(main, "update-ref", "refs/remotes/origin/release", "b");
    git(main, "symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/release");
    edit(a, 5, "a");
    expect(await compare()).toEqual([]);
  });

  test("a squash merge, after which both go on", async () => {
    const { a, b, main, box, edit, git, commit, squash, compare } = setUp();
    box.write(a, { "new.txt": numbered(30, "new") });
    for (const text of ["first try", "second try"]) {
      edit(a, 5, text);
      commit(a);
    }
    edit(main, 30, "main");
    commit(main);
    squash("a");
    edit(b, 5, "b is behind");
    expect(await compare()).toEqual([]);
    git(b, "reset", "--hard", "main");
    edit(b, 5, "b");
    edit(b, 10, "b", "new.txt");
    expect(await compare()).toEqual([]);
    edit(a, 12, "a", "new.txt");
    commit(a);
    expect(await compare()).toEqual(["clean edit new.txt:12-12 new.txt:10-10"]);
    edit(a, 10, "a", "new.txt");
    expect(await compare()).toEqual(["conflict edit new.txt:10-10 new.txt:10-10"]);
  });

  test("a squash merge does not make the squashed work that of those who have it", async () => {
    const { a, b, edit, git, commit, squash, compare } = setUp();
    edit(a, 5, "a");
    commit(a);
    squash("a");
    git(b, "merge", "main");
    edit(a, 5, "a again");
    edit(b, 20, "b");
    expect(await compare()).toEqual(["clean edit app.txt:5-5 app.txt:20-20"]);
  });

  test("a branch cut from its sibling, which then takes in the main line", async () => {
    const { a, b, main, edit, git, commit, compare } = setUp();
    edit(a, 5, "shared");
    commit(a);
    git(b, "merge", "a");
    edit(main, 20, "main");
    commit(main);
    git(b, "merge", "--no-edit", "main");
    edit(a, 20, "a");
    edit(b, 5, "b");
    expect(await compare()).toEqual(["clean edit app.txt:20-20 app.txt:5-5"]);
  });
});

describe("the user's repository", () => {
  const contents = (folder) =>
    readdirSync(folder, { recursive: true })
      .filter((name) => !name.includes("khala/") && statSync(join(folder, name)).isFile())
      .map((name) => [name, readFileSync(join(folder, name), "latin1")]);

  test("is left as it was, whatever its settings, hooks, locks and GIT_ variables", async () => {
    const { a, b, box, main, edit, git, compare } = setUp({ ".gitattributes": "*.txt merge=mine diff=mine\n" });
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
    const { a, b, box, git, home, compare } = setUp();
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
    const { box, home, compare } = setUp();
    box.write(home, { "scratch-1/objects/old": "" });
    await compare();
    expect(existsSync(join(home, "scratch-1"))).toBe(false);
  });

  test("ignored files, .khala and nested worktrees do not count", async () => {
    const { a, b, box, git, commit, compare } = setUp({ ".gitignore": "*.log\n", ".khala/insights.md": "" });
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
    const { a, b, edit, compare } = setUp(Object.fromEntries(names.map((name) => [name, numbered(5, name[0])])));
    for (const checkout of [a, b]) {
      for (const name of names) edit(checkout, 2, checkout, name);
      if (process.platform === "linux") writeFileSync(Buffer.from(`${checkout}/\xff`, "latin1"), checkout, "utf8");
    }
    const lines = await compare();
    expect(lines.slice(0, 5)).toEqual(names.map((name) => `conflict edit ${name}:2-2 ${name}:2-2`));
    if (process.platform === "linux") expect(lines[5]).toBe("conflict add \ufffd:1-1 \ufffd:1-1");
  });

  test("a folder that became a link, and a sparse checkout", async () => {
    const { a, b, edit, git, compare } = setUp({ "lib/x.txt": numbered(5), "docs/y.txt": numbered(5, "y") });
    git(a, "sparse-checkout", "set", "lib");
    rmSync(join(a, "lib"), { recursive: true });
    symlinkSync("..", join(a, "lib"));
    edit(b, 2, "b", "docs/y.txt");
    expect(await compare()).toEqual([]);
    edit(b, 2, "b", "lib/x.txt");
    expect(await compare()).toContain("conflict delete lib/x.txt lib/x.txt:2-2");
  });

  test("submodules count by their commit", async () => {
    const { a, b, box, main, git, commit, compare } = setUp();
    const allow = ["-c", "protocol.file.allow=always"];
    git(main, ...allow, "submodule", "add", box.repo("library"), "library");
    commit(main);
    for (const checkout of [a, b]) {
      git(checkout, "merge", "main");
      git(checkout, ...allow, "submodule", "update", "--init");
      box.write(checkout, { "library/README.md": checkout });
    }
    expect(await compare()).toEqual([]);
    for (const checkout of [a, b]) commit(join(checkout, "library"));
    expect(await compare()).toEqual(["conflict binary library library"]);
  });

  test("an edit that keeps the size and second of the checkout is seen", async () => {
    const { a, b, edit, compare } = setUp();
    edit(a, 5, "aaaa 5");
    edit(b, 5, "bbbb 5");
    await new Promise((resolve) => setTimeout(resolve, 1100));
    expect(await compare()).toEqual(["conflict edit app.txt:5-5 app.txt:5-5"]);
  });

  test("a checkout in a rebase, a missing one and an unborn one leave the others compared", async () => {
    const { a, b, box, main, home, edit, git, commit } = setUp();
    const [rebasing, unborn] = ["rebasing", "unborn"].map((name) => box.worktree(main, name));
    for (const checkout of [a, b, rebasing, main]) {
      edit(checkout, 5, checkout);
      commit(checkout);
    }
    expect(() => git(rebasing, "rebase", "main")).toThrow();
    git(unborn, "checkout", "--orphan", "fresh");
    const { work, comparisons } = await survey(home, [join(box.dir, "gone"), a, b, rebasing, unborn]);
    expect(work.flatMap(({ problem }) => problem ?? [])).toEqual(["its folder is gone", "a rebase is in progress"]);
    expect(comparisons.filter(({ overlaps }) => overlaps.length > 0).map(({ checkouts }) => checkouts)).toEqual([
      [a, b],
    ]);
  });

  test("surveys at the same time agree", async () => {
    const { a, b, edit, compare } = setUp();
    edit(a, 5, "a");
    edit(b, 5, "b");
    const results = await Promise.all([compare(), compare(), compare(), compare()]);
    expect(results.flat()).toEqual(Array(4).fill("conflict edit app.txt:5-5 app.txt:5-5"));
  });
});
