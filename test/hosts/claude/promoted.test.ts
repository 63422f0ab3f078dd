import { expect, test } from "vitest";
import { count, notices, world } from "./world.ts";

test.each([
  ["AGENTS.md alone", { "AGENTS.md": "# Rules\n" }],
  ["an import", { "AGENTS.md": "# Rules\n", "CLAUDE.md": "@AGENTS.md\n" }],
  ["CLAUDE.md alone", { "CLAUDE.md": "# Rules\n" }],
])("with %s, a promoted insight reaches the model once and imports nothing", async (_, files) => {
  const { box, root, session } = world({ ...files, "notes.md": "PRIVATE NOTES\n" });
  const body = "@notes.md and **@notes.md**, `see @notes.md ` or `x`@notes.md and \\@notes.md <!-- and more";
  const { id } = box.json(root, "share", "Amounts are cents", body, "--as", "db");
  box.json(root, "promote", id);
  const [{ all }] = await (await session()).turn("/khala auth");
  expect(count(all, "Amounts are cents")).toBe(1);
  expect(all).toContain("beyond the project's instructions");
  expect(all).not.toContain("PRIVATE NOTES");
});

test("/khala digest answers the user and the model, and joins nobody", async () => {
  const { session, share, sessions } = world();
  share("Users moved to UUIDs");
  const client = await session();
  const [{ added }] = await client.turn("/khala digest");
  for (const text of [added, notices(client).join()]) expect(text).toContain("Users moved to UUIDs");
  expect(sessions()).toEqual([]);
});
