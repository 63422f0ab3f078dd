import { expect, test } from "vitest";
import { expectEachOnce, NATS_PROGRAMS, newTeam, operator, syncEach } from "./fixture.ts";
import { until } from "./nats.ts";

/** An account as hosted services set it up. */
const hosted = (limits) => `
  accounts { team { users: [{ user: me, password: pw }], jetstream { max_bytes_required: true, ${limits} } } }
  no_auth_user: me`;

test.for(NATS_PROGRAMS)(
  "%s: an account that requires max_bytes syncs, and has room for rekeys",
  async (program, context) => {
    const team = newTeam(context, program);
    const { url } = await team.server(hosted("max_file: 12M, disk_max_stream_bytes: 5M"));
    const { a, b } = team.pair(url);
    const labels = a.write("a", 3);
    for (let round = 0; round < 3; round++) b.json("sync", "join", a.json("sync", "rekey").invite);
    await expectEachOnce([a, b], labels);
  },
);

test.for(NATS_PROGRAMS)("%s: Khala's own limit grows until the account is full", async (program, context) => {
  const team = newTeam(context, program);
  const { url } = await team.server(hosted("max_file: 1M"));
  const { a, b } = team.pair(url);
  const { streams, stream, info } = await operator(url, a);
  await streams.update(stream, { max_bytes: 100_000 });
  const labels = a.write("a", 300);
  syncEach(a, b);
  await expectEachOnce([a, b], labels);

  a.write("more", 1500);
  expect(a.khala("sync", "run", "--once")).toMatchObject({ status: 1, stderr: expect.stringContaining("has no room") });
  expect(a.khala("status").stdout).toContain("has no room");
  const { config, state } = await info();
  expect(config.max_bytes).toBeGreaterThan(900_000);
  expect(state.first_seq).toBe(1);
});

test.for(NATS_PROGRAMS)("%s: a full stream loses nothing, takes purges, and resumes", async (program, context) => {
  const team = newTeam(context, program);
  const { url } = await team.server();
  const { a, b } = team.pair(url);
  const { id } = a.json("share", "Purged later", "It holds.", "--as", "one");
  syncEach(a, b);
  const { streams, stream, info } = await operator(url, a);
  // As an operator would limit a stream of the first release.
  await streams.update(stream, { max_bytes: 40_000, discard: "old" });
  const labels = a.write("a", 60);
  const session = await a.session("auth");
  await until(() => a.status().full);
  expect(a.status()).toMatchObject({
    connection: "connected",
    lastError: { message: expect.stringContaining(stream) },
  });
  expect(await info()).toMatchObject({ config: { max_bytes: 40_000, discard: "new" }, state: { first_seq: 1 } });
  await until(async () => (await session.call("recall", {})).includes("has no room"));

  a.khala("purge", id, "--yes");
  await b.run();
  await until(() => !b.read("insights.md").includes("Purged later"));
  await streams.update(stream, { max_bytes: 1_000_000 });
  await expectEachOnce([a, b], labels);
  expect(a.status().full).toBe(false);
});
