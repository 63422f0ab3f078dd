import { existsSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { namesIn, statOf } from "../../store/files.ts";
import { pathBelow } from "../../store/paths.ts";
import type { Place } from "../../store/place.ts";
import type { Copy } from "./copy.ts";

const MODULES = "node_modules";

/**
 * Node finds the checkout's top `node_modules` from the copy, but not that of a package in a subfolder, and its links to
 * the project's own packages lead back to the checkout. This adds links for both. True if there are any of the second kind.
 */
export function linkPackages({ outer, folder }: Copy, place: Place, packageFolders: readonly string[]): boolean {
  let hasOwn = false;
  for (const each of packageFolders) {
    const isTop = each === ".";
    const [from, to] = [join(place.checkout, each, MODULES), join(isTop ? outer : join(folder, each), MODULES)];
    if (statOf(to)) continue;
    // One link for each package, so that an install in the copy replaces links and does not write to the checkout.
    for (const name of installedIn(from)) {
      const own = ownPackage(place, join(from, name), packageFolders);
      if (isTop && own === undefined) continue;
      mkdirSync(dirname(join(to, name)), { recursive: true });
      symlinkSync(own === undefined ? join(from, name) : join(folder, own), join(to, name), "junction");
      hasOwn ||= own !== undefined;
    }
    if (statOf(to)) writeFileSync(join(to, ".gitignore"), "*\n");
  }
  return hasOwn;
}

/** Packages and their programs. Other dot folders are caches, and package managers' own records. */
function installedIn(modules: string): string[] {
  return namesIn(modules).flatMap((name) => {
    if (name.startsWith("@") || name === ".bin") return namesIn(join(modules, name)).map((each) => join(name, each));
    return name.startsWith(".") ? [] : name;
  });
}

/** The folder of the project's own package to which an installed one is a link. */
function ownPackage(
  { checkout, root }: Place,
  installed: string,
  packageFolders: readonly string[],
): string | undefined {
  if (!statOf(installed)?.isSymbolicLink() || !existsSync(installed)) return undefined;
  const target = realpathSync(installed);
  // A worktree's `node_modules` is often a link to that of the main checkout.
  const path = pathBelow(checkout, target) ?? pathBelow(root, target);
  return packageFolders.find((each) => each === path);
}
