import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Khala } from "../../../src/index.ts";
import { numbered } from "../repository.ts";
import { scene, WORK } from "./scene.ts";
import { ALARM, withWork } from "./with-work.ts";

test("the owner hears once what it lost, who did it and the way back, after an earlier notice too", () => {
  const { session, auth, recover, content } = withWork();
  const db = session("db");
  db.write({ "app.txt": `${WORK}db's\n` });
  expect(auth.heard()).toContain("changed app.txt");
  expect(db.insist("git reset --hard && git clean -fd")).toContain("this session took auth's work");
  const text = auth.heard();
  expect(text).toContain(
    "changes to app.txt, src/new.txt are gone from the disk: db ran git reset --hard and git clean.",
  );
  expect(text).toMatch(/<\/khala-reports>[\s\S]*`khala recover auth \| git apply`/);
  expect(text).toContain("Khala: auth's uncommitted changes");
  expect(auth.heard()).not.toMatch(ALARM);
  recover("auth");
  expect([content("app.txt"), content("src/new.txt")]).toEqual([`${WORK}db's\n`, "new\n"]);

  auth.write({ "app.txt": `${WORK}again\n` });
  db.insist("git checkout .");
  expect(auth.heard()).toContain("db ran git checkout");
});

test.for([
  "git reset --hard",
  "git checkout -- app.txt",
  "rm app.txt",
  ": > app.txt",
  "cp other.txt app.txt",
  "git show HEAD:app.txt > app.txt; echo more >> app.txt",
  "git commit -qam mine; git reset -q --hard HEAD~",
  "git checkout -q .; sed -i 's/line 3$/upstream/' app.txt; git commit -qam other",
])("a lone session hears at its next step of a person's %s", (line) => {
  const { auth, outside, recover, content } = withWork();
  outside(line);
  const kept = (content("app.txt") ?? "").match(/more|upstream/g) ?? [];
  expect(auth.run("cat app.txt; git status")).toContain("changes to app.txt are gone from the disk; Khala did not see");
  recover("auth");
  for (const part of ["line 19\nan hour of work\nline 21\n", ...kept]) expect(content("app.txt")).toContain(part);
});

test("a loss is noticed at a prompt, and before the owner's next edit hides it", () => {
  const { auth, outside } = withWork();
  outside("git clean -fd");
  expect(auth.agent.prompt().context).toContain("src/new.txt are gone");
  outside("git reset --hard");
  expect(auth.write({ "app.txt": "anew\n" })).toContain("app.txt are gone");
});

test("a checkout back to the staged version loses the rest", () => {
  const { auth, outside, recover, content } = withWork();
  auth.run("git add app.txt");
  const more = WORK.replace("work\n", "work\nand a second\n");
  auth.write({ "app.txt": more });
  outside("git checkout app.txt");
  expect(auth.heard()).toMatch(ALARM);
  recover("auth");
  expect(content("app.txt")).toBe(more);
});

test("a sibling that removes or writes over the work is named, and its own lines stay", () => {
  const { session, auth, recover, content } = withWork();
  const db = session("db");
  db.run("rm src/new.txt");
  db.write({ "app.txt": `${numbered(40)}db's\n` });
  expect(auth.heard()).toMatch(
    /src\/new.txt are gone from the disk: db removed[\s\S]*app.txt are gone from the disk: db/,
  );
  recover("auth");
  expect(content("app.txt")).toBe(`${WORK}db's\n`);
});

test.for([
  "git reset --hard && git clean -fd",
  "git checkout app.txt; rm src/new.txt",
  "git stash -u",
  "git stash -u && git stash drop",
  "cd src && rm -r ../src",
  "rm src/n*.txt",
  "for f in src/n*; do rm $f; done",
  `node -e 'fs.rmSync("src", { recursive: true })'`,
  "git diff | git apply -R",
  "git show HEAD:app.txt > app.txt",
  "sed -i 's/an hour of work/line 20/' app.txt",
  "mv src/new.txt /dev/null/x || mv src/new.txt ../moved.txt",
])("a session's own %s raises no alarm", (line) => {
  const { auth, main } = withWork();
  expect(auth.run(line) + auth.heard()).not.toMatch(ALARM);
  expect(new Khala(main).losses()).toEqual([]);
});

