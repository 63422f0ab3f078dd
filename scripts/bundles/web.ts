import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin, RolldownOptions } from "rolldown";

const PAGE = "src/web/page";

/** Copies the page's fixed files, and joins its style sheets into one. No rule depends on their order. */
const staticFiles: Plugin = {
  name: "static-files",
  generateBundle() {
    const read = (name: string): string => readFileSync(join(PAGE, name), "utf8");
    const sheets = readdirSync(join(PAGE, "styles")).map((name) => read(join("styles", name)));
    this.emitFile({ type: "asset", fileName: "page.css", source: sheets.join("\n") });
    for (const fileName of ["index.html", "icon.svg"])
      this.emitFile({ type: "asset", fileName, source: read(fileName) });
  },
};

export const webBundles: RolldownOptions[] = [
  {
    input: { page: `${PAGE}/main.tsx` },
    platform: "browser",
    output: { dir: "dist/web", minify: true },
    plugins: staticFiles,
  },
];
