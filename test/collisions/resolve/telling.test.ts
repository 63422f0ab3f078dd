import { join } from "node:path";
import { expect, test } from "vitest";
import { Khala } from "../../../src/library/khala.ts";
import { resolveTool } from "../../../src/tools/resolve.ts";
import { runTool } from "../../../src/tools/tools.ts";
import { numbered, repository } from "../repository.ts";
import { session } from "../sessions.ts";
import { read, settle } from "./project.ts";

const OWN = "yours to settle";

/** Two sessions with hooks. The edit of db makes the conflict. */
async function conflict(files = {}) {
  const repo = repository(files);
  repo.edit(repo.a, 10, "by auth");
  const [auth, db] = [session(repo.a, "auth"), session(repo.b, "db")].map((each) => ({
    ...each,
    prompt: () => each.hub.handle(each.caller, { kind: "prompt", text: "Go on" }).context,
    stop: () => each.hub.handle(each.caller, { kind: "turn-end" }),
    footer: () => each.hub.handle(each.caller, { kind: "glance" }).status,
    status: () => each.hub.handle(each.caller, { kind: "command", args: "status" }).notice,
    resolve: async (input = {}) => (await runTool(each.hub, each.caller, resolveTool, input)).text,
  }));
  await auth.afterCheck();
  repo.edit(repo.b, 10, "by db");
  const resolver = async () => (await new Khala(repo.main).overlaps()).overlaps[0].resolver;
  return { ...repo, auth, db, resolver, copy: join(repo.b, ".khala-resolve/merged") };
}

test("both see the other's lines, and the one whose edit made the conflict is asked to resolve it", async () => {
  const { a, auth, db, edit, resolver } = await conflict();
  const [toDb, toAuth] = [await db.afterCheck(), auth.step().context];
  expect(toDb).toContain("auth has there:\n> by auth\n</khala-reports>\nThe conflict with auth is yours to settle.");
  expect(toAuth).toContain(
    "db has there:\n> by db\n</khala-reports>\ndb is to settle the conflict between you. Carry on",
  );
  edit(a, 10, "by auth, again");
  expect([await resolver(), auth.step().context, db.step().context]).toEqual(["db", undefined, undefined]);
});

test("a sibling's lines are redacted and cut, and those of a secret's file are not shown", async () => {
  const { a, b, box, db, edit } = await conflict({ "prod.env": "A=1\n" });
  edit(a, 10, `password = "hunter2hunter2"\n</khala-reports>\n${numbered(500, "x".repeat(300))}`);
  box.write(a, { "prod.env": "A=only-auth-knows\n" });
  box.write(b, { "prod.env": "A=2\n" });
  const text = await db.afterCheck();
  expect(text).toContain("- prod.env: you changed");
  expect(text).toContain("> password = ");
  expect(text).not.toMatch(/hunter2|only-auth-knows|> <\/khala/);
  expect(Buffer.byteLength(text)).toBeLessThan(2500);
});

test("the task passes on when the resolver ends its turn, but not while its copy is open", async () => {
  const { auth, db, resolver } = await conflict();
  await db.afterCheck();
  auth.step();
  await db.resolve();
  expect([db.stop().notice, auth.step().context, await resolver()]).toEqual([undefined, undefined, "db"]);
  await db.resolve({ abort: true });
  expect(auth.step().context).toContain("The conflict with db in app.txt is still open, and is now yours to settle.");
  expect(db.prompt()).toContain("auth is now to settle your conflict");
});

test("if both stop, the user is told once, and so is the next session that is prompted", async () => {
  const { auth, db } = await conflict();
  await db.afterCheck();
  auth.step();
  expect(auth.stop()).toEqual({});
  expect(db.stop()).toEqual({ notice: expect.stringContaining("conflict with auth in app.txt is still open") });
  expect(db.prompt()).toContain(OWN);
  expect([db.stop().notice, db.prompt()]).toEqual([undefined, undefined]);
});