test.for([
  "git add -A; git commit -qm all",
  "git checkout -qb topic; git add -A; git commit -qm all; git checkout -q main",
  "echo more >> app.txt; git commit -qam all",
  "sed -i 's/an hour of work/something better/' app.txt; echo other > src/new.txt",
  "sed -i 's/^/  /' app.txt",
  "git stash -u; git stash pop",
  "git mv app.txt moved.txt; mv src/new.txt renamed.txt",
  "git mv app.txt moved.txt; git add -A; git commit -qm all",
  "echo src > .gitignore; git commit -qam all",
])("work that was committed or moved on raises no alarm: %s", (line) => {
  const { auth, outside, main } = withWork();
  outside(line);
  expect(auth.heard()).not.toMatch(ALARM);
  expect(new Khala(main).losses()).toEqual([]);
});

test("a session's own revert raises no alarm where the guard did not see it coming", () => {
  const { auth, outside } = withWork();
  const line = "git checkout . && git clean -fd";
  outside(line);
  expect(auth.heard({ commands: [{ line, failed: false }] })).not.toMatch(ALARM);
});

test("what a session's own tool wrote and removed is no loss, but what the session wrote by shell is", async () => {
  const { auth, main, outside } = withWork({ Makefile: "touch built.o", clean: "rm built.o" });
  auth.run("sh Makefile");
  await new Khala(main).overlaps();
  expect(auth.run("sh clean")).not.toMatch(ALARM);
  auth.run("cat > notes.md <<EOF\nnotes\nEOF");
  outside("rm notes.md");
  expect(auth.run("sh Makefile")).toContain("notes.md are gone");
});

test("a sibling is not blamed for a person's revert before or after its edit", () => {
  const { auth, session, outside } = withWork();
  const db = session("db");
  outside("git checkout app.txt");
  db.write({ "app.txt": `${numbered(40)}db's\n`, "src/new.txt": "new\ndb's\n" });
  outside("rm src/new.txt");
  expect(auth.heard().match(/are gone from the disk; Khala did not see who did it\.\n/g)).toHaveLength(2);
});

test("a command that was let through and never ran does not explain a later loss", () => {
  const { auth, outside } = withWork();
  onTestFinished(() => vi.useRealTimers());
  vi.setSystemTime(Date.now() - 60_000);
  auth.write({ "app.txt": `${WORK}more\n` });
  auth.stops("git reset --hard");
  vi.setSystemTime(Date.now() + 1000);
  auth.heard();
  vi.useRealTimers();
  outside("git reset --hard");
  expect(auth.heard()).toMatch(ALARM);
});

test("an edit in another checkout is guarded and kept for the session that made it", () => {
  const { session, a, main, box, recover, content } = scene();
  const [auth, db] = [session("auth", a), session("db")];
  box.write(main, { "app.txt": WORK });
  auth.heard({ edited: [join(main, "app.txt")] });
  db.insist("git reset --hard");
  expect(auth.heard()).toContain("app.txt are gone from the disk: db ran git reset --hard");
  recover("auth");
  expect(content("app.txt")).toBe(WORK);
});

test("an edit that a revert in the same step undid is no loss", () => {
  const { auth, outside, box, main } = withWork();
  const line = "git checkout app.txt";
  box.write(main, { "app.txt": `${WORK}more\n` });
  auth.stops(line);
  outside(line);
  expect(auth.heard({ edited: ["app.txt"], commands: [{ line, failed: false }] })).not.toMatch(ALARM);
  outside("rm app.txt");
  expect(auth.heard()).not.toMatch(ALARM);
});

