import { chmodSync, readlinkSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { expireKeptWork } from "../../../src/collisions/losses/store.ts";
import { Khala } from "../../../src/index.ts";
import { scene, WORK } from "./scene.ts";
import { BINARY, withWork } from "./with-work.ts";

test("the work of a removed worktree goes into a new one, after its session has ended", () => {
  const { session, a, main, box, git, content, outside } = scene({}, { spawned: false });
  const [auth, db] = [session("auth", a), session("db")];
  auth.write({ "app.txt": WORK, "new.bin": BINARY });
  db.insist(`git worktree remove --force ${a}`);
  expect(auth.heard()).toContain("are gone with the whole checkout: db ran git worktree remove --force");
  for (const each of [auth, db]) each.agent.send({ kind: "end" });
  const { stdout, stderr } = box.khala(main, ["recover"]);
  expect(stderr).toContain("worktree-a is gone");
  box.write(box.dir, { "lost.patch": stdout });
  git(main, "worktree", "add", "../again", "a");
  const again = join(box.dir, "again");
  outside("git apply ../lost.patch", again);
  expect([content("app.txt", again), content("new.bin", again)]).toEqual([WORK, BINARY.toString("latin1")]);
});

test("the patch has every kind of file that a shell command made, and recover changes nothing", async () => {
  const { session, main, outside, recover, git, box, content } = scene({ ".gitattributes": "*.bat eol=crlf\n" });
  const auth = session("auth");
  box.write(main, { "a.bin": BINARY, "새 파일.txt": "no line end", "latin.txt": Buffer.from([233, 10]), empty: "" });
  box.write(main, { "run.sh": "true\n", "x.bat": "one\r\ntwo\r\n" });
  chmodSync(join(main, "run.sh"), 0o755);
  auth.run("ln -s app.txt link; rm other.txt");
  await new Khala(main).overlaps();
  const state = () => ["a.bin", "새 파일.txt", "latin.txt", "empty", "x.bat", "other.txt"].map((name) => content(name));
  const before = state();
  outside("git reset --hard; git clean -fd");
  const objects = git(main, "count-objects");
  expect(box.json(main, "recover")).toMatchObject({
    conflicts: [],
    unkept: [],
    losses: [{ session: "auth", by: null }],
  });
  expect([git(main, "status", "--porcelain"), git(main, "count-objects")]).toEqual(["", objects]);
  recover("auth");
  expect(state()).toEqual(before);
  expect([readlinkSync(join(main, "link")), statSync(join(main, "run.sh")).mode & 0o100]).toEqual(["app.txt", 0o100]);
  expect(box.khala(main, ["recover", "auth"])).toMatchObject({ status: 0, stdout: "" });
});

test("lines that changed again get markers, and an earlier loss is had by its id", () => {
  const { auth, outside, recover, content, box, main } = withWork();
  outside("git reset --hard");
  auth.write({ "app.txt": WORK.replace("an hour", "a minute") });
  expect(recover("auth")).toContain("conflict markers in app.txt");
  expect(content("app.txt")).toMatch(/<{7} now\na minute of work\n={7}\nan hour of work\n/);
  outside("git reset --hard");
  const { losses } = box.json(main, "recover", "--list");
  expect(box.json(main, "recover", "auth").patch).toContain("+a minute of work");
  recover(losses[0].id);
  expect(content("app.txt")).toBe(WORK);
});

test("secret, ignored and huge files are not copied, and the owner is told which", () => {
  const { auth, outside, isKept, keptFiles, main, box } = withWork({ ".gitignore": "local/\n" });
  auth.write({ ".env": "hidden one", "local/notes": "hidden two", huge: "hidden three".padEnd(9 << 20) });
  outside("git clean -fdx -e .khala");
  expect(auth.heard()).toContain("It has no copy of .env, huge");
  expect([isKept("hidden"), isKept("new\n")]).toEqual([false, true]);
  expect(box.json(main, "recover").unkept).toEqual([".env", "huge"]);
  expect(statSync(join(main, ".git/khala/kept")).mode & 0o777).toBe(0o700);
  expect(keptFiles().length).toBeLessThan(6);
});

test("a tracked file named like a secret is not copied either, and only its loss is told", () => {
  const { auth, outside, isKept } = withWork({ ".npmrc": "old\n" });
  auth.write({ ".npmrc": "hidden one\n" });
  expect(isKept("hidden")).toBe(false);
  outside("git restore .npmrc");
  expect(auth.heard()).toContain("It has no copy of .npmrc");
  auth.write({ ".npmrc": "hidden two\n" });
  outside("git commit -qm Settings .npmrc");
  expect(auth.heard()).not.toContain(".npmrc");
});

test("a loss is kept for a day, though its session has left", async () => {
  const { auth, outside, isKept, main } = withWork();
  outside("git reset --hard");
  auth.agent.command("leave");
  onTestFinished(() => vi.useRealTimers());
  vi.setSystemTime(Date.now() + 23 * 3_600_000);
  expect((await new Khala(main).recover("auth")).paths).toEqual(["app.txt"]);
  expect(isKept("new\n")).toBe(false);
  vi.setSystemTime(Date.now() + 2 * 3_600_000);
  await expect(new Khala(main).recover("auth")).rejects.toThrow("no loss of uncommitted work");
  expect(isKept("an hour of work")).toBe(false);
});

test("purging everything removes what was kept", () => {
  const { auth, outside, keptFiles, main, box } = withWork();
  outside("git reset --hard");
  auth.heard();
  box.json(main, "purge", "--all", "--yes");
  expect(keptFiles()).toEqual([]);
  expect(box.khala(main, ["recover"]).status).toBe(1);
});

test("what two sessions without hooks lose in one checkout is one loss, and a claim tells whose", () => {
  const { box, main, outside } = scene();
  const khala = new Khala(main);
  const [auth, db] = ["auth", "db"].map((name) => khala.as(khala.join(name).session));
  box.write(main, { "app.txt": WORK });
  auth.news();
  box.write(main, { "app.txt": `${WORK}and more\n` });
  auth.news();
  outside("git reset --hard");
  expect(auth.news().text).toMatch(/The uncommitted changes to app.txt are gone[\s\S]*from those of db/);
  expect(db.news().notice).toContain("auth or db's");
  expect(box.khala(main, ["recover", "--list", "db"]).stdout).toMatch(/^[^\n]* auth or db lost app.txt\n$/);
  expect(box.json(main, "recover", "db").patch).toContain("+and more");

  db.claim(["src"]);
  box.write(main, { "src/new.txt": "db's\n" });
  auth.news();
  outside("git clean -fd");
  expect(khala.losses().map(({ sessions }) => sessions)).toEqual([["auth", "db"], ["db"]]);
});

test("in a subfolder, recover says that git apply would pass over some of the files", () => {
  const { auth, box, main, outside } = withWork();
  outside("git reset --hard");
  auth.heard();
  expect(box.khala(join(main, "src"), ["recover"]).stderr).toContain("passes over the files outside it");
  expect(box.khala(main, ["recover"]).stderr).toBe("");
});

test("a journal's summary stays when copies that nothing names are cleared away", () => {
  const { auth, box, main, keptFiles } = withWork();
  auth.write(Object.fromEntries(Array.from({ length: 80 }, (_, index) => [`src/${index}.txt`, `${index}\n`])));
  const kept = keptFiles();
  const summaries = kept.filter((path) => path.endsWith(".summary"));
  expect(summaries).toHaveLength(1);
  box.write(dirname(summaries[0]), { stray: "left by a killed process" });
  onTestFinished(() => vi.useRealTimers());
  vi.setSystemTime(Date.now() + 5 * 60_000);
  expireKeptWork(new Khala(main).project);
  expect(keptFiles()).toEqual(kept);
});
