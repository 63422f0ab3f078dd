import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { COMMAND_PREFIX } from "../../src/hosts/gemini/names.ts";
import { expectEachOnce, newTeam } from "./fixture.ts";
import { end, until } from "./nats.ts";

const leaderOf = (machine, not) =>
  until(() => {
    const { connection, carrier: leader } = machine.status();
    return connection === "connected" && leader !== not && leader;
  });

test("one MCP server leads the sync, and another takes over after kill -9 and after a normal end", async (context) => {
  const team = newTeam(context);
  const server = await team.server();
  const { a, b } = team.pair(server.url);
  await b.run();
  const sessions = [await a.session("one"), await a.session("two"), await a.session("three")];
  const labels = [];
  let leader = null;
  for (const ending of ["kill", "close", "last"]) {
    leader = await leaderOf(a, leader);
    const session = sessions.find(({ pid }) => pid === leader);
    labels.push(...a.write(`a${ending}`, 50), ...b.write(`b${ending}`, 50));
    await expectEachOnce([a, b], labels);
    if (ending === "kill") process.kill(leader, "SIGKILL");
    else await session.close();
  }
  await until(() => a.status().connection === "stopped" && b.status().remoteSessions.length === 0);
  await expectEachOnce([a, b], labels);
});

test("a frozen leader is replaced, and writes nothing twice when it wakes", async (context) => {
  const team = newTeam(context);
  const { a, b } = team.pair((await team.server()).url);
  const [frozen] = await Promise.all([a.run(), b.run()]);
  a.start("sync", "run");
  frozen.kill("SIGSTOP");
  const labels = b.write("b", 500);
  await leaderOf(a, frozen.pid);
  frozen.kill("SIGCONT");
  labels.push(...b.write("later", 50));
  await expectEachOnce([a, b], labels);
  expect(a.status().carrier).not.toBe(frozen.pid);
});

test("a session that is already live starts to sync when sync is turned on", async (context) => {
  const team = newTeam(context);
  const [a, b] = [team.machine(), team.machine()];
  const session = await a.session("early");
  b.json("sync", "join", a.json("sync", "init", (await team.server()).url).invite);
  expect(await leaderOf(a)).toBe(session.pid);
  await b.run();
  await session.call("share", { title: "Tokens expire", body: "After an hour." });
  await until(() => b.read("insights.md").includes("Tokens expire"));
  const labels = b.write("b", 2);
  // The session's server stays the leader, and the command waits for it.
  await until(() => b.status().backlog === 0);
  a.json("sync", "run", "--once");
  await expectEachOnce([a, b], labels);
  expect(a.status().carrier).toBe(session.pid);
});

test("a session works as usual while the server hangs, and its words arrive afterwards", async (context) => {
  const team = newTeam(context);
  const server = await team.server();
  const { a, b } = team.pair(server.url);
  const session = await a.session("one");
  await leaderOf(a);
  server.process.kill("SIGSTOP");
  expect(await session.call("share", { title: "Tokens expire", body: "After an hour." })).toMatch(/recorded/i);
  await until(() => a.status().connection === "disconnected");
  expect(await session.call("recall", { query: "tokens" })).toContain("After an hour.");
  server.process.kill("SIGCONT");
  await b.run();
  await until(() => b.read("insights.md").includes("Tokens expire"));
});

test("a quiet connection outlasts its requests for messages", async (context) => {
  const team = newTeam(context);
  const server = await team.server("trace: true");
  const { a } = team.pair(server.url);
  const before = server.log.length;
  await a.run();
  const requests = () => server.log.slice(before).match(/(?<=PUB \$JS.API.CONSUMER.MSG.NEXT.)\S+/g) ?? [];
  // A new connection would ask a new consumer.
  await until(() => requests().length >= 3 && requests().at(-1) === requests().at(-3));
});