test("the owner hears, without alarm, that a sibling committed its work", () => {
  const { session, auth, isKept } = withWork();
  session("db").insist("git add -A && git commit -m mine");
  const text = auth.heard();
  expect(text).toContain("db committed your changes to app.txt, src/new.txt");
  expect(text).not.toMatch(ALARM);
  expect(isKept("an hour of work")).toBe(false);
});

test("the owner hears where a stash put its work, and when it is back", () => {
  const { session, auth } = withWork();
  const db = session("db");
  db.insist("git stash");
  expect(auth.heard()).toContain("app.txt were moved off the disk into stash@{0}: db ran git stash.");
  db.run("git stash pop");
  expect(auth.heard()).toContain("app.txt are back from the stash");
  expect(db.stops("git reset --hard")).toContain("app.txt");
});

test.for([
  ["a sibling", "were popped into another checkout: db ran git stash pop"],
  ["a person", "are gone from the stash; Khala did not see"],
])("the owner hears that %s took its stash", ([taker, words]) => {
  const { session, a, b, outside, recover, content } = scene();
  const [auth, db] = [session("auth", a), session("db", b)];
  auth.write({ "app.txt": WORK });
  auth.run("git stash");
  if (taker === "a person") outside("git stash pop", b);
  else db.insist("git stash pop");
  expect(auth.heard()).toContain(`Your stashed changes to app.txt ${words}`);
  recover("auth", a);
  expect(content("app.txt", a)).toBe(WORK);
});

test("a session without hooks hears with its news", () => {
  const { box, a, outside } = scene();
  box.json(a, "join", "plain");
  box.write(a, { "app.txt": WORK });
  box.json(a, "news", "--as", "plain");
  outside("git reset --hard", a);
  expect(box.json(a, "news", "--as", "plain").text).toMatch(/app.txt are gone[\s\S]*If you did that yourself/);
});

test("a sibling's commit is not named as what lost the work", () => {
  const { auth, session } = withWork();
  session("db").insist("git commit -qam all && git reset -q --hard HEAD~");
  expect(auth.heard()).toContain("app.txt are gone from the disk: db removed or overwrote them");
});

test("a file whose accents are decomposed is guarded and kept", () => {
  const { session, recover, content } = scene();
  const [auth, db, name] = [session("auth"), session("db"), "cafe\u0301.txt"];
  auth.write({ [name]: "menu\n" });
  db.insist("git clean -fd");
  expect(auth.heard()).toContain("are gone from the disk: db ran git clean");
  recover("auth");
  expect(content(name)).toBe("menu\n");
});

test.each(["--mixed", "--soft"])("work whose commit is undone with %s is its session's again", async (mode) => {
  const { session, auth, main, outside, recover, content } = withWork();
  const db = session("db");
  auth.run("git add -A && git commit -m WIP");
  await new Khala(main).overlaps();
  outside(`git reset ${mode} HEAD~`);
  db.run("true");
  await new Khala(main).overlaps();
  db.insist("git reset --hard");
  expect(auth.heard()).toMatch(ALARM);
  recover("auth");
  expect(content("app.txt")).toBe(WORK);
});

test.each(["between two checks", "around a check"])(
  "work that a sibling's commit hook sets aside and writes again %s does not become the sibling's",
  async (when) => {
    const { session, auth, main, outside } = withWork();
    const db = session("db");
    await new Khala(main).overlaps();
    outside("git diff >../aside.patch && git checkout -- .");
    if (when === "around a check") await new Khala(main).overlaps();
    outside("git apply ../aside.patch");
    db.run("git commit --allow-empty -m Other");
    await new Khala(main).overlaps();
    expect(auth.heard()).not.toContain("db changed");
    expect(db.stops("git restore app.txt")).toContain("no changes of yours");
  },
);
