// Runs a TypeScript script, which Node 20 cannot do by itself: node scripts/run.js FILE [ARGUMENT]...
import { mkdirSync, rmSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "rolldown";

const [input] = process.argv.splice(2, 1);
const file = resolve(`node_modules/.cache/khala/${process.pid}.mjs`);
mkdirSync(dirname(file), { recursive: true });
await build({
  input,
  platform: "node",
  external: (id, importer) => importer !== undefined && /^[@a-z][^:]/.test(id),
  output: { file, codeSplitting: false },
  plugins: [
    {
      name: "keep-each-module's-folder",
      transform: (code, id) => code.replaceAll("import.meta.dirname", JSON.stringify(dirname(id))),
    },
  ],
});
process.on("exit", () => rmSync(file));
await import(pathToFileURL(file));
