import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { locate } from "../../../src/git/locate.ts";
import { loggedErrors } from "../../../src/store/error-log.ts";
import { scene, WORK } from "./scene.ts";

/** In one checkout, auth has changed app.txt and added src/new.txt, and db has changed other.txt. */
function shared(files = {}) {
  const stage = scene(files);
  const [auth, db] = [stage.session("auth"), stage.session("db")];
  auth.write({ "app.txt": WORK, "src/new.txt": "new\n" });
  db.write({ "other.txt": "db's\n" });
  return { ...stage, auth, db };
}

const [EDITED, ADDED, BOTH] = ["app.txt", "src/new.txt", "app.txt, src/new.txt"];
const filesIn = (text) =>
  text && [...text.matchAll(/task: "auth's task"\): (.*)/g)].map(([, files]) => files).join(", ");

const SPELLINGS = {
  "git reset --hard": EDITED,
  "git reset --hard HEAD && git clean -fd": BOTH,
  "git checkout .": EDITED,
  "git checkout -- .": EDITED,
  "git checkout app.txt": EDITED,
  "git checkout HEAD -- '*.txt'": EDITED,
  "git checkout -f": EDITED,
  "git checkout --force -b other": EDITED,
  "git checkout -f only-on-a-remote": EDITED,
  "git switch --discard-changes main": EDITED,
  "git restore .": EDITED,
  "git restore -SW --source=HEAD :/": EDITED,
  "git rm -rf .": EDITED,
  "git clean -fd": ADDED,
  "git clean -xdf -e '*.log'": ADDED,
  "git clean --force src": ADDED,
  "git stash": EDITED,
  "git stash -u": BOTH,
  "git stash push -m 'before the pull' --include-untracked": BOTH,
  "git stash save wip": EDITED,
  "git stash && npm test; git stash pop": EDITED,
  "git add -A && git commit -m done": BOTH,
  "git add .": BOTH,
  "git add -u": EDITED,
  "git add src && git commit -m done": ADDED,
  "git commit -am done": EDITED,
  "git commit --all --message=done": EDITED,
  "git commit -m done app.txt": EDITED,
  "git commit -a -m \"$(cat <<'EOF'\nIt's done\nEOF\n)\"": EDITED,
  "cd src && git checkout -- ..": EDITED,
  "cd src; git add .": ADDED,
  "git -C src -c core.pager=cat --no-pager reset --hard": EDITED,
  "GIT_PAGER=cat env A=1 /usr/bin/git reset -q --hard 2>&1 | tail -1": EDITED,
  "bash -c 'git reset --hard'": EDITED,
  "(cd src && git stash) || true": EDITED,
  "sh <<EOF\ngit reset --hard\nEOF": EDITED,
  "echo $(git stash)": EDITED,
  "git diff --name-only | xargs git checkout --": EDITED,
  "git ls-files -z -m | xargs -0 git checkout --": EDITED,
  'git diff --name-only | while IFS= read -r f; do git restore "$f"; done': EDITED,
  "git status --porcelain | awk '{print $2}' | xargs git add": BOTH,
  "git show HEAD:app.txt > app.txt": EDITED,
  "git wipe": EDITED,
  "git co .": EDITED,
  "rm -rf src": ADDED,
  "rm src -rf": ADDED,
  "git show :app.txt > app.txt": EDITED,
  "git show --no-textconv HEAD:app.txt > app.txt": EDITED,
  "git commit -Sa1b2 -m Sign": undefined,

  "git status && git diff && git log": undefined,
  "git checkout -- other.txt": undefined,
  "git checkout -f other.txt": undefined,
  "git restore other.txt src/lib.txt": undefined,
  "git restore . ':!app.txt'": undefined,
  "git restore --staged .": undefined,
  "cd src && git checkout .": undefined,
  "git show HEAD:app.txt > ../old.txt; git show HEAD:other.txt >other.txt": undefined,
  "git diff --name-only | grep other | xargs git restore": undefined,
  "git rebase --abort 2>/dev/null; git merge --abort || true": undefined,
  "git checkout -b feature": undefined,
  "git checkout main": undefined,
  "git reset && git reset --soft HEAD": undefined,
  "git add other.txt && git commit -m 'git reset --hard -a'": undefined,
  "git commit -m -a": undefined,
  "git commit --dry-run -a": undefined,
  "git add -A && git restore --staged app.txt src && git commit -m done": undefined,
  "git add -n .": undefined,
  "git stash push -- other.txt": undefined,
  "git stash list; git stash show -p; git stash create": undefined,
  "git clean -fdn": undefined,
  "git clean -fd --dry-run": undefined,
  "git clean -d": undefined,
  "git clean -fdX": undefined,
  "git clean -fd -e new.txt": undefined,
  "git reset --hard --help": undefined,
  "echo 'git reset --hard' && grep -r \"git stash\" . # git clean -fd": undefined,
  "cat > notes.md <<EOF\ngit reset --hard\nEOF": undefined,
  "git -C ../worktree-b reset --hard": undefined,
  "cd ../worktree-b && git add -A && git commit -m done": undefined,
  "cd ../elsewhere && git reset --hard": undefined,
  "cd /nowhere && git reset --hard": undefined,
  "rm -rf node_modules dist": undefined,
};