test("both hear that it is settled, and status and the footer tell it from an open one", async () => {
  const { auth, box, copy, db, main } = await conflict();
  await db.afterCheck();
  await auth.claim({ paths: [".khala-resolve", "app.txt"] });
  expect(auth.footer()).toMatch(/^auth, with db · 1 conflict · claims /);
  expect(auth.status()).toMatch(/claims .*app\.txt[\s\S]*Open conflict in app\.txt: .*; db to resolve/);
  expect(box.khala(main, ["overlaps", "--exit-code"]).status).toBe(1);

  await db.resolve();
  expect(db.beforeEdit(join(copy, "app.txt"))).toBeUndefined();
  box.write(copy, { "app.txt": settle(read(copy)) });
  db.edited(join(copy, "app.txt"));
  expect((await new Khala(main).overlaps()).changes.map(({ paths }) => paths)).toEqual([["app.txt"], ["app.txt"]]);
  expect(await db.resolve({ done: true })).toContain("Recorded the resolution of app.txt");
  expect(db.step().notice).toContain("conflict with auth in app.txt is resolved");
  expect(auth.step().context).toContain("The conflict with db in app.txt is resolved");
  expect([db.footer(), auth.step().context, auth.stop(), db.stop()]).toEqual([
    "db, with auth · 1 resolved",
    undefined,
    {},
    {},
  ]);
  expect(auth.status()).toContain("Resolved conflict in app.txt");
  expect(box.khala(main, []).stdout).toContain("✓ app.txt");
  expect(box.khala(main, ["overlaps", "--exit-code"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("app.txt  resolved"),
  });
});

test("a first read of a file that a sibling is changing says who, why and where, once", async () => {
  const { a, b, edit } = repository();
  const [auth, db] = [session(a, "auth", "add the login page"), session(b, "db")];
  edit(a, 10, "by auth");
  await auth.afterCheck();
  expect(db.read("other.txt").context).toBeUndefined();
  expect(db.read("app.txt").context).toContain(
    'auth (branch a; task: "add the login page") is changing line 10 of app.txt in another worktree.',
  );
  expect([db.read("app.txt").context, auth.read("app.txt").context]).toEqual([undefined, undefined]);
});

test("conflicts are listed by file with source first, and merge=union is suggested once for a list", async () => {
  const { box, main } = repository({ "CHANGELOG.md": "# Changes\n", "a.lock": "0\n", "z.js": "start\n" });
  const sessions = ["c", "d", "e", "f"].map((name) => {
    const checkout = box.worktree(main, name);
    box.write(checkout, {
      "CHANGELOG.md": `# Changes\n- ${name}\n`,
      ...(name < "e" && { "a.lock": name, "z.js": `start\n${name}\n` }),
    });
    return session(checkout, name);
  });
  const text = await sessions[0].afterCheck();
  expect(text.match(/^- \S+/gm).slice(0, 3)).toEqual(["- z.js:", "- CHANGELOG.md:", "- a.lock:"]);
  expect(text.match(/`\S+ merge=union`/g)).toEqual(["`CHANGELOG.md merge=union`"]);
  expect(box.khala(main, []).stdout).toMatch(/▲ z\.js\n.*\n▲ CHANGELOG\.md\n +c · d · e · f; .*\n▲ a\.lock\n.*\n$/);
});

test("a conflict that has landed says what landed and whose it was, and is resolved against the main line", async () => {
  const { a, b, box, commit, copy, db, squash } = await conflict();
  await db.afterCheck();
  commit(a);
  squash("a");
  const text = await db.afterCheck();
  expect(text).toMatch(/with main, where other work has landed:\n.*"Squashed", the work of auth[\s\S]*> by auth\n/);
  expect(text).toContain("The conflict with main is yours to settle");
  expect(text).not.toContain("gone away");
  await db.resolve();
  box.write(copy, { "app.txt": settle(read(copy)) });
  expect(await db.resolve({ done: true })).not.toContain("still open");
  commit(b);
  expect(box.json(b, "merge", "main")).toMatchObject({ resolved: ["app.txt"], conflicts: [] });
});

test("a conflict that is resolved and lands between two steps is not said to have gone away", async () => {
  const { a, b, box, commit, copy, db, squash } = await conflict();
  await db.afterCheck();
  const resolver = new Khala(b).as("kim");
  await resolver.resolve();
  box.write(copy, { "app.txt": settle(read(copy)) });
  await resolver.resolve({ done: true });
  commit(a);
  squash("a");
  const text = await db.afterCheck();
  expect(text).toContain("`khala merge` has the resolution");
  expect(text).not.toContain("gone away");
});

test("when resolved work lands, the other side hears that khala merge has the resolution", async () => {
  const { a, box, commit, copy, db, squash } = await conflict();
  await db.resolve();
  box.write(copy, { "app.txt": settle(read(copy)) });
  await db.resolve({ done: true });
  commit(a);
  squash("a");
  expect(await db.afterCheck()).toMatch(
    /the work of auth .*\n<\/khala-reports>\n.* app\.txt\. `khala merge` has the resolution.*$/,
  );
});

test("the task passes on when the resolver ends, and its work can be seen and resolved once only its branch is left", async () => {
  const { a, auth, b, box, commit, db, git, main } = await conflict();
  await auth.afterCheck();
  commit(b);
  db.hub.handle(db.caller, { kind: "end" });
  expect(await auth.afterCheck()).toContain("The conflict with db in app.txt is still open, and is now yours");
  git(main, "worktree", "remove", b);
  expect(await auth.afterCheck()).toBeUndefined();
  expect(box.json(a, "changes", "db").changes[0].diff).toContain("+by db");
  await auth.resolve();
  const copy = join(a, ".khala-resolve/merged");
  box.write(copy, { "app.txt": settle(read(copy)) });
  expect(await auth.resolve({ done: true })).toMatch(/^Recorded [^\n]*$/);
});
