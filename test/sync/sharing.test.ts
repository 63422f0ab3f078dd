import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { decodeInvite } from "../../src/sync/invite.ts";
import { requireProgram } from "../support/fixture.ts";
import { BIN } from "../support/sandbox.ts";
import { everyFileIn, expectEachOnce, FILES, newTeam, syncEach } from "./fixture.ts";
import { until } from "./nats.ts";
import { Machine } from "./team.ts";

test("init and join say what they upload, and each side gets the other's history, marked", async (context) => {
  const team = newTeam(context);
  const [a, b] = [team.machine(), team.machine()];
  const first = a.json("share", "Tokens expire", "After an hour.", "--as", "auth");
  const second = b.json("share", "Port 5000 is taken", "Use 5001.", "--as", "auth");

  const { stdout } = a.khala("sync", "init", (await team.server()).url, "--machine", "laptop");
  expect(stdout).toMatch(/existing entries are uploaded.*invite is a secret/s);
  const joined = b.box.khala(b.root, ["sync", "join", "-"], { input: stdout.match(/khala-invite\S+/)[0] });
  expect(joined.stdout).toMatch(/existing entries are uploaded.*Up to date/s);
  syncEach(a);

  const [laptop, other] = [a.status().machine, b.status().machine];
  expect(laptop).toMatch(/^laptop-[0-9a-f]{4}$/);
  expect(a.json("insights").insights).toMatchObject([
    { id: first.id, session: "auth" },
    { id: second.id, session: `auth@${other}`, title: "Port 5000 is taken", at: second.at },
  ]);
  expect(b.read("insights.md")).toContain("auth — Tokens expire\n\nAfter an hour.");
  for (const file of FILES) expect(b.read(file)).toContain(`"machine":"${laptop}"`);
  expect(b.box.git(b.root, "status", "--porcelain")).toBe("");
});

test("a session gets news from its namesake on another machine, once", async (context) => {
  const team = newTeam(context);
  const { a, b } = team.pair((await team.server()).url);
  await Promise.all([a.run(), b.run()]);
  a.json("join", "auth");
  await until(() => b.status().remoteSessions.length === 1);
  expect(b.json("join", "auth").session).toBe("auth");
  const { id } = a.json("share", "Tokens expire", "After an hour.", "--as", "auth");
  await until(() => b.read("insights.md").includes(id));
  expect(b.json("news", "--as", "auth").insights).toMatchObject([{ id, session: `auth@${a.status().machine}` }]);
  expect(b.json("news", "--as", "auth").insights).toEqual([]);
  expect(a.json("news", "--as", "auth").insights).toEqual([]);
});

test("corrections replicate, and hold when they arrive before their target", async (context) => {
  const team = newTeam(context);
  const { a, b, invite } = team.pair((await team.server()).url);
  const old = a.json("share", "Use port 5000", "It is free.", "--as", "one");
  a.write("a", 1);
  const byHand = a.json("insights").insights[1];
  // The corrections are dated before their targets, and reach the server first.
  const block = (title, meta) =>
    `\n### [00:00] two — ${title}\n\nIt changed.\n\n<!-- khala ${JSON.stringify(meta)} -->\n\n---\n`;
  b.append("insights.md", block("Use port 5001", { at: "2001-01-01T00:00:00Z", replaces: [old.id] }));
  b.append("insights.md", block("Withdrawn: a note", { retracts: [byHand.id] }));
  syncEach(b, a, b);
  const c = team.machine();
  c.json("sync", "join", invite);
  expect(c.read("insights.md")).toMatch(/port 5001.*port 5000/s);
  for (const machine of [a, b, c]) {
    expect(machine.json("insights").insights.map(({ title }) => title)).toEqual(["Use port 5001"]);
  }
});

test("a formatter causes no traffic, and an entry deleted by hand stays away until the next join", async (context) => {
  const team = newTeam(context);
  const server = await team.server();
  const { a, b, invite } = team.pair(server.url);
  const labels = a.write("a", 3);
  syncEach(a, b);
  writeFileSync(a.path("insights.md"), a.read("insights.md").replaceAll("\n", "\r\n"));
  expect(a.status().backlog).toBe(0);

  writeFileSync(b.path("stream.jsonl"), b.read("stream.jsonl").replace(/.*note-a-1.*\n/, ""));
  await server.wipe();
  syncEach(a, b);
  expect(b.labels("stream.jsonl")).toEqual(["note-a-0", "note-a-2"]);
  b.json("sync", "join", invite);
  await expectEachOnce([a, b], labels);
});

test("a new machine shows a progress bar at a terminal", async (context) => {
  const program = requireProgram(context, "tmux");
  const team = newTeam(context);
  const [a, b] = [team.machine(), team.machine()];
  const labels = a.write("a", 5000);
  const { invite } = a.json("sync", "init", (await team.server()).url);
  const tmux = (...args) =>
    spawnSync(program, ["-S", join(b.box.dir, "tmux"), ...args], { cwd: b.root, env: b.box.env });
  const screen = join(b.box.dir, "screen");
  const afterKey = ["sh", "-c", 'read go; exec "$@"', "sh", process.execPath, BIN, "sync", "join", invite];
  tmux("new-session", "-d", ...afterKey);
  tmux("pipe-pane", `cat > '${screen}'`);
  tmux("send-keys", "Enter");
  await until(() => readFileSync(screen, "utf8").includes("Up to date")).finally(() => tmux("kill-server"));
  expect(readFileSync(screen, "utf8")).toMatch(/[█░]{24} \d+\/10000/);
  await expectEachOnce([b], labels);
});

