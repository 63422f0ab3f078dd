// Builds dist/, first installing the build tools where npm has not.
import { execSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";

// Output goes to stderr, so that `npm pack --json` stays parseable.
const npm = (command) => execSync(`npm ${command} --global=false --location=project`, { stdio: ["ignore", 2, 2] });

// In a global install from git, npm links the global entry to a clone that it is about to delete.
if (process.env._PACOTE_NO_PREPARE_) {
  const entry = join(execSync("npm root --global", { encoding: "utf8" }).trim(), "khala");
  if (lstatSync(entry, { throwIfNoEntry: false })?.isSymbolicLink() && realpathSync(entry) === realpathSync(".")) {
    unlinkSync(entry);
    mkdirSync(entry);
  }
}
if (!existsSync("node_modules/rolldown")) npm("ci --prefix . --include=dev --ignore-scripts");
npm("run build");
