import { expect, test } from "vitest";
import { khalaTool } from "../../support/claude.ts";
import { requireProgram } from "../../support/fixture.ts";
import { count, failedHooks, world } from "./world.ts";

const FAILURE = /hook (failed|error|problem)/;
const SERVER = "plugin:khala:k";
const NEWS = "Users moved to UUIDs";
const STRICT = ["--strict-mcp-config"];

test.each([[STRICT], [["--managed-settings", '{"allowedMcpServers":[]}']]])(
  "with %j a session that has not joined sees no error, and hears nothing of Khala",
  async (args) => {
    const { root, session, read } = world();
    const plain = await session(root, { args });
    const requests = await plain.turn("hello", read());
    expect([failedHooks(plain), /Khala|reload-plugins/.test(requests.at(-1).all)]).toEqual([[], false]);
  },
);

test("with --strict-mcp-config a session that has joined is told why Khala is off, and so is whoever tries to join", async (context) => {
  requireProgram(context, "tmux");
  const { root, session, terminal, read } = world();
  const earlier = await session();
  await earlier.turn("/khala auth");
  await earlier.close();
  const auth = await terminal(root, { args: [...STRICT, "--resume", earlier.id] });
  await auth.waitFor("Khala: off");
  await auth.turn("go on", read());
  expect(count(auth.screen(), "Start Claude Code without that option")).toBe(1);
  await auth.type("/khala db");
  await expect.poll(() => count(auth.screen(), "Start Claude Code without that option"), { timeout: 60_000 }).toBe(2);
  expect(auth.screen()).not.toMatch(FAILURE);
});

test("a server that is switched off in /mcp causes no error, now or in the next session, and news resumes with it", async (context) => {
  requireProgram(context, "tmux");
  const { box, root, terminal, session, share, read } = world();
  const auth = await terminal();
  await auth.turn("/khala auth");
  await auth.waitFor("Khala: auth, alone");
  await auth.type(`/mcp disable ${SERVER}`);
  await auth.waitFor("its server is disabled");
  await auth.waitFor("Reloaded");
  share(NEWS);
  await auth.turn("go on", read());

  const worktree = box.worktree(root, "other");
  const next = await session(worktree);
  await next.turn("hello", read("README.md", worktree));
  expect(next.events.find(({ subtype }) => subtype === "init").mcp_servers).toMatchObject([{ status: "disabled" }]);
  expect(failedHooks(next)).toEqual([]);
  expect(box.khala(root, ["doctor"]).stdout).toContain("disabling its server in /mcp");

  await auth.type(`/mcp enable ${SERVER}`);
  await expect.poll(() => count(auth.screen(), "Reloaded"), { timeout: 60_000 }).toBe(2);
  const [{ added }] = await auth.turn("and now");
  expect(count(added, NEWS)).toBe(1);
  expect(auth.screen()).not.toMatch(FAILURE);
});

test("a killed server is started again, and the session keeps its name and claim", async (context) => {
  requireProgram(context, "tmux");
  context.skip(process.platform !== "linux");
  const { terminal, share, sessions, processes, read } = world();
  const auth = await terminal();
  await auth.turn("/khala auth", khalaTool("claim", { paths: ["README.md"] }));
  await expect.poll(() => sessions()[0].presence, { timeout: 60_000 }).toBe("idle");
  process.kill(processes("mcp --host claude")[0], "SIGKILL");
  share(NEWS);
  await auth.waitFor(`Reconnected to ${SERVER}`);
  expect(sessions()).toMatchObject([{ name: "auth", presence: "idle", claims: ["README.md"] }]);
  const [{ added }] = await auth.turn("go on", read());
  expect(count(added, NEWS)).toBe(1);
  expect(auth.screen()).not.toMatch(FAILURE);
});
