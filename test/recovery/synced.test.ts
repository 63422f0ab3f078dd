import { expect, test } from "vitest";
import { everyFileIn, newTeam, syncEach } from "../sync/fixture.ts";

test("forgetting a loss in a synced clone leaves the server and the other machines their copies", async (context) => {
  const team = newTeam(context);
  const { a, b, invite } = team.pair((await team.server()).url);
  a.json("join", "one");
  a.json("share", "The marmalade door", "It is open.", "--as", "one");
  syncEach(a, b);
  a.box.git(a.root, "clean", "-fdx");
  expect(a.json("news", "--as", "one").notice).toContain("forgets them in this clone only");
  expect(a.khala("purge").stderr).toContain("Any synced copies stay");
  expect(a.json("purge", "--yes").purged.insights).toBe(1);

  syncEach(a, b, a);
  const fresh = team.machine();
  fresh.json("sync", "join", invite);
  for (const machine of [b, fresh]) expect(machine.read("insights.md")).toContain("marmalade");
  expect(everyFileIn(a.root)).not.toContain("marmalade");
});
