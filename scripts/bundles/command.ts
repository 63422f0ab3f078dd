import type { OutputOptions, Plugin, RolldownOptions } from "rolldown";
import { compileChunks } from "../../src/install/compiled.ts";

const CHUNKS = "dist/chunks";

/** As the loader runs them. Text that needs neither decoding nor joining is ready sooner. */
const CHUNK_FORM: OutputOptions = {
  format: "cjs",
  minify: true,
  charset: "ascii",
  postBanner: "(function (exports, require, module, __dirname) {",
  postFooter: "})",
};

/** Commander loads `child_process`, which takes a quarter of a Node start, for a feature that Khala does not use. */
const commanderWithoutSpawning: Plugin = {
  name: "commander-without-spawning",
  transform: {
    filter: { id: /commander[\\/]lib[\\/]command\.js$/ },
    handler: (code) => code.replace("require('node:child_process')", "undefined"),
  },
};

/** The SDK's default validator is a third of its size, and serves only requests to the client, which Khala never makes. */
const sdkWithoutValidator: Plugin = {
  name: "sdk-without-validator",
  load: {
    filter: { id: /@modelcontextprotocol[\\/]server[\\/]dist[\\/]shimsNode\.mjs$/ },
    handler: () => "export const process = globalThis.process; export class DefaultJsonSchemaValidator {}",
  },
};

// CommonJS, because Node starts it sooner. Whatever is behind an `import()` is a chunk that loads on demand.
export const commandBundles: RolldownOptions[] = [
  { input: "src/cli/bin.ts", output: { file: "dist/khala.cjs", format: "cjs" } },
  // It is behind a `require` that few commands reach, and bundlers split only at `import()`.
  { input: "picomatch", output: { ...CHUNK_FORM, file: `${CHUNKS}/picomatch.cjs` } },
  {
    input: "src/cli/main.ts",
    external: ["picomatch"],
    output: {
      ...CHUNK_FORM,
      paths: { picomatch: "./picomatch.cjs" },
      dir: CHUNKS,
      entryFileNames: "[name].cjs",
      chunkFileNames: "[name].cjs",
      dynamicImportInCjs: false,
      // Nearly every command needs these and all that they import, and one large chunk loads sooner than a dozen small.
      codeSplitting: {
        groups: [{ name: "core", test: /src[\\/](?:hub[\\/]hub|hosts[\\/]registry|version)\.ts$/ }],
      },
    },
    plugins: [
      commanderWithoutSpawning,
      sdkWithoutValidator,
      { name: "compile", writeBundle: () => compileChunks(CHUNKS) },
    ],
  },
];
