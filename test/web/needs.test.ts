import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { Khala } from "../../src/index.ts";
import { scene, WORK } from "../collisions/protecting/scene.ts";
import { startDashboard } from "../support/dashboard.ts";
import { sharedBrowser, textOf } from "./browser.ts";
import { PATIENCE, serving } from "./serving.ts";

const open = sharedBrowser();
const SECRET = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;

/** Seventy lines, of which every tenth is `word`'s. */
const text = (word: string) =>
  Array.from({ length: 70 }, (_, index) => (index % 10 === 4 ? `${word} ${index + 1}\n` : `line ${index + 1}\n`)).join(
    "",
  );

async function twoSessions(files: Record<string, string>) {
  const served = await serving(files);
  const [auth, db] = ["auth", "db"].map((name) => {
    const tree = served.box.worktree(served.root, name);
    served.box.json(tree, "join", name, `The ${name} task`);
    return tree;
  });
  return { ...served, auth, db };
}

const opener = (page: Page, path: string) => page.locator(".opener", { hasText: path });

test("a conflict shows every place, both names of a rename and who deleted, and never a secret", async (context) => {
  const files = { "many.txt": text("base"), "old.txt": text("old"), "gone.txt": "a\n", ".env": "A=1\n" };
  const { url, box, auth, db } = await twoSessions(files);
  box.write(auth, { "many.txt": text(`<u>auth ${SECRET}`), "gone.txt": "b\n", ".env": "A=private-one\n" });
  box.write(db, { "many.txt": text("db"), ".env": "A=private-two\n" });
  box.git(auth, "mv", "old.txt", "first.txt");
  box.git(db, "mv", "old.txt", "second.txt");
  rmSync(join(db, "gone.txt"));
  const page = await open(context, url);

  const places = "at lines 5, 15, 25, 35, 45, 55, 65";
  for (const panel of [".needs-you", ".files"]) {
    await textOf(page, panel).toContain(`auth ${places} · db ${places}`);
    await textOf(page, panel).toMatch(/auth renames it to first.txt.* · db renames it to second.txt/);
    await textOf(page, panel).toContain("· db deletes it");
  }
  await textOf(page, ".opener").toContain(".env");
  for (const path of ["many.txt", "gone.txt", ".env"]) await opener(page, path).click();
  await textOf(page, ".marked").toMatch(/<u>auth .*redacted.* 65\n[\s\S]*db 65\n/i);
  await textOf(page, ".code").toContain("The file is deleted.");
  await textOf(page, ".code").toContain("named like a secret");
  expect(await page.content()).not.toMatch(new RegExp(`${SECRET}|private-|<u>`));
});

test("a conflict goes from its resolver to its resolution, and the work to being ready to land", async (context) => {
  const { url, box, auth, db } = await twoSessions({ "user.ts": "a\nb\nc\n" });
  const page = await open(context, url);
  await textOf(page, ".needs-you").toContain("Nothing needs you now.");
  box.write(auth, { "user.ts": "a\nauth\nc\n" });
  box.write(db, { "user.ts": "a\ndb\nc\n" });
  await textOf(page, ".need").toMatch(/(auth|db) is to resolve it.*khala resolve (?!\1)(auth|db) --as \1/);

  const { folder } = box.json(db, "resolve", "--as", "db");
  await textOf(page, ".need").toContain("db is resolving it");
  await opener(page, "user.ts").click();
  await textOf(page, ".marked").toBe("auth\n\ndb\n");
  box.write(folder, { "user.ts": "a\nboth\nc\n" });
  box.json(db, "resolve", "--done", "--as", "db");
  await textOf(page, ".resolution figcaption, .resolution .marked").toMatch(/^Resolved by db.*user.ts\nboth\n$/);
  await textOf(page, ".opener").toContain("applies once auth and db have committed and the branches are merged");
  expect(await page.locator(".command").count()).toBe(0);

  box.git(auth, "commit", "-qam", "Auth");
  box.write(auth, { "notes.txt": "No part of the conflict\n" });
  await textOf(page, ".opener").toContain("applies once db has committed and the branches are merged");
  await textOf(page, ".command code").toBe("khala merge auth");
  box.git(db, "commit", "-qam", "Db");
  await textOf(page, ".command code").toBe("khala merge auth\nkhala merge db");

  rmSync(join(auth, "notes.txt"));
  box.json(auth, "leave", "--as", "auth");
  await textOf(page, ".need").toContain("auth has 1 file ready to land on branch authkhala merge auth");
  await page.getByRole("button", { name: "Digest" }).click();
  await textOf(page, ".digest .card").toMatch(/auth The auth task.*ended.*1 file on auth, not landed: user.ts/);
});