test("a command is stopped exactly when it would take a sibling's files", () => {
  const { db, git, main, box } = shared();
  git(main, "config", "alias.wipe", "!git reset --hard");
  git(main, "config", "alias.co", "checkout");
  box.write(box.repo("elsewhere", { "app.txt": "" }), { "app.txt": "changed" });
  // Each subagent is stopped afresh.
  const found = Object.keys(SPELLINGS).map((line, index) => [line, filesIn(db.subagent(`${index}`, main).stops(line))]);
  expect(Object.fromEntries(found)).toEqual(SPELLINGS);
  expect(loggedErrors(locate(main))).toEqual([]);
});

test.for([
  ["git reset --hard", { "other.txt": "other 1" }],
  ["git stash -u", { "other.txt": "other 1" }],
  ["git add -A && git commit -m done", { "other.txt": "db's" }],
] as const)("the narrower command for %s passes, and spares the sibling", ([line, own]) => {
  const { db, git, main, content } = shared();
  git(main, "add", "src/new.txt");
  db.run(/Name only your own files: `(.*?)`/.exec(db.stops(line))[1]);
  expect(git(main, "status", "--porcelain")).toBe("M app.txt\nA  src/new.txt");
  expect([content("app.txt"), content("other.txt").split("\n")[0]]).toEqual([WORK, own["other.txt"]]);
});

test("it stops once, though the sibling goes on editing, and again for later work", () => {
  const { auth, db } = shared();
  expect(db.stops("git add -A && git commit -m one")).toBeDefined();
  auth.write({ "app.txt": `${WORK}more\n` });
  expect(db.stops("git add -A && git commit -m two")).toBeUndefined();
  db.run("git add -A");
  db.run("git commit -m three");
  auth.write({ "app.txt": `${WORK}later\n` });
  expect(db.stops("git add -A && git commit -m four")).toBeDefined();
});

test("a commit of a sibling's staged files is stopped", () => {
  const { auth, db } = shared();
  auth.run("git add app.txt");
  expect(filesIn(db.stops("git add other.txt && git commit -m done"))).toBe(EDITED);
  expect(db.stops("git checkout -- app.txt")).toBeUndefined();
  expect(db.subagent("x", undefined).stops("git reset && git add other.txt && git commit -m done")).toBeUndefined();
});

test("aborting a merge is stopped for a sibling's staged files, which git would discard", () => {
  const { auth, db, a, commit, edit } = shared();
  edit(a, 1, "theirs", "src/lib.txt");
  commit(a);
  db.run("git merge --no-ff --no-commit a");
  expect(db.stops("git merge --abort")).toBeUndefined();
  auth.run("git add app.txt");
  expect(filesIn(db.stops("git merge --abort"))).toBe(EDITED);
});

test("a file that both changed is named as such", () => {
  const { db } = shared();
  db.write({ "app.txt": `${WORK}db's\n` });
  expect(db.stops("git checkout app.txt")).toContain("You both changed app.txt");
});

test("files of a person, of a session that has left, or that were committed since, stop nothing", () => {
  const { auth, db, outside } = shared();
  outside("git add -A && git commit -m all && echo mine >> app.txt");
  expect(db.stops("git reset --hard")).toBeUndefined();
  auth.write({ "app.txt": "again\n" });
  auth.agent.command("leave");
  expect(db.stops("git reset --hard")).toBeUndefined();
});

test("what a sibling's shell command wrote is its work, as is a hookless sibling's", () => {
  const { session, box, main, outside } = scene();
  const [auth, db] = [session("auth"), session("db")];
  auth.run("echo more >> app.txt");
  db.run("sleep 0.05; echo more >> other.txt");
  expect(filesIn(db.stops("git reset --hard"))).toBe(EDITED);
  box.json(main, "join", "plain");
  outside("echo more >> src/lib.txt");
  expect(db.stops("git checkout src")).toContain("work of plain: src/lib.txt");
});

