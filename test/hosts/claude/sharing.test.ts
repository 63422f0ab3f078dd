import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, claudeCommand, khalaTool } from "../../support/claude.ts";
import { count, failedHooks, notices, world } from "./world.ts";

test("an insight shared in a worktree is in the other session's very next request, once", async () => {
  const { box, root, session, read } = world();
  const tree = box.worktree(root, "schema");
  const [auth, db] = await Promise.all([session(), session(tree)]);
  await Promise.all([auth.turn("/khala auth"), db.turn("/khala db")]);
  const share = (title) => db.turn("go on", khalaTool("share", { title, body: "Some details." }));

  const busy = await auth.turn("work", async () => share("Users moved to UUIDs").then(() => read()), read());
  expect(busy.map(({ added }) => count(added, "Users moved to UUIDs"))).toEqual([0, 1, 0]);

  expect(await share("Seeds need a signed-in user")).toHaveLength(2);
  expect(auth.model.requests).toHaveLength(4);
  const idle = await auth.turn("and now");
  expect(idle.map(({ added }) => count(added, "Seeds need a signed-in user"))).toEqual([1]);
  expect(count(idle[0].all, "Users moved to UUIDs")).toBe(1);

  expect(notices(auth).filter((notice) => notice.includes("discovered"))).toEqual([
    "Khala: db discovered Users moved to UUIDs",
    "Khala: db discovered Seeds need a signed-in user",
  ]);
  expect(idle[0].all).not.toContain("db discovered");
  expect(db.model.requests.at(-1).all).not.toContain("Some details.");
  expect(existsSync(join(tree, ".khala"))).toBe(false);
  expect([...failedHooks(auth), ...failedHooks(db)]).toEqual([]);
});

test("a turn without news gains no bytes, and a session that never joined gets nothing", async () => {
  const { session, share, read, stored } = world();
  const [joined, outside] = await Promise.all([session(), session()]);
  share("Users moved to UUIDs");
  await Promise.all([joined.turn("/khala auth"), outside.turn("hello")]);
  // A client whose server was slow to start lists its tools a turn late.
  await Promise.all([joined.turn("hello"), outside.turn("hello")]);
  const quiet = await joined.turn("carry on", read());

  share("Seeds need a signed-in user");
  const stream = stored("stream.jsonl");
  const plain = await outside.turn("carry on", read());
  expect(quiet.map(({ added }) => added)).toEqual(plain.map(({ added }) => added));
  expect(plain[1].all).not.toMatch(/UUIDs|Seeds/);

  const [, refused] = await outside.turn("try", khalaTool("share", { message: "From outside" }));
  expect(refused.added).toContain("not joined");
  expect([notices(outside), stored("stream.jsonl")]).toEqual([[], stream]);
});

test("Khala adds at most 1,300 standing bytes to a session that has not joined", async () => {
  const { box, root, session } = world();
  const size = async () => {
    const client = await session();
    const [{ body }] = await client.turn("hello");
    await client.close();
    return Buffer.byteLength(JSON.stringify([body.system, body.tools, body.messages]));
  };
  const installed = await size();
  box.json(root, "uninstall");
  const standing = installed - (await size());
  expect(standing).toBeGreaterThan(0);
  expect(standing).toBeLessThanOrEqual(1300);
});

test.each([
  ["/khala auth", "(not stated yet)"],
  ["/khala auth bob's login page", "bob's login page"],
  ['/khala auth "로그인" $(touch x); 🔑', '"로그인" $(touch x); 🔑'],
])("%s registers the session and briefs it in its first request", async (command, task) => {
  const { session, share, stored } = world();
  share("Users moved to UUIDs");
  const requests = await (await session()).turn(command);
  expect(requests.map(({ added }) => count(added, "Users moved to UUIDs\n"))).toEqual([1]);
  const line = JSON.parse(stored("stream.jsonl").trim().split("\n").at(-1));
  expect(line).toMatchObject({ s: "auth", m: `Session joined. Working on: ${task}` });
});

test("a bare /khala picks a name, status shows the others, and leave ends the news", async () => {
  const { box, root, session, share, sessions } = world();
  box.json(root, "join", "db", "the schema");
  const client = await session(box.worktree(root, "login"));
  await client.turn("/khala");
  expect(sessions().map(({ name }) => name)).toContain("login");
  expect((await client.turn("/khala status"))[0].added).toContain("the schema");
  await client.turn("/khala leave");
  share("Users moved to UUIDs");
  expect((await client.turn("go on"))[0].added).not.toContain("UUIDs");
});

test("entries by hand reach a session, and what it writes is the plain protocol", async () => {
  const { root, session, stored } = world();
  const auth = await session();
  await auth.turn("/khala auth");
  appendFileSync(join(root, ".khala/insights.md"), "\n### [14:42] db — Users moved to UUIDs\n\nBy hand.\n\n---\n");
  const [first] = await auth.turn("go on", khalaTool("share", { title: "Tokens expire", body: "After an hour." }));
  expect(first.added).toMatch(/Users moved to UUIDs.*By hand\./s);
  expect(stored("insights.md")).toMatch(/^### \[\d\d:\d\d\] auth — Tokens expire\n\nAfter an hour\.\n\n.*\n\n---\n/m);
  for (const line of stored("stream.jsonl").trim().split("\n")) {
    expect(line).toMatch(/^\{"t":"\d{4}-\d\d-\d\dT\d\d:\d\d","s":"auth","m":"/);
  }
});

test("recall and claim need no approval either, and no other tool is approved", async () => {
  const { root, session, share } = world();
  const auth = await session();
  share("Users moved to UUIDs");
  await auth.turn("/khala auth");
  const [, recalled, claimed] = await auth.turn(
    "go on",
    khalaTool("recall", { query: "uuids" }),
    khalaTool("claim", { paths: ["README.md"] }),
    call("Write", { file_path: join(root, "new.txt"), content: "x" }),
  );
  expect(recalled.added).toContain("Users moved to UUIDs");
  expect(claimed.added).toContain("README.md");
  expect(existsSync(join(root, "new.txt"))).toBe(false);
});

test("in plan mode a session joins, gets news and recalls, and the client holds back sharing", async () => {
  const { root, session, share, stored } = world();
  const auth = await session(root, { mode: "plan" });
  await auth.turn("/khala auth");
  share("Users moved to UUIDs");
  const requests = await auth.turn(
    "plan it",
    khalaTool("recall", { query: "uuids" }),
    khalaTool("share", { title: "Tokens expire", body: "After an hour." }),
  );
  expect(requests.slice(0, 2).map(({ added }) => added.includes("Users moved to UUIDs"))).toEqual([true, true]);
  expect(requests[2].added).toContain("plan mode");
  expect(stored("insights.md")).not.toContain("Tokens expire");
});

test.each(["khala", "khala-mod"])("the plugin %s passes the client's own validation", (name) => {
  const { box, home } = world();
  const report = claudeCommand(box, "plugin", "validate", "--strict", join(home, ".claude/skills", name));
  expect(report).toContain("Validation passed");
});