test("an invite is refused in an unrelated repository", async (context) => {
  const team = newTeam(context);
  const { a, invite } = team.pair((await team.server()).url);
  const stranger = new Machine(team, a.box, a.box.repo("other", { "other.txt": "Other\n" }));
  stranger.write("private", 1);
  expect(stranger.khala("sync", "join", invite)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("another repository"),
  });
  expect(stranger.status()).toEqual({ enabled: false });
  syncEach(a);
  expect(a.labels("insights.md")).toEqual([]);
});

test("the key is in the user's config folder alone, and off removes it and keeps the files", async (context) => {
  const team = newTeam(context);
  const { a, b, invite } = team.pair((await team.server()).url);
  const labels = b.write("b", 2);
  syncEach(b);
  const leader = await a.run();
  const { keyFile } = a.status();
  expect(keyFile.startsWith(join(a.box.home, ".config/khala"))).toBe(true);
  expect(statSync(keyFile).mode & 0o777).toBe(0o600);
  expect(readFileSync(keyFile, "utf8")).toContain(decodeInvite(invite).key);
  expect(everyFileIn(a.root)).not.toContain(decodeInvite(invite).key);

  expect(a.json("sync", "off")).toEqual({ enabled: false });
  await until(() => leader.exitCode === 0);
  expect(everyFileIn(a.box.dir)).not.toContain(decodeInvite(invite).key);
  expect(a.labels("insights.md")).toEqual(labels);
  expect(a.khala("sync", "status").stdout).toContain("Sync is off");
});

test("two clones under one home are two machines, and a copy or a new clone starts with sync off", async (context) => {
  const team = newTeam(context);
  const a = team.machine();
  const b = team.machine(a.box);
  const { invite } = a.json("sync", "init", (await team.server()).url);
  expect(b.status().enabled).toBe(false);
  b.json("sync", "join", invite);
  expect(a.status().machine).not.toBe(b.status().machine);
  const labels = [...a.write("a", 2), ...b.write("b", 2)];
  syncEach(a, b, a);
  await expectEachOnce([a, b], labels);

  const linked = new Machine(team, a.box, a.box.worktree(a.root, "feature"));
  expect(linked.status().machine).toBe(a.status().machine);
  const copy = new Machine(team, a.box, join(a.box.dir, "copy"));
  cpSync(a.root, copy.root, { recursive: true });
  expect(copy.status().enabled).toBe(false);
  rmSync(b.root, { recursive: true });
  a.box.git(a.box.dir, "clone", "-q", team.origin, b.root);
  expect(b.status().enabled).toBe(false);
  expect(a.status().enabled).toBe(true);
});

test("folders without git sync too", async (context) => {
  const team = newTeam(context);
  const [a, b] = [team.machine(), team.machine()].map(({ box }) => new Machine(team, box, box.folder("plain")));
  const labels = a.write("a", 2);
  b.json("sync", "join", a.json("sync", "init", (await team.server()).url).invite);
  await expectEachOnce([a, b], labels);
});

test("after rekey the old invite gets nothing, and the others carry on with the new one", async (context) => {
  const team = newTeam(context);
  const { a, b, invite: old } = team.pair((await team.server()).url);
  const labels = b.write("before", 2);
  await b.run();
  const { invite } = a.json("sync", "rekey");
  await until(() => b.status().lastError?.message.includes("key was changed"));
  labels.push(...a.write("a", 2), ...b.write("b", 2));
  syncEach(a);

  const leaver = team.machine();
  expect(leaver.khala("sync", "join", old)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("key was changed"),
  });
  expect(leaver.labels("insights.md")).toEqual([]);
  b.json("sync", "join", invite);
  syncEach(a);
  await expectEachOnce([a, b], labels);
});

test("a machine that a rekey cut off says so in its status, and tells each session's user once", async (context) => {
  const team = newTeam(context);
  const { a, b } = team.pair((await team.server()).url);
  const [own, cutOff] = [await a.session("auth"), await b.session("billing")];
  const { invite } = a.json("sync", "rekey");
  const isTold = async (session) => (await session.call("recall", {})).includes("key was changed");
  await until(() => isTold(cutOff));
  const later = await b.session("later");
  await until(async () => later.briefing.includes("key was changed") || (await isTold(later)));
  expect([await isTold(cutOff), await isTold(own)]).toEqual([false, false]);
  expect(b.khala("status", "--line").stdout).toContain("not in sync");

  await Promise.all([cutOff.close(), later.close()]);
  expect(b.khala("status").stdout).toContain("key was changed");
  expect([a.json("status").syncProblem, b.json("status").syncProblem]).toEqual([
    null,
    expect.stringContaining("sync join"),
  ]);
  b.json("sync", "join", invite);
  expect(b.json("status").syncProblem).toBeNull();
});