test("a writer with nothing to report has a digest card that says so", async (context) => {
  const { url, box, root, auth } = await twoSessions({ "user.ts": "a\n" });
  const { id } = box.json(auth, "share", "Tokens last an hour", "Refresh them.", "--as", "auth");
  box.json(root, "retract", id, "They last a day.", "--as", "owner");
  const page = await open(context, url);
  await page.getByRole("button", { name: "Digest" }).click();
  await textOf(page, ".digest .card").toMatch(/owner.*Nothing to report/);
});

test("an open conflict's code is asked for once for each version, and the review follows the sessions", async (context) => {
  const { url, box, root, auth, db, khala } = await twoSessions({ "user.ts": "a\n", "old.ts": "old\n" });
  box.write(auth, { "user.ts": "auth\n" });
  box.write(db, { "user.ts": "db\n" });
  const page = await open(context, url);
  const asked = { conflicts: 0, needs: 0 };
  page.on("request", (request) => asked[new URL(request.url()).pathname.split("/")[2]]++);
  await opener(page, "user.ts").click();
  await textOf(page, ".marked").toBe("auth\n\ndb\n");
  // An hour passes for the page, and it hears from the server several times.
  await page.clock.setSystemTime(Date.now() + 3_600_000);
  await expect.poll(() => asked.needs, PATIENCE).toBeGreaterThan(asked.needs + 2);
  expect(asked.conflicts).toBe(1);
  box.write(db, { "user.ts": "again\n" });
  await textOf(page, ".marked").toBe("auth\n\nagain\n");
  expect(asked.conflicts).toBe(2);

  await page.getByRole("button", { name: "Review" }).click();
  await textOf(page, ".review").toContain("No insight is in doubt.");
  khala("share", "The old way", "It is slow.", "--path", "old.ts", "--as", "auth");
  box.git(root, "rm", "old.ts");
  box.git(root, "commit", "-qm", "Remove");
  await textOf(page, ".review .card").toContain("The old way");
});

test("a conflict's code is asked for again after a failure", async (context) => {
  const { url, box, auth, db } = await twoSessions({ "user.ts": "a\n" });
  box.write(auth, { "user.ts": "auth\n" });
  box.write(db, { "user.ts": "db\n" });
  const page = await open(context, url);
  await page.route("**/api/conflicts/*", (route) => route.abort(), { times: 1 });
  await opener(page, "user.ts").click();
  await textOf(page, ".marked").toBe("auth\n\ndb\n");
});

test("the header, the tab, the list and the lanes count conflicts alike", async (context) => {
  const { url, box, root, auth, db } = await twoSessions({ "user.ts": "a\n" });
  const [ui, docs] = ["ui", "docs"].map((name) => box.worktree(root, name));
  box.json(ui, "join", "ui");
  for (const tree of [auth, db, ui]) box.write(tree, { "user.ts": `${tree}\n` });
  box.json(docs, "join", "docs");
  box.write(docs, { "guide.md": "Read me\n" });
  box.json(docs, "leave", "--as", "docs");
  const page = await open(context, url);
  await textOf(page, ".needs-you h2 .count, .needs-you .summary").toBe("4\n3 conflicts in 1 file, and 1 other item");
  await textOf(page, ".pill.alarm, .tag").toBe("3 conflicts\nConflict\nConflict\nConflict\nUncommitted");
  await textOf(page, ".badge.alarm").toBe("2\n2\n2");
  await expect.poll(() => page.title(), PATIENCE).toBe("(3) project · Khala");
});

