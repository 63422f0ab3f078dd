import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { nanos } from "@nats-io/transport-node";
import { describe, expect, test } from "vitest";
import { insightFormat } from "../../src/format/insights.ts";
import { streamFormat } from "../../src/format/stream.ts";
import { expectEachOnce, newTeam, operator, syncEach } from "./fixture.ts";
import { end, until } from "./nats.ts";

describe("every machine ends with each entry exactly once", () => {
  test("after work offline on both sides", async (context) => {
    const team = newTeam(context);
    const server = await team.server();
    const { a, b } = team.pair(server.url);
    await server.kill();
    for (const machine of [a, b]) machine.start("sync", "run");
    const labels = [...a.write("a", 300), ...b.write("b", 300)];
    await until(() => a.status().lastError);
    expect(a.status()).toMatchObject({ connection: "disconnected", backlog: 600 });
    expect(a.status().lastError.message).toContain(`Cannot connect to ${server.url}`);
    await server.start();
    await expectEachOnce([a, b], labels);
  });

  test("after kill -9 of the server in the middle of an upload, more than once", async (context) => {
    const team = newTeam(context);
    const server = await team.server();
    const { a, b } = team.pair(server.url);
    await Promise.all([a.run(), b.run()]);
    const labels = [];
    for (const round of ["x", "y", "z"]) {
      labels.push(...a.write(`a${round}`, 1000), ...b.write(`b${round}`, 1000));
      await until(
        () => b.read("insights.md").includes(`note-a${round}-0`) || a.read("insights.md").includes(`note-b${round}-0`),
        5,
      );
      await server.kill();
      await server.start();
    }
    await expectEachOnce([a, b], labels);
  });

  test("after an outage longer than the server's de-duplication window", async (context) => {
    const team = newTeam(context);
    const server = await team.server();
    const { a, b } = team.pair(server.url);
    const { streams, stream } = await operator(server.url, a);
    await streams.update(stream, { duplicate_window: nanos(100) });
    const leader = await a.run();

    // The frozen server takes the upload only after its sender has died, so the sender never learns of it.
    server.process.kill("SIGSTOP");
    const labels = a.write("a", 20);
    await sleep(1000);
    await end(leader);
    server.process.kill("SIGCONT");
    await sleep(500);
    await server.kill();
    // Both now hold the same entries too, as after a copy by hand.
    labels.push(...b.write("b", 20));
    b.write("a", 20);
    await sleep(500);
    await server.start();

    await Promise.all([a.run(), b.run()]);
    await expectEachOnce([a, b], labels);
    expect((await (await operator(server.url, a)).info()).state).toMatchObject({ messages: 80, last_seq: 80 });
  });

  test("after a wiped server is refilled, also with the entries of a machine that is gone", async (context) => {
    const team = newTeam(context);
    const server = await team.server();
    const { a, b, invite } = team.pair(server.url);
    const gone = team.machine();
    const labels = [...gone.write("gone", 100), ...a.write("a", 100), ...b.write("b", 100)];
    const { machine } = gone.json("sync", "join", invite);
    await Promise.all([a.run(), b.run()]);
    await expectEachOnce([a, b], labels);

    await server.wipe();
    labels.push(...b.write("later", 5));
    await expectEachOnce([a, b], labels);
    const fresh = team.machine();
    fresh.json("sync", "join", invite);
    await expectEachOnce([a, b, fresh], labels);
    expect(fresh.json("insights").insights.find(({ title }) => title === "note-gone-0").session).toBe(
      `hand@${machine}`,
    );
  });

  test("after the server is restored from a backup and grows past where a machine had read", async (context) => {
    const team = newTeam(context);
    const server = await team.server();
    const { a, b } = team.pair(server.url);
    const labels = a.write("early", 5);
    syncEach(a);
    await server.kill();
    cpSync(server.store, `${server.store}-backup`, { recursive: true });
    await server.start();
    labels.push(...a.write("lost", 5));
    syncEach(a);

    await server.kill();
    rmSync(server.store, { recursive: true });
    cpSync(`${server.store}-backup`, server.store, { recursive: true });
    await server.start();
    labels.push(...b.write("b", 20));
    syncEach(b, a, b);
    await expectEachOnce([a, b], labels);
  });

  test("after an operator deletes a message, empties the stream or deletes it", async (context) => {
    const team = newTeam(context);
    const server = await team.server();
    const { a, b } = team.pair(server.url);
    const labels = a.write("a", 10);
    await a.run();
    const { streams, stream, info } = await operator(server.url, a);
    for (const harm of [
      () => streams.deleteMessage(stream, 3),
      () => streams.purge(stream),
      () => streams.delete(stream),
    ]) {
      await harm();
      await until(async () => (await info()).state.messages === 20);
    }
    await b.run();
    await expectEachOnce([a, b], labels);
  });

  test("after kill -9 of the syncing process, while it sends and while it receives", async (context) => {
    const team = newTeam(context);
    const server = await team.server();
    const { a, b } = team.pair(server.url);
    const labels = [...a.write("a", 3000), ...b.write("b", 3000)];
    for (let round = 0; round < 5; round++) {
      const size = () => a.read("insights.md").length + b.read("insights.md").length;
      const before = size();
      const leaders = [a, b].map((machine) => machine.start("sync", "run"));
      await until(() => size() > before || a.labels("insights.md").length >= labels.length, 5);
      await Promise.all(leaders.map((leader) => end(leader)));
    }
    await Promise.all([a.run(), b.run()]);
    // A kill inside a write leaves a fragment, whose label is in the raw file a second time. So entries are counted.
    const stored = (machine, file, format) => format.parse(Buffer.from(machine.read(file))).entries;
    const insights = (machine) => stored(machine, "insights.md", insightFormat);
    const lines = (machine) => stored(machine, "stream.jsonl", streamFormat);
    await until(
      () => [a, b].every((each) => Math.min(insights(each).length, lines(each).length) >= labels.length),
      500,
    );
    for (const machine of [a, b]) {
      await until(() => machine.status().backlog + machine.status().behind === 0);
      const texts = insights(machine).map(({ title, body }) => `${title}: ${body}`);
      expect(texts.sort()).toEqual(labels.map((label) => `${label}: It holds.`).sort());
      expect(
        lines(machine)
          .map(({ message }) => message)
          .sort(),
      ).toEqual(labels.toSorted());
    }
    expect((await (await operator(server.url, a)).info()).state.messages).toBe(2 * labels.length);
  });

  test("after a machine loses its record of what it has read", async (context) => {
    const team = newTeam(context);
    const { a, b } = team.pair((await team.server()).url);
    const labels = [...a.write("a", 10), ...b.write("b", 10)];
    syncEach(a, b, a);
    const folder = join(b.root, ".git/khala/sync");
    rmSync(
      join(
        folder,
        readdirSync(folder).find((name) => name.startsWith("ledger")),
      ),
    );
    expect(b.status().backlog).toBe(40);
    syncEach(b);
    await expectEachOnce([a, b], labels);
  });

  test("after the loss of the leading node of three, which was the only one that the machines were given", async (context) => {
    const team = newTeam(context);
    const nodes = await team.cluster();
    const a = team.machine();
    const all = nodes.map(({ url }) => url).join();
    await until(() => a.json("sync", "init", all, "--replicas", "3"), 500);
    const { info } = await operator(nodes[0].url, a);
    // On a busy machine the nodes may be in the middle of an election.
    const { cluster, config } = await until(() => info().then((stream) => stream.cluster.leader && stream));
    expect(config.num_replicas).toBe(3);
    const leader = nodes[Number(cluster.leader.slice(1))];
    const { invite } = await until(() => a.json("sync", "init", leader.url), 500);
    const b = team.machine();
    await until(() => b.json("sync", "join", invite), 500);
    await Promise.all([a.run(), b.run()]);

    const labels = [...a.write("a", 1000), ...b.write("b", 1000)];
    await until(() => b.read("insights.md").includes("note-a-0") || a.read("insights.md").includes("note-b-0"), 5);
    await leader.kill();
    labels.push(...a.write("later", 50));
    await expectEachOnce([a, b], labels);

    const fresh = team.machine();
    await until(() => fresh.json("sync", "join", invite), 500);
    await leader.start();
    labels.push(...b.write("back", 50));
    await fresh.run();
    await expectEachOnce([a, b, fresh], labels);
  });
});
