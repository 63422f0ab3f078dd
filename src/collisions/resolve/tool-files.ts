import { existsSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { namesIn, readText } from "../../store/files.ts";
import { COPY_FOLDER, isWithin } from "../../store/paths.ts";
import type { Copy } from "./copy.ts";

// The copy lies inside the checkout, so tools that search down from the checkout find the copy, and tools that search up
// from the copy find the checkout. These files lie between the two, where they are part of neither.

export function writeToolFiles({ outer, folder }: Copy, checkout: string): void {
  const names = namesIn(folder);
  const has = (pattern: RegExp): boolean => names.some((name) => pattern.test(name));
  // From version 10, ESLint asks the nearest configuration whether to enter a folder. The copy's own is nearer to its files.
  if (has(/^eslint\.config\./))
    writeFileSync(join(outer, "eslint.config.mjs"), 'export default [{ ignores: ["**"] }];\n');
  // A project's `norecursedirs` replaces pytest's rule against dot folders, but not that against virtual environments.
  if (has(/^(?:pyproject\.toml|setup\.cfg|tox\.ini|\.?pytest\.(?:ini|toml))$/))
    writeFileSync(join(outer, "pyvenv.cfg"), "");
  // Go refuses to work in a folder that the nearest workspace file does not list, and projects often have git ignore that.
  const workspace = readText(join(checkout, "go.work"));
  if (workspace !== undefined && !existsSync(join(folder, "go.work"))) {
    const moved = workspace.replace(/(?<=\s)"?(\.\.?(?:\/[^\s"]*)?)"?(?=\s|$)/g, (_, path: string) =>
      JSON.stringify(resolve(isWithin(checkout, resolve(checkout, path)) ? folder : checkout, path)),
    );
    writeFileSync(join(outer, "go.work"), moved);
  }
}

/** The option that keeps each of these out of the copy when it is started in the checkout. No file there can. */
const EXCLUDING: Readonly<Record<string, string>> = {
  jest: `--modulePathIgnorePatterns=${COPY_FOLDER}`,
  vitest: `--exclude='**/${COPY_FOLDER}/**'`,
  eslint: `--ignore-pattern=${COPY_FOLDER}`,
};

/** What an agent has to know so that its tools work on the code that it means. */
export function toolAdvice(checkout: string, hasLinkedPackages: boolean): string {
  const has = (...names: string[]): boolean => names.some((name) => existsSync(join(checkout, name)));
  const manifest = readText(join(checkout, "package.json")) ?? "";
  const options = Object.entries(EXCLUDING)
    .filter(([tool]) => new RegExp(`\\b${tool}\\b`).test(manifest))
    .map(([tool, option]) => `\`${tool} ${option}\``);
  return [
    "Make sure that the tests load the copy's code and not your checkout's.",
    has("pyproject.toml", "setup.py", "setup.cfg")
      ? `An editable install imports the checkout: put the copy${has("src") ? "'s src" : ""} first on PYTHONPATH.`
      : "An editable install, an absolute path or a running server can lead there.",
    hasLinkedPackages && "Workspace packages are linked to the copy's: build them there if the tests need that.",
    options.length > 0 &&
      `Until the copy is removed, tools started in your checkout also pick up its files. There, use ${options.join(", ")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
