import type { RolldownOptions } from "rolldown";
import { chunkOf } from "./chunks.ts";
import { lazyRequire } from "./lazy-require.ts";

/** These are behind a `require` that few commands reach, and bundlers split only at `import()`. */
const REQUIRED = ["picomatch", "unbash"];

// CommonJS, because Node starts it sooner. Whatever is behind an `import()` is a chunk that loads on demand.
const command: RolldownOptions = {
  input: { khala: "src/cli/main.ts" },
  external: REQUIRED,
  plugins: lazyRequire,
  // No module is imported for its side effects, so a chunk need not load those that it does not use.
  treeshake: { moduleSideEffects: false },
  preserveEntrySignatures: false,
  output: {
    dir: "dist",
    paths: Object.fromEntries(REQUIRED.map((name) => [name, `./${name}.cjs`])),
    format: "cjs",
    minify: true,
    charset: "ascii",
    entryFileNames: "[name].cjs",
    chunkFileNames: "chunks/[name].cjs",
    dynamicImportInCjs: false,
    codeSplitting: { includeDependenciesRecursively: false, groups: [{ name: chunkOf, debugName: "core" }] },
  },
};

const required = REQUIRED.map(
  (name): RolldownOptions => ({
    input: name,
    output: { file: `dist/chunks/${name}.cjs`, format: "cjs", minify: true, charset: "ascii" },
  }),
);

export const commandBundles = [command, ...required];
