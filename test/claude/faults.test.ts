import { randomBytes } from "node:crypto";
import { chmodSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { failedHooks, world } from "./world.ts";

const FILES = ["insights.md", "stream.jsonl"];

test("the prompt goes through, with no error on screen, whatever has become of the store", async () => {
  const { root, session, share, read } = world();
  const store = join(root, ".khala");
  const auth = await session();
  await auth.turn("/khala auth");
  share("Users moved to UUIDs");
  const modes = (mode) => [...FILES.map((file) => join(store, file)), store].map((path) => chmodSync(path, mode));
  const damages = {
    readOnly: () => modes(0o555),
    garbled: () => modes(0o755) && FILES.map((file) => writeFileSync(join(store, file), randomBytes(5000))),
    missing: () => rmSync(store, { recursive: true }),
    foldersForFiles: () => {
      rmSync(store, { recursive: true, force: true });
      for (const file of FILES) mkdirSync(join(store, file), { recursive: true });
    },
    noState: () => rmSync(join(root, ".git/khala"), { recursive: true }),
  };
  for (const [name, damage] of Object.entries(damages)) {
    damage();
    const requests = await auth.turn(`go on ${name}`, read());
    expect(requests.map(({ added }) => added)).toEqual([expect.stringContaining(name), expect.any(String)]);
    expect(await auth.turn("/khala auth")).toHaveLength(1);
  }
  expect(failedHooks(auth)).toEqual([]);
});

test.each(["", "not json", "null", "[]", '{"hook_event_name":"UserPromptSubmit","session_id":7,"cwd":{}}'])(
  "the hook command answers %j with silence and success",
  (input) => {
    const { box, root } = world();
    expect(box.khala(root, ["hook", "claude"], { input })).toMatchObject({ status: 0, stdout: "", stderr: "" });
  },
);

test("a session whose client is killed is gone", async () => {
  const { session, sessions } = world();
  const auth = await session();
  await auth.turn("/khala auth");
  expect(sessions()[0].presence).not.toBe("gone");
  auth.process.kill("SIGKILL");
  await expect.poll(() => sessions()[0].presence, { timeout: 30_000 }).toBe("gone");
});
