import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { khalaTool } from "../../support/claude.ts";
import { requireProgram } from "../../support/fixture.ts";
import { count, world } from "./world.ts";

const NOTICE = "Khala: db discovered Users moved to UUIDs";

test("without the mod, the hook draws the notice, and sharing asks for nothing", async (context) => {
  requireProgram(context, "tmux");
  const { removeMod, terminal, share, stored } = world();
  removeMod();
  const auth = await terminal();
  await auth.turn("/khala auth bob's login page");
  expect(stored("stream.jsonl")).toContain("Session joined. Working on: bob's login page");
  share("Users moved to UUIDs");
  await auth.turn("go on", khalaTool("share", { title: "Tokens expire", body: "After an hour." }));
  expect(count(auth.screen(), NOTICE)).toBe(1);
  expect(auth.screen()).not.toMatch(/hook (failed|error)/);
  expect(stored("insights.md")).toContain("Tokens expire");
});

test("the mod shows the name and siblings, and an idle session's notice once, with no request", async (context) => {
  requireProgram(context, "tmux");
  const { box, home, root, terminal, share } = world();
  // Whatever the mod does must not set off the user's own hooks.
  const spy = [{ hooks: [{ type: "command", command: `touch "${join(box.dir, "spied")}"` }] }];
  box.write(home, { ".claude/settings.json": JSON.stringify({ hooks: { PreToolUse: spy, PostToolUse: spy } }) });
  const auth = await terminal();
  await auth.turn("/khala auth");
  await auth.waitFor("Khala: auth, alone");
  box.json(root, "join", "db");
  await auth.waitFor("Khala: auth, with db");

  share("Users moved to UUIDs");
  await auth.waitFor(NOTICE);
  expect(auth.model.requests).toHaveLength(1);
  const [{ added }] = await auth.turn("go on");
  expect([count(added, "Users moved to UUIDs"), count(auth.screen(), NOTICE)]).toEqual([1, 1]);
  expect(existsSync(join(box.dir, "spied"))).toBe(false);

  await auth.type("/clear");
  box.json(root, "join", "ui");
  await auth.waitFor("Khala: auth, with db, ui");
  await auth.turn("/khala leave");
  await expect.poll(() => auth.screen(), { timeout: 30_000 }).not.toContain("Khala: auth,");
  box.json(root, "uninstall");
  expect(existsSync(join(home, ".claude/skills/khala"))).toBe(false);
});

test("resuming another conversation in the terminal ends the one that was open", async (context) => {
  requireProgram(context, "tmux");
  const { session, terminal, sessions } = world();
  const earlier = await session();
  await earlier.turn("/khala db", { type: "text", text: "The earlier conversation" });
  await earlier.close();
  const client = await terminal();
  await client.turn("/khala auth");
  await client.type(`/resume ${earlier.id}`);
  await client.waitFor("The earlier conversation");
  await client.turn("go on");
  const live = sessions().filter(({ presence }) => presence !== "gone");
  expect(live.map(({ name }) => name)).toEqual(["db"]);
});

test("after Esc the session is idle", async (context) => {
  requireProgram(context, "tmux");
  const { terminal, sessions } = world();
  const auth = await terminal();
  await auth.turn("/khala auth");
  await auth.waitFor("Khala: auth, alone");
  await auth.interrupt("think hard");
  await expect.poll(() => sessions()[0].presence, { timeout: 60_000 }).toBe("idle");
});
