import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { HostSetup, Machine } from "../../install/setup.ts";

function folder({ env, home }: Machine): string {
  return resolve(env.XDG_CONFIG_HOME || join(home, ".config"), "opencode");
}

function loader({ app }: Machine): string {
  const plugin = JSON.stringify(pathToFileURL(join(app, "opencode.js")).href);
  return `// Written by \`khala install\`.\nexport { default } from ${plugin};\n`;
}

/** Does what OpenCode 1 does with the loader when the user types `/khala status`, and prints what the model would get. */
function standIn(machine: Machine): string {
  return `import { json } from "node:stream/consumers";
const { id: sessionID, cwd: directory } = await json(process.stdin);
const { default: plugin } = await import(${JSON.stringify(`data:text/javascript,${encodeURIComponent(loader(machine))}`)});
const hooks = await plugin.server({ directory, client: { session: { get: () => ({}) }, tui: { showToast() {} } } });
const parts = [{ text: "" }];
await hooks["command.execute.before"]({ sessionID, command: "khala", arguments: "status" }, { parts });
parts.at(-1).id = "1";
await hooks["chat.message"]({ sessionID }, { message: {}, parts });
process.stdout.write(parts.at(-1).text, () => process.exit());`;
}

export const setup: HostSetup = {
  title: "OpenCode",
  program: "opencode",
  leastVersion: "1.17.0",
  folder,
  sampleHook: (machine, session) => ({
    via: "stdin",
    program: { command: process.execPath, args: ["--input-type=module", "--eval", standIn(machine)] },
    payload: session,
  }),
  edits: (machine) => [{ kind: "file", file: join(folder(machine), "plugins", "khala.js"), text: loader(machine) }],
  steps: ["Start OpenCode again (version 2: run `opencode service restart`) and type /khala NAME."],
};
