import { expect, test } from "vitest";
import { newTeam, operator, syncEach } from "./fixture.ts";

const REFUSED = { status: 1, stdout: "", stderr: expect.stringContaining("key was changed") };

function syncCheck(machine) {
  const { checks } = JSON.parse(machine.khala("doctor", "--json").stdout);
  return checks.find(({ message }) => message.startsWith("Sync"));
}

test("a key that was given up, even in an empty project, replaces no other and is not handed out again", async (context) => {
  const team = newTeam(context);
  const { url } = await team.server();
  const { a, b, invite: old } = team.pair(url);
  const { machine } = b.status();
  const { invite } = a.json("sync", "rekey");
  expect(a.khala("sync", "join", old)).toMatchObject(REFUSED);
  expect(a.json("sync", "invite").invite).toBe(invite);

  expect(b.khala("sync", "init", url)).toMatchObject(REFUSED);
  expect(b.khala("sync", "run", "--once")).toMatchObject(REFUSED);
  expect(b.khala("sync", "invite")).toMatchObject(REFUSED);
  expect(b.khala("sync", "init", (await team.server()).url)).toMatchObject(REFUSED);
  expect(syncCheck(b)).toMatchObject({ status: "fail", fix: expect.stringContaining("new invite") });

  expect(b.json("sync", "join", invite).machine).toBe(machine);
  expect(syncCheck(b).status).toBe("ok");
});

test("rekey keeps the new key when the server will not empty the old stream", async (context) => {
  const team = newTeam(context);
  const { url } = await team.server();
  const { a, b } = team.pair(url);
  const labels = a.write("a", 2);
  const { streams, stream } = await operator(url, a);
  await streams.update(stream, { deny_purge: true });
  expect(a.khala("sync", "rekey")).toMatchObject({ status: 1, stderr: expect.stringContaining(stream) });
  syncEach(a);
  b.json("sync", "join", a.json("sync", "invite").invite);
  expect(b.labels("insights.md")).toEqual(labels);
});

test("doctor reports a backlog that nothing uploads", async (context) => {
  const team = newTeam(context);
  const a = team.machine();
  a.json("sync", "init", (await team.server()).url);
  a.write("a", 1);
  expect(syncCheck(a)).toMatchObject({ status: "warn", message: expect.stringContaining("stopped") });
});