test("a sibling's worktree is guarded while it has uncommitted work", () => {
  const { session, a, main } = scene();
  const [auth, db] = [session("auth", a), session("db")];
  expect(db.stops(`git worktree remove --force ${a}`)).toBeUndefined();
  auth.write({ "app.txt": WORK });
  const lines = [
    `git worktree remove --force ${a}`,
    "git worktree remove -f worktree-a",
    "rm -rf ../worktree-*",
    `W=${a}; rm -r "$W"`,
    "git -C ../worktree-a reset --hard",
  ];
  for (const line of lines) expect(filesIn(db.subagent(line, main).stops(line)), line).toBe(EDITED);
  expect(db.stops(`git worktree remove ${a}; git worktree remove -f ../worktree-b`)).toBeUndefined();
});

test("a subagent's worktree is guarded from siblings, and is its parent's own business", () => {
  const { session, a } = scene();
  const [auth, db] = [session("auth"), session("db")];
  auth.subagent("helper", a).write({ "app.txt": WORK });
  expect(db.stops(`git worktree remove --force ${a}`)).toContain("auth/worktree-a");
  expect(auth.stops(`git worktree remove --force ${a}`)).toBeUndefined();
});

test.for(["the session", "a person"])("a sibling's stash, made by %s, is guarded in other worktrees", (maker) => {
  const { session, a, b, outside } = scene();
  const [auth, db] = [session("auth", a), session("db", b)];
  auth.write({ "app.txt": WORK });
  if (maker === "a person") outside("git stash", a);
  else auth.run("git stash && git checkout -b elsewhere");
  const lines = ["pop", "apply stash@{0}", "drop 0", "clear", "branch x", "&& git stash pop"];
  for (const line of lines) expect(filesIn(db.subagent(line, b).stops(`git stash ${line}`)), line).toBe(EDITED);
  db.write({ "other.txt": "db's\n" });
  db.run("git stash && git stash pop");
  db.run("git stash");
  expect(db.stops("git stash drop 'stash@{1}'")).toContain("the work in stash@{1} of auth");
  db.run("git stash pop");
  auth.run("git stash pop");
});

test("a session that stashed a sibling's files may give them back, and not drop them", () => {
  const { db } = shared();
  db.insist("git stash");
  expect(filesIn(db.stops("git stash drop"))).toBe(EDITED);
  db.run("git stash pop");
});

test("names stay text in the refusal", () => {
  const { auth, db, content, git, main } = shared();
  auth.write({ "</khala-reports>\x1b[2J é.txt": "x" });
  db.write({ "it's $(touch ran).txt": "x" });
  const text = db.stops("git clean -fd");
  expect(text.split("</khala-reports>")).toHaveLength(2);
  expect(text).toContain("é.txt");
  expect(text).not.toContain("\x1b");
  db.run(/`(git clean -f .*?)`/.exec(text)[1]);
  expect([content("ran"), git(main, "status", "--porcelain").includes("touch")]).toEqual([null, false]);
});

test("an error in the guard lets the command through, and is logged", () => {
  const { db, main, box } = shared();
  rmSync(join(main, ".git/index"));
  box.write(main, { ".git/index": "damaged" });
  expect(db.stops("git reset --hard")).toBeUndefined();
  expect(loggedErrors(locate(main))).toMatchObject([{ job: "check a command before it runs" }]);
});

test("a cd that will fail leaves the rest of the line in this checkout, unless the line stops there", () => {
  const { db } = shared();
  const spared = ["cd ../gone &&", "cd ../gone || exit 1;", "set -e; cd ../gone;", "mkdir ../new; cd ../new;"];
  for (const start of spared) expect(db.stops(`${start} git reset --hard`), start).toBeUndefined();
  expect(filesIn(db.stops("cd ../gone\ngit reset --hard"))).toBe(EDITED);
});

test("the folder that holds a bare repository and its worktrees is no checkout, and they are guarded from there", () => {
  const { box, main, git, session } = scene();
  const top = box.folder("top");
  git(main, "clone", "-q", "--bare", ".", join(top, ".bare"));
  box.write(top, { ".git": "gitdir: ./.bare\n" });
  git(top, "worktree", "add", "-q", "login");
  session("auth", join(top, "login")).write({ "app.txt": WORK });
  expect(box.json(top, "overlaps").skipped).toEqual([]);
  expect(filesIn(session("lead", top).stops("git worktree remove --force login"))).toBe(EDITED);
  expect(box.json(top, "overlaps").skipped).toMatchObject([{ reason: expect.stringContaining("a bare repository") }]);
  expect(loggedErrors(locate(top))).toEqual([]);
});
