import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { khalaTool } from "../../support/claude.ts";
import { BIN, removeAtOnce } from "../../support/sandbox.ts";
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
    missing: () => removeAtOnce(store),
    foldersForFiles: () => {
      if (existsSync(store)) removeAtOnce(store);
      for (const file of FILES) mkdirSync(join(store, file), { recursive: true });
    },
    noState: () => removeAtOnce(join(root, ".git/khala")),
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

test("a running session is untouched by an upgrade, even to a build that shares no code with its own", async () => {
  const { box, session, share, stored } = world();
  const auth = await session();
  await auth.turn("hello");
  const next = box.folder("next");
  cpSync(dirname(BIN), next, { recursive: true });
  box.write(next, { "new.txt": "Another build" });
  execFileSync(process.execPath, [join(next, "khala.cjs"), "install", "claude"], { env: box.env });
  const chunks = join(box.env.HOME, ".local/share/khala/app/chunks");
  for (const name of readdirSync(chunks)) writeFileSync(join(chunks, name), "process.exit(1)");

  await auth.turn("/khala auth");
  share("Users moved to UUIDs");
  const [{ added }] = await auth.turn("go on", khalaTool("share", { title: "Tokens expire", body: "After an hour." }));
  expect(added).toContain("Users moved to UUIDs");
  expect([stored("insights.md"), failedHooks(auth)]).toEqual([expect.stringContaining("Tokens expire"), []]);
});

test("news rides on a batch of large results", async () => {
  const files = Object.fromEntries(
    Array.from({ length: 8 }, (_, n) => [`${n}.txt`, `${'"한글" '.repeat(9)}\n`.repeat(600)]),
  );
  const { session, share, read } = world(files);
  const auth = await session();
  await auth.turn("/khala auth");
  const reads = Object.keys(files).map((file) => read(file));
  const [, { added }] = await auth.turn("read all", () => share("Users moved to UUIDs") && reads);
  expect(Buffer.byteLength(added)).toBeGreaterThan(100_000);
  expect([added.includes("Users moved to UUIDs"), failedHooks(auth)]).toEqual([true, []]);
});
