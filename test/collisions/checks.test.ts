import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { runDueCheck } from "../../src/collisions/checks/due.ts";
import { LockLost, tryLock } from "../../src/collisions/checks/lock.ts";
import { Pace } from "../../src/collisions/checks/pace.ts";
import { pendingRequests } from "../../src/collisions/checks/requests.ts";
import { Check } from "../../src/collisions/checks/run.ts";
import { listCheckouts } from "../../src/collisions/compare/checkouts.ts";
import { Khala } from "../../src/library/khala.ts";
import { repository } from "./repository.ts";
import { joinedByCommand, session } from "./sessions.ts";

test("idle sessions start no checks, and the copies go with the last", async () => {
  const { a, b, main, edit } = repository();
  const [auth, db] = [session(a, "auth"), session(b, "db")];
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  await auth.hears();
  const home = join(main, ".git/khala/overlap");
  const scratch = join(
    home,
    readdirSync(home).find((name) => name.startsWith("scratch")),
  );
  const rests = async () => {
    const before = statSync(scratch).mtimeMs;
    await sleep(12_000);
    return statSync(scratch).mtimeMs === before;
  };
  await expect.poll(rests, { timeout: 90_000 }).toBe(true);
  await db.hub.close();
  await auth.hub.close();
  expect(existsSync(home)).toBe(false);
});

test("a session with only the command line hears through khala news", () => {
  const { a, b, box, edit } = joinedByCommand();
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  expect(box.json(b, "news", "--as", "db").text).toContain('auth (branch a; task: "add the login page")');
  expect(box.json(b, "news", "--as", "db").text).toBe("");
  expect(box.json(a, "news", "--as", "auth").text).toContain("Merge conflict ahead with db");
});

test("khala news misses no conflict that came just after a check", async () => {
  const { a, b, box, edit } = joinedByCommand();
  await new Khala(a).overlaps();
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  expect(box.json(b, "news", "--as", "db").text).toContain("Merge conflict ahead with auth");
});

test("khala news starts no check for a session whose hooks do", async () => {
  const { a, b, box, main } = repository();
  session(a, "auth");
  session(b, "db");
  // The servers are in this process, so none of their timers can fire before the next line has ended.
  box.json(a, "news", "--as", "auth");
  expect(existsSync(join(main, ".git/khala/overlap"))).toBe(false);
});

test("several runs of khala overlaps --all at once each find the conflict, and leave nothing", async () => {
  const { a, b, box, main, edit } = repository();
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  const runs = [a, b, main].map((cwd) => once(box.start(cwd, ["overlaps", "--all", "--exit-code"]), "exit"));
  expect((await Promise.all(runs)).map(([code]) => code)).toEqual([1, 1, 1]);
  expect(existsSync(join(main, ".git/khala/overlap"))).toBe(false);
});

test.each(["another", "the same"])("an edit's warning does not wait for a slow scan of %s checkout", async (which) => {
  const { a, b, box, main, git, edit } = repository({ ".gitattributes": "slow.txt filter=slow\n", "slow.txt": "1" });
  const [auth, db] = [session(a, "auth"), session(b, "db")];
  edit(a, 20, "auth");
  await auth.afterCheck();
  const [started, gate] = [join(box.dir, "started"), join(box.dir, "gate")];
  const waitAtGate = `while [ -d '${box.dir}' ] && [ ! -e '${gate}' ]; do sleep 0.05; done`;
  git(main, "config", "filter.slow.clean", `touch '${started}'; ${waitAtGate}; cat`);
  box.write(which === "another" ? main : b, { "slow.txt": "2" });
  const exited = once(box.start(a, ["overlaps", "--exit-code"]), "exit");
  await expect.poll(() => existsSync(started), { timeout: 60_000 }).toBe(true);

  edit(b, 20, "db");
  db.edited("app.txt");
  expect((await auth.hears()).context).toContain("Merge conflict ahead with db");
  writeFileSync(gate, "");
  expect((await exited)[0]).toBe(1);
  expect(auth.step().context).toBeUndefined();
});

test("a check that lost the lock while it was suspended saves nothing of what it saw", async () => {
  const { a, b, box, main, edit } = joinedByCommand();
  const { project } = new Khala(a);
  const check = new Check(project, listCheckouts(project), new Pace(project.place), tryLock(project));
  await check.scanEach(listCheckouts(project).map((checkout) => ({ checkout })));
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  // Nothing renews the lock, so the command takes it over.
  expect(box.json(a, "overlaps").overlaps).toMatchObject([{ conflict: true }]);
  const findings = () => readFileSync(join(main, ".git/khala/overlap/findings.json"), "utf8");
  const latest = findings();

  edit(a, 20, "line 20");
  await expect(check.scan({ checkout: listCheckouts(project)[0] })).rejects.toThrow(LockLost);
  await expect(check.finish("live")).rejects.toThrow(LockLost);
  expect(findings()).toBe(latest);
  expect(pendingRequests(project.place)).toHaveLength(2);
});

test("a stream of edits does not crowd out the scans after commands", () => {
  const pace = new Pace(new Khala(repository().main).project.place);
  for (let edits = 0; edits < 100; edits++) pace.spend(100);
  expect([pace.restFor("requested"), pace.restFor("routine")]).toEqual([0, 0]);
  pace.spend(60_000, "routine");
  expect([pace.restFor("requested"), pace.restFor("routine") > 0]).toEqual([0, true]);
});

test("a check does not bring back the state of a project that is being deleted", async () => {
  const { a, main } = joinedByCommand();
  const checking = runDueCheck(new Khala(a).project, Date.now());
  rmSync(join(main, ".git/khala"), { recursive: true });
  await expect(checking).rejects.toThrow("ENOENT");
  expect(existsSync(join(main, ".git/khala"))).toBe(false);
});

test("sessions with only spawned hooks are warned", async () => {
  const { a, b, box, edit } = repository();
  // The checks that hooks start outlive them, and may still be writing when the test ends.
  onTestFinished(() => vi.waitFor(() => box.remove(), 60_000));
  const hook = (cwd, payload) =>
    box.khala(cwd, ["hook", "claude"], { input: JSON.stringify({ session_id: cwd, cwd, ...payload }) }).stdout;
  const tools = (cwd, ...tool_calls) => hook(cwd, { hook_event_name: "PostToolBatch", tool_calls });
  for (const [cwd, name] of [
    [a, "auth"],
    [b, "db"],
  ]) {
    hook(cwd, { hook_event_name: "UserPromptExpansion", command_name: "khala", command_args: name });
  }
  for (const checkout of [a, b]) {
    edit(checkout, 20, checkout);
    tools(checkout, { tool_name: "Edit", tool_input: { file_path: "app.txt" }, tool_response: "Done" });
  }
  await expect.poll(() => tools(a), { timeout: 60_000 }).toContain("Merge conflict ahead with db");
});

test("a clock that steps back delays no warning", async () => {
  const { a, b, edit } = repository();
  const [auth, db] = [session(a, "auth"), session(b, "db")];
  await auth.afterCheck();
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() - 60 * 60_000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  db.edited("app.txt");
  expect((await auth.hears()).context).toContain("Merge conflict ahead with db");
});
