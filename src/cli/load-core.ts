import { readdirSync } from "node:fs";
import { join } from "node:path";

/** These may outlive the build's files: they remove them, or run on through an upgrade or an uninstall. */
const LASTING_COMMANDS = ["install", "uninstall", "mcp", "ui", "watch", "sync"];

/** The parts of the core otherwise load on first use: see `scripts/bundles/chunks.ts`. */
export function loadCoreIfLasting(args: readonly string[]): void {
  if (!LASTING_COMMANDS.includes(args.find((arg) => !arg.startsWith("-")) ?? "")) return;
  const chunks = join(import.meta.dirname, "chunks");
  for (const name of readdirSync(chunks)) if (/^core.*\.cjs$/.test(name)) require(join(chunks, name));
}
