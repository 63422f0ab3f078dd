import { execSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call } from "../../support/claude.ts";
import { count, failedHooks, notices, world } from "./world.ts";

const STOPPED = "Khala stopped this command";
const bash = (command) => call("Bash", { command });

async function twoSessions(isShared) {
  const stage = world({ "app.txt": "first\n" });
  const { box, root } = stage;
  const [atA, atB] = isShared ? [root, root] : [box.worktree(root, "a"), box.worktree(root, "b")];
  const options = { args: ["--allowedTools", "Bash", "Write", "--add-dir", box.dir] };
  const [a, b] = await Promise.all([stage.session(atA, options), stage.session(atB, options)]);
  await a.turn("/khala a add the login page");
  await b.turn("/khala b split the tables");
  const file = join(atA, "app.txt");
  const content = () => (existsSync(file) ? readFileSync(file, "utf8") : null);
  return {
    ...stage,
    ...{ a, b, atA, content },
    work: (text) =>
      a.turn("work", call("Read", { file_path: file }), call("Write", { file_path: file, content: text })),
    /** Runs the line twice in b. Only the first time is stopped, and leaves a's files alone. */
    async insist(line) {
      const before = content();
      const again = () => {
        expect(content()).toBe(before);
        return bash(line);
      };
      const [, stopped, ran] = await b.turn("go", bash(line), again);
      expect(stopped.added).toMatch(/Khala stopped this command[\s\S]*of a \(task: "add the login page"\): app\.txt/);
      expect(ran.added).not.toContain(STOPPED);
    },
    aHears: async () => (await a.turn("go on"))[0].added,
    recover: (cwd = atA) =>
      execSync("git apply", { cwd, env: box.env, input: box.khala(cwd, ["recover", "a"]).stdout }),
  };
}

test("in a shared checkout, a reset, a stash and a commit are each stopped once, and the owner hears", async () => {
  const { a, b, work, insist, aHears, recover, content, atA } = await twoSessions(true);
  await work("one\n");
  await a.turn("add", call("Write", { file_path: join(atA, "new.txt"), content: "new\n" }));
  await insist("git reset --hard && git clean -fd");
  expect(await aHears()).toMatch(
    /app.txt, new.txt are gone from the disk: b ran git reset --hard[\s\S]*khala recover a/,
  );
  expect(notices(a).join()).toContain("To get them back: khala recover a | git apply");
  recover();
  expect([content(), readFileSync(join(atA, "new.txt"), "utf8")]).toEqual(["one\n", "new\n"]);
  // A background check would give the recovered file back to `a`, at a moment that the test does not control.
  rmSync(join(atA, "new.txt"));

  await work("two\n");
  await insist("git stash");
  expect(await aHears()).toContain("moved off the disk into stash@{0}: b ran git stash");

  await work("three\n");
  await insist("git add -A && git commit -m 'Split the tables'");
  const text = await aHears();
  expect(text).toContain("b committed your changes to app.txt");
  expect(text).not.toContain("are gone");
  expect([...failedHooks(a), ...failedHooks(b)]).toEqual([]);
});

test("across worktrees, a pop of a sibling's stash and the removal of its worktree are too", async () => {
  const { a, work, insist, aHears, recover, content, atA, box, root } = await twoSessions(false);
  await work("one\n");
  const own = await a.turn("put it aside", bash("git stash"));
  expect(own[1].added).not.toMatch(/Khala stopped|off the disk/);
  await insist("git stash pop");
  expect(await aHears()).toContain("app.txt were popped into another checkout: b ran git stash pop");
  recover();
  expect(content()).toBe("one\n");

  await work("two\n");
  await insist(`git worktree remove --force '${atA}'`);
  expect(await aHears()).toContain("app.txt are gone with the whole checkout: b ran git worktree remove --force");
  box.git(root, "worktree", "add", atA, "a");
  recover();
  expect(content()).toBe("two\n");
});

test("a session that discards its own worktree hears of no loss", async () => {
  const { session, root } = world();
  const a = await session(root, { args: ["--allowedTools", "Write", "EnterWorktree", "ExitWorktree"] });
  await a.turn("/khala a");
  const file = join(root, ".claude/worktrees/trial/draft.txt");
  const leave = () => {
    expect(existsSync(file)).toBe(true);
    return call("ExitWorktree", { action: "remove", discard_changes: true });
  };
  const requests = await a.turn(
    "try",
    call("EnterWorktree", { name: "trial" }),
    call("Write", { file_path: file, content: "draft" }),
    leave,
  );
  expect(existsSync(file)).toBe(false);
  expect([...requests, ...(await a.turn("go on"))].map(({ added }) => added).join()).not.toContain("are gone");
});

test("the hook's filter passes every spelling of git, and calls nothing for other commands", async () => {
  const { b, work } = await twoSessions(true);
  await work("one\n");
  const hookCalls = () =>
    b.events.filter(({ subtype, hook_event }) => subtype === "hook_response" && hook_event === "PreToolUse").length;
  await b.turn("other work", bash("ls"), bash("cd . && cat app.txt | wc -l; echo done"), bash("node -e 1"));
  expect(hookCalls()).toBe(0);

  // Each is another command to the guard, so none counts as a second attempt.
  const lines = [
    "echo start && cd . && git reset --hard | cat",
    "GIT_PAGER=cat env A=1 /usr/bin/git checkout .",
    "bash -c 'git restore .'",
    "(true; echo $(git stash))",
    "rm -rf none; if true; then git commit -am x; fi",
    "sh <<'EOF'\ngit checkout -f\nEOF",
    "bash -eu <<EOF\ngit switch -f main\nEOF",
    "for f in app.txt; do\n  git add $f\ndone",
    "true && rm -rf app.txt",
  ];
  const requests = await b.turn("git work", ...lines.map(bash));
  const stops = requests.slice(1).map(({ added }, index) => [lines[index], count(added, STOPPED)]);
  expect(stops).toEqual(lines.map((line) => [line, 1]));

  const before = hookCalls();
  await b.turn("removals", bash("rm none.txt"), bash("rm none -rf"));
  expect(hookCalls()).toBe(before + 1);
});
