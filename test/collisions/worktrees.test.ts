import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Khala } from "../../src/library/khala.ts";
import { repository } from "./repository.ts";
import { session, streamOf } from "./sessions.ts";

test("both sessions hear once: the file, the lines, who, the task and the insight", async () => {
  const { a, b, edit } = repository();
  const [auth, db] = [session(a, "auth", "add the login page"), session(b, "db", "split the tables")];
  const writer = new Khala(b).as("db");
  writer.share({ title: "Rows carry a tenant", body: "Every query needs it.", paths: ["app.txt"] });
  writer.retract(writer.share({ title: "A wrong lead", body: "No.", paths: ["app.txt"] }).id, "Wrong.");
  auth.step();
  edit(b, 2, "more\nlines");
  edit(b, 21, "db");
  db.edited("app.txt");
  edit(a, 20, "auth");
  auth.edited("app.txt");

  const { context, notice } = await auth.hears();
  expect(context).toContain('db (branch b; task: "split the tables")');
  expect(context).toContain("- app.txt: you changed line 20; db changed line 21.");
  expect(context).toContain("> Rows carry a tenant: Every query needs it.");
  expect(context).not.toContain("A wrong lead");
  expect(notice).toBe("Khala: conflict with db in app.txt");
  expect(db.step().context).toContain("- app.txt: you changed line 21; auth changed line 20.");
  expect([await auth.afterCheck(), await db.afterCheck()]).toEqual([undefined, undefined]);
});

test("they hear again only of a new conflict", async () => {
  const { a, b, main, edit, commit, git } = repository();
  const [auth] = [session(a, "auth"), session(b, "db")];
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  expect(await auth.afterCheck()).toContain("you changed line 20");

  edit(a, 21, "grows");
  edit(a, 1, "moves\nit\ndown");
  expect(await auth.afterCheck()).toBeUndefined();
  commit(a);
  edit(main, 8, "the\nmain\nline\nmoves\non");
  commit(main);
  git(a, "rebase", "main");
  expect(await auth.afterCheck()).toBeUndefined();

  edit(b, 1, "another place");
  expect(await auth.afterCheck()).toContain("you changed lines 1-3, 26-27");
  git(b, "stash");
  expect(await auth.afterCheck()).toBe("The conflict with db has gone away. There is nothing to resolve.");
  git(b, "stash", "pop");
  expect(await auth.afterCheck()).toContain("Merge conflict ahead");
});

test("clean changes interrupt nobody, are listed, and get one stream line", async () => {
  const { a, b, edit } = repository();
  const [auth, db] = [session(a, "auth"), session(b, "db")];
  edit(a, 5, "auth");
  auth.edited("app.txt", "only-mine.txt");
  for (const line of [20, 21, 22]) {
    edit(b, line, "db");
    expect(db.edited("app.txt").context).toBeUndefined();
  }
  expect([await auth.afterCheck(), await db.afterCheck()]).toEqual([undefined, undefined]);
  expect((await new Khala(a).overlaps()).overlaps).toMatchObject([
    { path: "app.txt", sessions: ["auth", "db"], conflict: false, lines: { auth: [[5, 5]], db: [[20, 22]] } },
  ]);
  expect(streamOf(a, "shared")).toEqual(["db: Shared file modified: app.txt"]);
});

test("edits that no hook reported are found too, and many files are one warning", async () => {
  const { a, b, box } = repository();
  const [auth] = [session(a, "auth"), session(b, "db")];
  const files = (text) => Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`new/${n}.txt`, text]));
  box.write(a, files("a\n"));
  box.write(b, files("b\n"));
  const { context } = await auth.hears();
  expect(context).toContain("295 more files");
  expect(context.length).toBeLessThan(1000);
});

test("in a shared checkout only the session that edited the file is warned", async () => {
  const { a, b, edit } = repository();
  const [auth, docs, db] = [session(a, "auth"), session(a, "docs"), session(b, "db")];
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  auth.edited("app.txt");
  expect(await docs.afterCheck()).toBeUndefined();
  expect(db.step().context).not.toContain("docs");
  expect(auth.step().context).toContain("Merge conflict ahead with db");
});

test("a subagent at work hears of it, and so does its parent", async () => {
  const { a, b, edit } = repository();
  const [auth] = [session(a, "auth"), session(b, "db")];
  auth.step({}, "helper");
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  await new Khala(a).overlaps();
  expect(auth.step({}, "helper").context).toContain("Merge conflict ahead");
  expect(auth.step().context).toContain("Merge conflict ahead");
});

test("in the middle of a rebase news goes on, and the conflict is not told twice", async () => {
  const { a, b, main, edit, commit, git } = repository();
  const [auth] = [session(a, "auth"), session(b, "db")];
  for (const checkout of [a, b, main]) edit(checkout, 20, checkout);
  for (const checkout of [b, main]) commit(checkout);
  expect(await auth.afterCheck()).toContain("Merge conflict ahead");
  expect(() => git(b, "rebase", "main")).toThrow();
  new Khala(b).as("db").share({ title: "Still here", body: "News flows." });
  expect(await auth.afterCheck()).toContain("Still here");
  expect((await new Khala(a).overlaps()).skipped).toEqual([{ checkout: b, reason: "a rebase is in progress" }]);
  git(b, "rebase", "--abort");
  expect(await auth.afterCheck()).toBeUndefined();
});

test("a secret in a branch's name is in no warning, table or journal", async () => {
  const { a, b, box, main, git, edit } = repository();
  const secret = ["ghp", "Zx8Qw3Er7Ty1Ui5Op9As2Df6Gh0Jk4LmNb8V"].join("_");
  const [auth, db] = [session(a, "auth"), session(b, "db")];
  git(b, "switch", "-c", `fix/${secret}`);
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  const said = [await auth.afterCheck(), db.step().context];
  new Khala(b).as("db").leave();
  said.push(box.khala(a, ["overlaps", "--all"]).stdout);
  for (const text of said) expect(text).toContain("fix/");
  const folder = join(main, ".git/khala/sessions");
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect([...said, ...files.map((file) => readFileSync(join(file.parentPath, file.name)))].join()).not.toContain(
    secret,
  );
});
