import { expect, test } from "vitest";
import { call, khalaTool, say } from "../../support/claude.ts";
import { count, failedHooks, notices, world } from "./world.ts";

const signs = (stored) => JSON.parse(stored("stream.jsonl").trim().split("\n").at(-1));
const logLine = khalaTool("share", { message: "Still here" });

test.each(["--resume", "--continue"])("the name and unread news survive %s", async (flag) => {
  const { root, session, share, stored, sessions } = world();
  const first = await session();
  share("Known already");
  await first.turn("/khala auth");
  await first.close();
  expect(sessions()).toMatchObject([{ name: "auth", presence: "gone" }]);

  share("Users moved to UUIDs");
  const again = await session(root, { args: flag === "--resume" ? [flag, first.id] : [flag] });
  const [{ added }] = await again.turn("go on", logLine);
  expect([count(added, "Users moved to UUIDs"), count(added, "Known already")]).toEqual([1, 0]);
  expect(signs(stored)).toMatchObject({ s: "auth", m: "Still here" });
});

test.each(["/clear", "/compact"])("%s keeps the name, and brings a fresh briefing with the unread", async (command) => {
  const { session, share, stored, sessions } = world();
  const auth = await session();
  share("Known already");
  await auth.turn("/khala auth");
  share("Users moved to UUIDs");
  await auth.turn(command, say("<summary>Some work.</summary>"));
  const [{ all }] = await auth.turn("go on", logLine);
  expect([count(all, "Known already\n"), count(all, "Users moved to UUIDs\n")]).toEqual([1, 1]);
  expect(signs(stored)).toMatchObject({ s: "auth", m: "Still here" });
  expect(sessions().map(({ name }) => name)).toEqual(["auth"]);
  expect(failedHooks(auth)).toEqual([]);
});

test("a subagent gets its own briefing and news, writes as its parent, and leaves the parent's news", async () => {
  const { session, share, read, stored } = world();
  const auth = await session();
  share("Known already");
  await auth.turn("/khala auth");
  const [, started, informed, , parent] = await auth.turn(
    "delegate",
    call("Agent", { description: "Look", prompt: "Look around", run_in_background: false }),
    () => share("Users moved to UUIDs") && read(),
    logLine,
    say("Looked."),
  );
  expect(started.added).toMatch(/Look around.*Known already/s);
  expect(count(informed.added, "Users moved to UUIDs")).toBe(1);
  expect(parent.added).toContain("Looked.");
  expect(count(parent.all, "Users moved to UUIDs")).toBe(1);
  expect(signs(stored)).toMatchObject({ s: "auth", m: "Still here" });
});

test("a second live auth becomes auth-2, and both it and its user are told", async () => {
  const { session, stored } = world();
  const [first, second] = await Promise.all([session(), session()]);
  await first.turn("/khala auth");
  const [{ added }] = await second.turn("/khala auth", logLine);
  expect(added).toContain("auth-2");
  expect(notices(second).join()).toContain("auth-2");
  expect(signs(stored).s).toBe("auth-2");
});

test("with auto-join, a session takes its title, and /khala NAME joins under that name alone", async () => {
  const { box, root, session, sessions } = world();
  box.json(root, "auto", "on");
  await (await session(root, { args: ["-n", "billing"] })).turn("hello");
  await (await session()).turn("/khala auth");
  expect(
    sessions()
      .map(({ name }) => name)
      .sort(),
  ).toEqual(["auth", "billing"]);
});

test("auto-join, turned on by /khala, asks nothing of the first answer, and the task names the session", async () => {
  const { session, sessions, stored } = world();
  await (await session()).turn("/khala auto on");
  const client = await session();
  const [{ added }] = await client.turn("write a commit message", khalaTool("share", { task: "Fix the login page" }));
  expect(added).toContain("do not mention it");
  expect(added).not.toContain("Confirm that name");
  await client.turn("/khala share Staging is down: use the local database.");
  expect(stored("insights.md")).toMatch(/login-page.*Staging is down/);
  expect(sessions()).toMatchObject([{ name: "login-page", task: "Fix the login page" }]);
});
