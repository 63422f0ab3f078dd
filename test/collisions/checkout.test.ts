import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { Khala } from "../../src/library/khala.ts";
import { sandbox } from "../support/fixture.ts";
import { repository } from "./repository.ts";
import { session, streamOf } from "./sessions.ts";

function setUp(files = {}) {
  const repo = repository(files);
  return { ...repo, auth: session(repo.main, "auth", "add the login page"), db: session(repo.main, "db") };
}

test("editing over a sibling's uncommitted changes is told once to each", async () => {
  const { main, edit, auth, db } = setUp();
  edit(main, 5, "auth");
  expect(auth.edited("app.txt").context).toBeUndefined();
  edit(main, 30, "db");
  expect(db.edited("app.txt").context).toContain('app.txt, where auth (task: "add the login page") has uncommitted');
  expect(auth.step().context).toMatch(/db \(.*\) changed app.txt in this checkout/);
  edit(main, 31, "db");
  expect(db.edited("app.txt").context).toBeUndefined();
  expect([await auth.afterCheck(), await db.afterCheck()]).toEqual([undefined, undefined]);
  expect(streamOf(main, "shared")).toEqual(["db: Shared file modified: app.txt"]);
  expect((await new Khala(main).overlaps()).overlaps).toMatchObject([{ sessions: ["auth", "db"], kind: "checkout" }]);
});

test.each(["committed", "undone", "left by a session that is gone"])(
  "changes that were %s are no reason",
  async (fate) => {
    const { main, edit, git, commit, auth, db } = setUp();
    edit(main, 5, "auth");
    auth.edited("app.txt");
    if (fate === "committed") commit(main);
    else if (fate === "undone") {
      git(main, "restore", "app.txt");
      await db.afterCheck();
    } else await auth.hub.close();
    edit(main, 30, "db");
    expect([db.edited("app.txt").context, await db.afterCheck()]).toEqual([undefined, undefined]);
  },
);

test("a commit of other files leaves a sibling's changes uncommitted", async () => {
  const { main, edit, git, auth, db } = setUp();
  edit(main, 5, "auth");
  auth.edited("app.txt");
  git(main, "commit", "--allow-empty", "-m", "Something else");
  edit(main, 30, "db");
  db.edited("app.txt");
  expect((await db.hears()).context).toContain("has uncommitted changes");
});

test("a change to a file that the session has read is told, and a change to any other is not", () => {
  const { auth, db } = setUp();
  auth.read("app.txt");
  db.edited("other.txt");
  expect(auth.step().context).toBeUndefined();
  db.edited("app.txt");
  expect(auth.step().notice).toBe("Khala: db changed app.txt");
});

test("a formatter run over 500 files is one line, and one line in the stream", async () => {
  const files = (text) => Object.fromEntries(Array.from({ length: 500 }, (_, n) => [`src/${n}.ts`, text]));
  const { main, box, auth, db } = setUp(files("a\n"));
  auth.read(...Object.keys(files("")), "other.txt");
  box.write(main, files("formatted\n"));
  rmSync(join(main, "other.txt"));
  db.ran("npm run format");
  const { context } = await auth.hears();
  expect(context.split("\n").filter((line) => line.includes("db"))).toEqual([expect.stringContaining("501 files")]);
  expect([await auth.afterCheck(), await db.afterCheck()]).toEqual([undefined, undefined]);
  expect(streamOf(main, "shared")).toEqual([expect.stringMatching(/^db: Shared file modified: .* and 498 more$/)]);
});

test("a command is not blamed for what changed before it, or for a sibling's own edit", async () => {
  const { main, edit, auth, db } = setUp();
  auth.read("app.txt", "other.txt");
  edit(main, 5, "the user", "other.txt");
  await sleep(50);
  db.step();
  edit(main, 5, "auth");
  auth.edited("app.txt");
  db.ran("npm test");
  expect([await auth.afterCheck(), await db.afterCheck()]).toEqual([undefined, undefined]);
});

test("a switch of branches is told once, but not to the session that made it", () => {
  const { main, git, commit, edit, auth, db } = setUp();
  git(main, "switch", "-c", "release");
  expect(db.ran("git switch -c release").context).toBeUndefined();
  expect(auth.ran("npm test").context).toContain("switched from branch main to branch release");
  edit(main, 5, "a commit is no switch");
  commit(main);
  expect(auth.step().context).toBeUndefined();
});

test("sessions in a folder without git hear of each other's edits", async () => {
  const folder = sandbox().folder("plain");
  const [auth, db] = [session(folder, "auth"), session(folder, "db")];
  auth.edited("notes.md");
  expect(db.edited("notes.md").context).toContain("notes.md, where auth");
  expect(await new Khala(folder).overlaps()).toMatchObject({ overlaps: [{ path: "notes.md" }], skipped: [] });
});

test("the removal of a session's worktree is no switch", () => {
  const { a, main, git } = repository();
  const auth = session(a, "auth");
  git(main, "worktree", "remove", a);
  expect(auth.step().context).toBeUndefined();
});
