import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { HostSetup, Machine } from "../../install/setup.ts";

function folder({ env, home }: Machine): string {
  return resolve(env.XDG_CONFIG_HOME || join(home, ".config"), "opencode");
}

function loader({ app }: Machine): string {
  const plugin = JSON.stringify(pathToFileURL(join(app, "opencode.js")).href);
  return `// Written by \`khala install\`.\nexport { Khala } from ${plugin};\n`;
}

export const setup: HostSetup = {
  title: "OpenCode",
  program: "opencode",
  folder,
  edits: (machine) => [{ kind: "file", file: join(folder(machine), "plugins", "khala.js"), text: loader(machine) }],
  steps: ["Start OpenCode again and type /khala NAME."],
};