test("a conflict stays open on the page while its sessions end, and their work is not ready to land", async (context) => {
  const { url, box, root, auth, db } = await twoSessions({ "a.ts": "a\n" });
  box.write(auth, { "a.ts": "auth\n" });
  box.write(db, { "a.ts": "db\n" });
  for (const tree of [auth, db]) box.git(tree, "commit", "-qam", "Work");
  const page = await open(context, url);
  await opener(page, "a.ts").click();
  box.json(auth, "leave", "--as", "auth");
  await textOf(page, ".opener").toContain("[auth] at line 1 · db at line 1");
  await textOf(page, ".badge.alarm").toBe("1\n1");
  await textOf(page, ".marked").toBe("auth\n\ndb\n");

  box.json(db, "leave", "--as", "db");
  await textOf(page, ".opener").toContain("[auth] at line 1 · [db] at line 1");
  await textOf(page, ".pill.alarm, .tag").toBe("1 conflict\nConflict");
  await textOf(page, ".marked").toBe("auth\n\ndb\n");
  box.git(root, "merge", "auth");
  await textOf(page, ".opener").toMatch(/^ ?a.ts \[db\] at line 1 · \[main\] at line 1[^\n]*$/);
  await textOf(page, ".tag").toBe("Conflict");
});

test("finished work is called ready only once it has been compared with other finished work", async () => {
  const { box, root, auth, db, get } = await twoSessions({ "a.ts": "a\n", "b.ts": "b\n" });
  const docs = box.worktree(root, "docs");
  box.json(docs, "join", "docs");
  for (const [name, tree] of Object.entries({ auth, db, docs })) {
    box.write(tree, { [name === "docs" ? "b.ts" : "a.ts"]: `${name}\n` });
    box.git(tree, "commit", "-qam", "Work");
    box.json(tree, "leave", "--as", name);
  }
  const ready = new Set();
  const look = async () => {
    const { needs, openConflicts } = await get("needs");
    for (const { kind, sessions } of needs) if (kind === "ready") ready.add(sessions[0]);
    return [openConflicts, ...ready];
  };
  await expect.poll(look, PATIENCE).toEqual([1, "docs"]);
});

test("each of a resolver's conflicts has its own command and state, and a lane counts them all", async () => {
  const many = (word) => Object.fromEntries(Array.from({ length: 205 }, (_, n) => [`z/${n}.txt`, `${word}\n`]));
  const { box, root, auth, db, khala, get } = await twoSessions({ "a.ts": "a\n", "b.ts": "b\n", ...many("base") });
  const ui = box.worktree(root, "ui");
  box.json(ui, "join", "ui");
  box.write(db, { "a.ts": "db\n" });
  box.write(ui, { "b.ts": "ui\n", ...many("ui") });
  khala("overlaps");
  box.write(auth, { "a.ts": "auth\n", "b.ts": "auth\n", ...many("auth") });
  khala("overlaps");
  expect(box.json(auth, "resolve", "db", "--as", "auth").conflicts).toEqual(["a.ts"]);
  const { conflicts } = await get("needs");
  expect(["a.ts", "b.ts"].map((file) => conflicts.find(({ path }) => path === file))).toMatchObject([
    { commands: ["khala resolve db --as auth"], isResolving: true },
    { commands: ["khala resolve ui --as auth"], isResolving: false },
  ]);
  const counts = (await get("files")).bySession.map(({ session, count }) => [session, count]);
  expect(Object.fromEntries(counts)).toEqual({ auth: 207, db: 1, ui: 206 });
});

