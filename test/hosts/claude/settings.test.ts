import { execFile, spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CLAUDE, prepare } from "../../support/claude.ts";
import { ClaudeModel } from "../../support/claude-model.ts";
import { BIN } from "../../support/sandbox.ts";
import { world } from "./world.ts";

/** Runs a command for which `folder`'s files lie over /etc, in a mount namespace of its own. */
const withEtc = (folder, command) => [
  ...["--user", "--map-root-user", "--mount", "sh", "-c"],
  'mount -t overlay overlay -o "lowerdir=$0:/etc" /etc && mount --bind "$0/claude-code" /etc/claude-code && exec "$@"',
  folder,
  ...command,
];
const MAIN = "managed-settings.json";
const DROP_IN = "managed-settings.d/20-plugins.json";
const SKILLS_DIR = { source: "skills-dir" };

test.for([
  ["strictKnownMarketplaces", () => ({ [MAIN]: { strictKnownMarketplaces: [] } })],
  ["blockedMarketplaces", () => ({ [MAIN]: { blockedMarketplaces: [SKILLS_DIR] } })],
  ["strictPluginOnlyCustomization", () => ({ [DROP_IN]: { strictPluginOnlyCustomization: ["agents"] } })],
  ["allowManagedHooksOnly", () => ({ [DROP_IN]: { allowManagedHooksOnly: true } })],
  ["allowedMcpServers", () => ({ [MAIN]: { allowedMcpServers: [{ serverName: "github" }] } })],
  ["deniedMcpServers", (serverCommand) => ({ [MAIN]: { deniedMcpServers: [{ serverCommand }] } })],
  ["managed-mcp.json", () => ({ "managed-mcp.json": { mcpServers: {} } })],
  [
    "nothing",
    (serverCommand) => ({
      [MAIN]: { strictKnownMarketplaces: [], allowedMcpServers: [], disableAllHooks: true },
      [DROP_IN]: {
        strictKnownMarketplaces: [SKILLS_DIR],
        allowedMcpServers: [{ serverCommand }],
        disableAllHooks: false,
        strictPluginOnlyCustomization: [],
      },
    }),
  ],
])("doctor and the client agree that %s turns Khala off", async ([cause, filesFor], context) => {
  const { box, home, root } = world();
  const etc = box.folder("etc");
  const files = Object.entries(filesFor([join(home, ".local/share/khala/bin/khala"), "mcp", "--host", "claude"]));
  box.write(
    box.folder("etc/claude-code"),
    Object.fromEntries(files.map(([name, json]) => [name, JSON.stringify(json)])),
  );
  context.skip(spawnSync("unshare", withEtc(etc, ["true"])).status !== 0);
  const model = await ClaudeModel.start();
  onTestFinished(() => model.close());
  const { env } = prepare(box, root, model.url, {});
  const run = (...command) =>
    new Promise((resolve) => {
      execFile("unshare", withEtc(etc, command), { cwd: root, env }, (_, stdout) => resolve(stdout)).stdin.end();
    });

  const events = await run(
    CLAUDE,
    "-p",
    "/khala status",
    "--verbose",
    "--output-format=stream-json",
    "--include-hook-events",
  );
  expect(events).toContain('"type":"result"');
  expect(events).not.toContain("not connected");
  expect(model.requests.some(({ all }) => all.includes("Live sessions: 0"))).toBe(cause === "nothing");
  const { checks } = JSON.parse(await run(process.execPath, BIN, "doctor", "--json"));
  const named = checks.filter(({ message }) => message.includes("turns Khala off"));
  expect(named).toMatchObject(cause === "nothing" ? [] : [{ status: "fail", message: expect.stringContaining(cause) }]);
});
