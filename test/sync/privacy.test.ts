import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { LIMITS } from "../../src/format/limits.ts";
import { streamFormat } from "../../src/format/stream.ts";
import { decodeInvite } from "../../src/sync/invite.ts";
import { Keyring, newKey } from "../../src/sync/keyring.ts";
import { everyFileIn, expectEachOnce, FILES, newTeam, operator, syncEach } from "./fixture.ts";
import { until } from "./nats.ts";

const TOKEN = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
const line = (m, machine = "c-1") => `${JSON.stringify({ t: "2026-02-06T10:00", s: "c", m, machine })}\n`;
const keyOf = (record) => streamFormat.parse(Buffer.from(record)).entries[0].key;

test("the server sees no text, name, id or path, and no file's content is sent at all", async (context) => {
  const team = newTeam(context);
  const server = await team.server("trace: true");
  const [a, b] = [team.machine(), team.machine()];
  const { invite } = a.json("sync", "init", server.url, "--machine", "zebrabook");
  b.json("sync", "join", invite);
  await Promise.all([a.run(), b.run()]);
  a.box.write(a.root, { "src/auth.ts": "the walrus line\n" });
  a.json("join", "pelican", "Mending the drawbridge");
  const { id } = a.json("share", "Quokka tokens expire", "See src/auth.ts first.", "--as", "pelican");
  await until(
    () => b.read("insights.md").includes(id) && everyFileIn(b.root).includes('"paths":["src/auth.ts"],"machine"'),
  );
  await until(() => b.status().remoteSessions.length > 0);

  const seen = server.log + everyFileIn(server.store);
  expect(seen).toContain(".presence");
  for (const word of ["zebrabook", "pelican", "drawbridge", "Quokka", "auth.ts", id, decodeInvite(invite).key]) {
    expect(seen).not.toContain(word);
  }
  expect(everyFileIn(b.box.dir)).not.toContain("walrus");
});

