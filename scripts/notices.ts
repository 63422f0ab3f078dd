import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "rolldown";

const packages = new Set<string>();

function notice(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`${name} ${version} (${license})`, ...files.map((file) => readFileSync(join(folder, file), "utf8"))].join(
    "\n\n",
  );
}

/** Lists every library that ends up in any bundle, with its licence text. */
export function notices(): Plugin {
  return {
    name: "notices",
    writeBundle(_options, bundle) {
      for (const output of Object.values(bundle)) {
        for (const id of output.type === "chunk" ? output.moduleIds : []) {
          const folder = /^.*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0];
          if (folder) packages.add(folder);
        }
      }
      writeFileSync(
        "dist/THIRD-PARTY-NOTICES.txt",
        [...packages]
          .sort()
          .map(notice)
          .join(`\n${"-".repeat(80)}\n\n`),
      );
    },
  };
}