test("the NATS client is loaded only by a leader", async (context) => {
  const team = newTeam(context);
  const a = team.machine();
  const [spy, loaded] = [join(a.box.dir, "spy.cjs"), join(a.box.dir, "loaded")];
  const source = `
    const all = () => Object.keys(require.cache).join("\\n");
    process.on("exit", () => require("node:fs").writeFileSync(${JSON.stringify(loaded)}, all()));`;
  writeFileSync(spy, source);
  const { url } = await team.server();
  async function loadsClient(whileLive) {
    a.box.env.NODE_OPTIONS = `--require ${JSON.stringify(spy)}`;
    const session = await a.session("one");
    delete a.box.env.NODE_OPTIONS;
    await whileLive();
    await session.close();
    return readFileSync(loaded, "utf8")
      .split("\n")
      .some((file) => readFileSync(file, "utf8").includes("$JS.API"));
  }
  expect(await loadsClient(() => sleep(1500))).toBe(false);
  a.json("sync", "init", url);
  expect(await loadsClient(() => leaderOf(a))).toBe(true);
  a.json("sync", "off");
  expect(await loadsClient(() => sleep(1500))).toBe(false);
});

test("remote sessions show with their claims and paths, and go when their machine falls silent", async (context) => {
  const team = newTeam(context);
  const { a, b } = team.pair((await team.server()).url);
  const [leader] = await Promise.all([a.run(), b.run()]);
  const name = `auth@${a.status().machine}`;
  for (const machine of [a, b]) machine.box.write(machine.root, { "src/auth.ts": `// ${machine.root}\n` });
  a.json("join", "auth", "Rotating the tokens");
  a.json("claim", "docs/**", "--as", "auth");
  const sessions = () => b.json("status").sessions;
  await until(() => sessions().length > 0);
  expect(sessions()).toMatchObject([{ name, task: "Rotating the tokens", branch: "main" }]);

  b.json("join", "auth");
  const { overlaps } = await until(() => {
    const found = b.json("overlaps");
    return found.overlaps.length > 0 && found;
  });
  expect(overlaps).toMatchObject([{ path: "src/auth.ts", sessions: expect.arrayContaining(["auth", name]) }]);
  // The claim comes with the stream, and the session with an announcement.
  await until(() => b.read("stream.jsonl").includes("docs/**"));
  const dashboard = b.start("ui", "--port", "0", "--no-open", "--json");
  const { url, token } = await until(() => JSON.parse(dashboard.output));
  const api = async (path) =>
    (await fetch(new URL(`/api/${path}`, url), { headers: { authorization: `Bearer ${token}` } })).text();
  const shown = (await api("overview")) + (await api("files"));
  for (const text of [b.json("brief", "--as", "auth").text, b.khala("status").stdout, shown]) {
    for (const fact of [name, "src/auth.ts", "docs/**"]) expect(text).toContain(fact);
  }

  await end(leader);
  await until(() => sessions().length === 1, 1000);
  expect(b.json("overlaps").overlaps).toEqual([]);
});

test("the first session on a machine hears of the remote ones that its briefing came too early for", async (context) => {
  const team = newTeam(context);
  const { a, b } = team.pair((await team.server()).url);
  await a.session("auth", "Rotating the tokens");
  await leaderOf(a);
  const session = await b.session("billing");
  expect(session.briefing).not.toContain("auth@");
  const told = `auth@${a.status().machine} (`;
  const next = () => session.call("recall", { query: "nothing" });
  await until(async () => (await next()).includes(told));
  expect(await next()).not.toContain(told);
});

test("doctor shows the connection, the backlog and the last error", async (context) => {
  const team = newTeam(context);
  const server = await team.server();
  const { a } = team.pair(server.url);
  await server.kill();
  a.write("a", 2);
  a.start("sync", "run");
  await until(() => a.status().lastError);
  for (const args of [["sync", "status"], ["doctor"]]) {
    expect(a.khala(...args).stdout).toMatch(/disconnected.*4 to upload.*connection refused/s);
  }
});

test("the server of a host with spawned hooks leads the sync before any tool is called", async (context) => {
  const team = newTeam(context);
  const { a, b } = team.pair((await team.server()).url);
  // This process stands for the host: the parent of both the server and the hook.
  const server = a.box.start(a.root, ["mcp", "--host", "gemini"]);
  const payload = { session_id: "one", cwd: a.root, hook_event_name: "BeforeAgent", prompt: `${COMMAND_PREFIX} auth` };
  try {
    a.box.khala(a.root, ["hook", "gemini"], { input: JSON.stringify(payload) });
    await b.run();
    await expect.poll(() => b.json("stream").stream.map(({ s }) => s), { timeout: 60_000 }).toContain("auth");
  } finally {
    server.stdin.end();
    await once(server, "exit");
  }
});