test("a clash with the main line and a clash of numbers open to both sides too", async () => {
  const { box, root, auth, db, khala, get } = await twoSessions({
    "a.ts": "a\n",
    "db/migrations/0001_start.sql": "s\n",
  });
  box.write(auth, { "a.ts": "auth\n", "db/migrations/0002_keys.sql": "keys\n" });
  box.write(db, { "db/migrations/0002_users.sql": "users\n" });
  box.write(root, { "a.ts": "landed\n" });
  box.git(root, "commit", "-qam", "Land");
  khala("overlaps");
  const shown = [];
  for (const { id } of (await get("needs")).conflicts) {
    const { sides } = await get(`conflicts/${id}`);
    shown.push(sides.map(({ name, passages }) => `${name}: ${passages[0].lines}`).join(" · "));
  }
  expect(shown.sort()).toEqual(["[main]: landed · auth: auth", "auth: keys · db: users"]);
  const migrations = (await get("files")).files.filter(({ path }) => path.startsWith("db/"));
  expect(Object.fromEntries(migrations.map(({ path, changedBy }) => [path, changedBy]))).toEqual({
    "db/migrations/0002_keys.sql": ["auth"],
    "db/migrations/0002_users.sql": ["db"],
  });
});

test("work that was not compared is listed, in place of an all-clear", async (context) => {
  const { url, box, auth, db } = await twoSessions({ "a.ts": "a\n" });
  box.write(auth, { "a.ts": "auth\n" });
  box.write(db, { "a.ts": "db\n" });
  for (const tree of [auth, db]) box.git(tree, "commit", "-qam", "Work");
  expect(() => box.git(db, "rebase", "auth")).toThrow();
  const page = await open(context, url);
  await textOf(page, ".needs-you").toMatch(/Not compared.*rebase/);
  await textOf(page, ".needs-you").not.toContain("Nothing needs you");
});

test("a conflict that came and went while the tab was hidden leaves no mark", async (context) => {
  const { url, box, auth, db, khala, get } = await twoSessions({ "a.ts": "a\n" });
  const page = await open(context, url);
  const setHidden = (value: boolean) =>
    page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);
  const underWay = new Set();
  page.on("request", (request) => underWay.add(request));
  page.on("requestfinished", (request) => underWay.delete(request));
  page.on("requestfailed", (request) => underWay.delete(request));
  await textOf(page, ".needs-you").toContain("Nothing needs you now.");
  await setHidden(true);
  await textOf(page, "output").toBe("Connecting");
  // Waits out the page's last requests, each of which may lead to one more, and any check that they began.
  for (let round = 0; round < 2; round++) {
    await expect.poll(() => underWay.size, PATIENCE).toBe(0);
    await get("digest");
  }
  box.write(auth, { "a.ts": "auth\n" });
  box.write(db, { "a.ts": "db\n" });
  expect(khala("overlaps").overlaps).toMatchObject([{ conflict: true }]);
  box.write(db, { "a.ts": "a\n" });

  await setHidden(false);
  await textOf(page, "tbody tr").toBe("a.tsauth");
  expect(JSON.stringify(await get("timeline"))).not.toContain("conflict");
});

test("with 30 long names in one checkout, each is readable beside the file, on a desk and a phone", async (context) => {
  const { url, box, root } = await serving();
  const names = Array.from({ length: 30 }, (_, index) => `checkout-redesign-of-the-payment-flow-${index + 10}`);
  const khala = new Khala(root);
  for (const name of names) khala.join(name);
  khala.as(names[29]).claim(["docs"]);
  box.write(root, { "README.md": "Changed\n" });
  const page = await open(context, url);
  await textOf(page, "tbody td li").toBe([...names, names[29]].join("\n"));
  for (const width of [1440, 390]) {
    await page.setViewportSize({ width, height: 900 });
    const overflow = () =>
      page.locator(".files .scroll, html").evaluateAll((all) => all.map((each) => each.scrollWidth - each.clientWidth));
    await expect.poll(overflow, PATIENCE).toEqual([0, 0]);
  }
});

test("lost work leads the list, with the way back, until it is back", async (context) => {
  const { box, main, session, outside, recover } = scene();
  session("auth").write({ "app.txt": WORK });
  outside("git checkout -- app.txt");
  const { url, stop } = await startDashboard(box, main);
  onTestFinished(stop);
  const page = await open(context, url);
  await textOf(page, ".need").toMatch(/^Lost workauth lost uncommitted work .*app.txtkhala recover \w+/);
  recover("auth");
  await textOf(page, ".needs-you").not.toContain("Lost work");
});