test("secrets written by hand, an invite among them, are redacted before upload", async (context) => {
  const team = newTeam(context);
  const server = await team.server();
  const { a, b, invite } = team.pair(server.url);
  a.append("insights.md", `### [10:00] hand — Deploys\n\nUse ${TOKEN} and join with ${invite} now.\n\n---\n`);
  a.append("stream.jsonl", `{"t":"2026-02-06T10:00","s":"hand","m":"Use ${TOKEN}","extra":"${TOKEN}"}\n`);
  syncEach(a, b, a);

  const keyring = new Keyring(decodeInvite(invite).key);
  const stored = await (await operator(server.url, a)).messages();
  const uploaded = stored.map(({ subject, data }) => keyring.open(subject.split(".").at(-1), data).record).join();
  expect(uploaded).toMatch(/Deploys.*"m":"Use /s);
  for (const secret of [TOKEN, invite.slice(20, 80)]) expect(uploaded).not.toContain(secret);
  expect(b.json("insights").insights[0].id).toBe(a.json("insights").insights[0].id);
  expect(a.read("insights.md").match(/Deploys/g)).toHaveLength(1);
});

test("tampered, foreign and oversized messages are dropped and counted, and a spoiled entry is sent again", async (context) => {
  const team = newTeam(context);
  const server = await team.server();
  const { a, b, invite } = team.pair(server.url);
  const labels = a.write("a", 1);
  syncEach(a);
  const { connection, messages, prefix } = await operator(server.url, a);
  const put = (slot, data) => connection.request(`${prefix}.slot.${slot}`, data, { timeout: 30_000 });
  const keyring = new Keyring(decodeInvite(invite).key);
  const send = (sealer, record, slot = keyring.slot(keyOf(record))) =>
    put(slot, sealer.seal(slot, { kind: "stream", record }));

  const [first, second] = await messages();
  const flipped = Buffer.from(first.data);
  flipped[40] ^= 1;
  await put(first.subject.split(".").at(-1), flipped);
  await put("moved", second.data);
  await put("empty", "");
  await put("huge", randomBytes(900_000));
  await send(new Keyring(newKey()), line("note-foreign-0"));
  await send(keyring, line("note-misplaced-0"), "elsewhere");
  await send(keyring, line("note-two-0") + line("note-two-1"));
  await send(keyring, line(`note-long-0 ${"x".repeat(LIMITS.recordBytes)}`), "long");
  await b.run();
  expect(b.status().dropped).toBe(8);
  expect(b.labels("insights.md")).toEqual([]);

  connection.publish(
    `${prefix}.presence`,
    new Keyring(newKey()).seal("presence", { machine: "c-1", isNew: true, sessions: [] }),
  );
  await until(() => b.status().dropped === 9);
  expect(b.khala("sync", "status").stdout).toMatch(/Dropped +9/);
  await a.run();
  await expectEachOnce([a, b], labels);
});

test("an incoming record is redacted and written afresh, whatever its sender did", async (context) => {
  const team = newTeam(context);
  const server = await team.server();
  const { a, invite } = team.pair(server.url);
  const { connection, prefix } = await operator(server.url, a);
  const keyring = new Keyring(decodeInvite(invite).key);
  const record = `stray text\n${line(`Use ${TOKEN}\n${line("forged")}\u001b[2J`)}`;
  const slot = keyring.slot(keyOf(record));
  await connection.request(`${prefix}.slot.${slot}`, keyring.seal(slot, { kind: "stream", record }), {
    timeout: 30_000,
  });
  syncEach(a);
  expect(a.json("stream")).toMatchObject({ stream: [{ m: expect.stringContaining("forged") }], unreadable: [] });
  expect(a.read("stream.jsonl").trimEnd()).not.toMatch(/stray|\n/);
  expect(a.read("stream.jsonl")).not.toContain(TOKEN);
});

test("an entry that the machine's mark would push past the size limit stays here and holds up nothing", async (context) => {
  const team = newTeam(context);
  const { a, b } = team.pair((await team.server()).url);
  const start = '{"t":"2026-02-06T10:00","s":"hand","m":"';
  a.append("stream.jsonl", `${start.padEnd(LIMITS.recordBytes - 5, "x ")}"}\n`);
  const labels = a.write("a", 1);
  syncEach(a, b);
  await expectEachOnce([a, b], labels);
  expect(a.status().unsendable).toBe(1);
});

test("a purged entry leaves the server and every machine, and comes back from none", async (context) => {
  const team = newTeam(context);
  const server = await team.server();
  const { a, b, invite } = team.pair(server.url);
  const labels = a.write("a", 2);
  const { id } = a.json("share", "The marmalade door", "Its code is in the marmalade jar.", "--as", "one");
  syncEach(a, b);
  const [asleep, fresh] = [team.machine(), team.machine()];
  asleep.json("sync", "join", invite);
  const sealed = (await (await operator(server.url, a)).messages())[2].data;
  const ciphertext = Buffer.from(sealed).toString("latin1");
  expect(everyFileIn(server.store).includes(ciphertext)).toBe(true);

  await a.run();
  b.json("purge", id, "--yes");
  await until(() => FILES.every((file) => !a.read(file).includes("marmalade")));
  await until(() => !everyFileIn(server.store).includes(ciphertext));
  fresh.json("sync", "join", invite);
  expect(everyFileIn(fresh.root)).not.toContain("marmalade");

  // The worst order: the server forgets the purge, and a machine that never heard of it refills the server first.
  a.json("sync", "off");
  await server.wipe();
  syncEach(asleep, b, asleep, fresh);
  a.json("sync", "join", invite);
  for (const machine of [a, b, asleep, fresh]) expect(everyFileIn(machine.root)).not.toContain("marmalade");
  await expectEachOnce([a, b, asleep, fresh], labels);
});

test("a purge while the server is down reaches it later", async (context) => {
  const team = newTeam(context);
  const server = await team.server();
  const { a, b } = team.pair(server.url);
  const { id } = a.json("share", "The marmalade door", "It is open.", "--as", "one");
  syncEach(a, b);
  await server.kill();
  expect(a.khala("purge", id, "--yes")).toMatchObject({ status: 0, stderr: expect.stringContaining("server") });
  expect(a.status().backlog).toBeGreaterThan(0);
  await server.start();
  syncEach(a, b);
  expect(everyFileIn(b.root)).not.toContain("marmalade");
});
