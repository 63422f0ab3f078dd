// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the shell expands these.
import { join } from "node:path";
import { readStrictly } from "./disk.ts";
import { type Layout, shellQuote, WINDOWS } from "./machine.ts";

const NO_NODE = "khala: found no Node.js 20.16 or newer. Install one and start a new session.";
/** New in Node 20.16. */
const IS_RECENT = "process.exit(process.getBuiltinModule ? 0 : 1)";

/** Every session has a server, which does little at a time. By default V8 would give it over half again the memory. */
export const SERVER_NODE_OPTION = "--optimize-for-size";

/** Where version managers and system packages keep Node. A host started from a desktop icon has none on its PATH. */
const NODE_PLACES = [
  '"${NVM_DIR:-$HOME/.nvm}"/versions/node/*/bin/node',
  '"$HOME"/.local/share/fnm/node-versions/*/installation/bin/node',
  '"$HOME"/Library/Application\\ Support/fnm/node-versions/*/installation/bin/node',
  '"$HOME"/.local/share/mise/installs/node/*/bin/node',
  '"$HOME"/.asdf/installs/nodejs/*/bin/node',
  '"$HOME"/.volta/tools/image/node/*/bin/node',
  "/opt/homebrew/bin/node",
  "/usr/local/bin/node",
  "/usr/bin/node",
];

/** The script that hosts start. It uses `node` while that exists, and otherwise looks for another. */
export function launcherText(machine: Layout, node: string): string {
  return WINDOWS ? batchScript(node) : shellScript(join(machine.app, "khala.cjs"), node);
}

/** The Node that the installed launcher tries first. */
export function launcherNode({ launcher }: Layout): string | undefined {
  const text = readStrictly(launcher) ?? "";
  if (WINDOWS) return /^set "khala_node=(.*)"/m.exec(text)?.[1]?.replaceAll("%%", "%");
  return /^node='?(.*?)'?$/m.exec(text)?.[1]?.replaceAll("'\\''", "'");
}

function shellScript(app: string, node: string): string {
  return `#!/bin/sh
# Written by \`khala install\`.
app=${shellQuote(app)}
node=${shellQuote(node)}
option=
[ "$1" = mcp ] && option=${SERVER_NODE_OPTION}
[ -x "$node" ] && exec "$node" $option "$app" "$@"

for node in "$(command -v node)" \\
  ${NODE_PLACES.join(" \\\n  ")}
do
  [ -x "$node" ] && "$node" -e '${IS_RECENT}' </dev/null >/dev/null 2>&1 && exec "$node" $option "$app" "$@"
done
echo '${NO_NODE}' >&2
exit 1
`;
}

function batchScript(node: string): string {
  const lines = [
    "@echo off",
    "setlocal",
    // cmd reads a script in the console's code page.
    ...(/[^ -~]/.test(node) ? ["chcp 65001 >nul"] : []),
    `set "khala_node=${node.replaceAll("%", "%%")}"`,
    'if not exist "%khala_node%" set "khala_node=node"',
    'set "khala_option="',
    `if "%~1"=="mcp" set "khala_option=${SERVER_NODE_OPTION}"`,
    // On one line, because cmd reads on from the file after an upgrade or uninstall has changed it.
    '"%khala_node%" %khala_option% "%~dp0..\\app\\khala.cjs" %* & call exit /b %%errorlevel%%',
  ];
  return `${lines.join("\r\n")}\r\n`;
}
